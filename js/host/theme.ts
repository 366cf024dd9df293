import { useLayoutEffect, useState } from "preact/hooks";

/** The names are those of the signals in whyglass/charts/style.py, and of CSS variables. */
export interface Theme {
  ink: string;
  muted: string;
  grid: string;
  paper: string;
}

const LIGHT: Theme = { ink: "#1f2328", muted: "#656d76", grid: "#e4e7eb", paper: "#ffffff" };
export const DARK: Theme = { ink: "#e9ebee", muted: "#9ba3ae", grid: "#33373d", paper: "#111111" };

const DARK_PAGE = '[data-jp-theme-light="false"], .vscode-dark, .dark, [theme="dark"]';

const pageTheme = () => (document.body.closest(DARK_PAGE) ? DARK : LIGHT);

/** The notebook's theme, which is not the system's. */
export function usePageTheme(): Theme {
  const [theme, setTheme] = useState(pageTheme);
  useLayoutEffect(() => {
    const observer = new MutationObserver(() => setTheme(pageTheme()));
    observer.observe(document.body, { attributes: true });
    observer.observe(document.documentElement, { attributes: true });
    return () => observer.disconnect();
  }, []);
  return theme;
}
