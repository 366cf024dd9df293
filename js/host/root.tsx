import "./root.css";
import { type ComponentChildren, createContext } from "preact";
import { useContext, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { DARK, type Theme, usePageTheme } from "./theme";
import type { Host, Link } from "./types";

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

const ENDED = '[data-link="gone"], [data-link="outdated"]';

export function Root(props: { host: Host; alone?: string; children: ComponentChildren }) {
  const { host, alone, children } = props;
  const root = useRef<HTMLDivElement>(null);
  const theme = usePageTheme();
  const [link, setLink] = useState<Link>("live");
  useLayoutEffect(() => host.watchLink?.(setLink), []);
  const hold = useMemo(() => {
    let holds = 0;
    const show = () => {
      const waiting = holds > 0 && !root.current?.matches(ENDED);
      root.current?.setAttribute("aria-busy", String(waiting));
    };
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
  useLayoutEffect(() => (link === "lost" ? hold() : hold()()), [link]);
  const surroundings = useMemo(() => ({ host, theme, alone, hold }), [theme]);
  const colours = Object.entries(theme).map(([name, colour]) => [`--${name}`, colour]);
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only keeps keys from the notebook
    <div
      ref={root}
      class="whyglass"
      data-theme={theme === DARK ? "dark" : "light"}
      data-link={link}
      data-lm-suppress-shortcuts
      style={Object.fromEntries(colours)}
      onPointerEnter={host.approached}
      onFocusIn={host.approached}
      onKeyDown={(event) => event.stopPropagation()}
    >
      {link !== "live" && <Break link={link} />}
      <div class="wg-content" inert={link !== "live"}>
        <Context.Provider value={surroundings}>{children}</Context.Provider>
      </div>
    </div>
  );
}

function Break({ link }: { link: Exclude<Link, "live"> }) {
  // A Voila page has no cells, and starts a new kernel each time that it loads.
  const served = document.body.hasAttribute("data-voila");
  const stale = (cure: string) => `This view is out of date. ${served ? "Reload the page." : cure}`;
  const [cause, advice] = {
    gone: [
      "Python has stopped or restarted.",
      stale("Run its cell again, after the cells that it needs."),
    ],
    outdated: [
      "The model has changed.",
      stale("Run its cell again to explain the model as it is now."),
    ],
    lost: [
      "Python cannot be reached.",
      "This view is paused until the connection is back. If it stays so, reload the page.",
    ],
  }[link];
  return (
    <p class="wg-break" role="alert">
      <b>{cause}</b> {advice}
    </p>
  );
}
