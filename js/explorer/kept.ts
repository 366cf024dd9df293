import { useRedraw } from "../host/hooks";
import { useSurroundings } from "../host/root";
import type { Host } from "../host/types";

const kept = new WeakMap<Host, Map<string, unknown>>();

/** Like `useState`, for a choice that outlives its panel: it is there when the tab opens again. */
export function useKept<T>(name: string, initial: T): [T, (value: T) => void] {
  const { host } = useSurroundings();
  const redraw = useRedraw();
  const values = kept.get(host) ?? new Map<string, unknown>();
  kept.set(host, values);
  if (!values.has(name)) values.set(name, initial);
  const set = (value: T) => {
    values.set(name, value);
    redraw();
  };
  return [values.get(name) as T, set];
}
