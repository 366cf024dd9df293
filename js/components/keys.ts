import "./keys.css";
import type { RefObject } from "preact";
import { useState } from "preact/hooks";
import type { LiveView } from "../host/live-view";
import type { Datum } from "../host/types";

/** A mark that can be chosen, at its place in the plotting area. */
export interface Stop {
  id: string;
  x: number;
  y: number;
  datum: Datum;
  tooltip?: unknown;
}

interface Mark {
  marktype: string;
  role: string;
  items: {
    x?: number;
    y?: number;
    items: Mark[];
    datum: Datum;
    tooltip?: unknown;
    bounds: Record<"x1" | "x2" | "y1" | "y2", number>;
  }[];
}

/** The fields by which a record says what a click on it chooses. The first that it has count. */
const CHOICES = [["row"], ["target"], ["a", "b"], ["bin"], ["column"], ["count"]];

/** Moving among a chart's marks with the keyboard, and choosing one as a click would. */
export function useKeys(live: RefObject<LiveView | null>, choose?: (datum: Datum) => void) {
  const [stop, setStop] = useState<Stop>();

  function onKeyDown(event: KeyboardEvent) {
    const { key } = event;
    if (!live.current) return;
    const stops = stopsOf(live.current);
    const sideways = key !== "ArrowUp" && key !== "ArrowDown";
    stops.sort((a, b) => (sideways ? a.x - b.x || a.y - b.y : a.y - b.y || a.x - b.x));
    const at = stops.findIndex(({ id }) => id === stop?.id);
    const leap = Math.ceil(stops.length / 10);
    const next = {
      ...{ ArrowRight: at + 1, ArrowDown: at + 1, PageDown: at + leap, End: stops.length },
      ...{ ArrowLeft: at - 1, ArrowUp: at - 1, PageUp: at - leap, Home: 0 },
    }[key];
    if (next !== undefined) setStop(stops[Math.max(0, Math.min(stops.length - 1, next))]);
    else if (at >= 0 && (key === "Enter" || key === " ")) choose?.(stops[at].datum);
    else return;
    event.preventDefault();
  }

  const leave = () => setStop(undefined);
  return { stop, leave, attributes: choose ? { tabIndex: 0, onKeyDown, onBlur: leave } : {} };
}

/** One stop for each thing that can be chosen, on the first of its marks that has a tooltip. */
function stopsOf(live: LiveView): Stop[] {
  const found = new Map<string, Stop>();
  function walk({ marktype, role, items }: Mark, left: number, top: number) {
    for (const item of items) {
      const { x = 0, y = 0, datum, tooltip, bounds } = item;
      if (marktype === "group") for (const child of item.items) walk(child, left + x, top + y);
      if (marktype === "group" || role !== "mark") continue;
      const fields = CHOICES.find((all) => all.every((name) => isPosition(datum[name])));
      const id = fields?.map((name) => `${name} ${datum[name]}`).join();
      if (!id || (found.has(id) && (found.get(id)?.tooltip || !tooltip))) continue;
      // A line's points share the bounds of the whole line.
      const [across, down] =
        marktype === "line" ? [x, y] : [(bounds.x1 + bounds.x2) / 2, (bounds.y1 + bounds.y2) / 2];
      found.set(id, { id, x: left + across, y: top + down, datum, tooltip });
    }
  }
  walk((live.view.scenegraph() as unknown as { root: Mark }).root, 0, 0);
  return [...found.values()];
}

const isPosition = (value: unknown) => typeof value === "number" && value >= 0;
