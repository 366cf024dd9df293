import { type ComponentChildren, createContext } from "preact";
import { useContext, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { DARK, type Theme, usePageTheme } from "./theme";
import type { Host } from "./types";

interface Surroundings {
  host: Host;
  theme: Theme;
  alone?: string;
  /** Marks the view busy until the returned function is called. */
  hold(): () => void;
}

const Context = createContext<Surroundings | null>(null);

export const useSurroundings = () => useContext(Context) as Surroundings;

/** Keeps the root's `aria-busy` true while something on screen is not current. */
export function useBusy(busy: boolean) {
  const { hold } = useSurroundings();
  useLayoutEffect(() => (busy ? hold() : undefined), [busy]);
}

export function Root(props: { host: Host; alone?: string; children: ComponentChildren }) {
  const { host, alone, children } = props;
  const root = useRef<HTMLDivElement>(null);
  const theme = usePageTheme();
  const hold = useMemo(() => {
    let holds = 0;
    const show = () => root.current?.setAttribute("aria-busy", String(holds > 0));
    return () => {
      holds++;
      show();
      return () => {
        holds--;
        // One piece of work often leads straight to the next.
        setTimeout(show);
      };
    };
  }, []);
  useLayoutEffect(() => hold()(), []);
  const surroundings = useMemo(() => ({ host, theme, alone, hold }), [theme]);
  const colours = Object.entries(theme).map(([name, colour]) => [`--${name}`, colour]);
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only keeps keys from the notebook
    <div
      ref={root}
      class="whyglass"
      data-theme={theme === DARK ? "dark" : "light"}
      data-lm-suppress-shortcuts
      style={Object.fromEntries(colours)}
      onKeyDown={(event) => event.stopPropagation()}
    >
      <Context.Provider value={surroundings}>{children}</Context.Provider>
    </div>
  );
}
