import type { RefObject } from "preact";
import { useRef, useState } from "preact/hooks";
import type { LiveView } from "../host/live-view";

export type Range = [low: number, high: number];
export type Brush = "x" | "y" | "xy";

/** In the units of the chart's scales; dates in milliseconds. Only brushed channels have one. */
export type Ranges = Record<"x" | "y", Range>;

const LEAST_DRAG = 4;

/**
 * A rectangle dragged over a chart's plotting area, and reported once, on release.
 *
 * It lies over the picture, so that dragging it never redraws thousands of points.
 */
export function useBrush(
  live: RefObject<LiveView | null>,
  brush: Brush | undefined,
  finished: (ranges: Ranges) => void,
) {
  const [box, setBox] = useState<Record<string, string>>();
  const drag = useRef<{ x: number; y: number; moved: boolean } | undefined>(undefined);

  function spans(event: PointerEvent, view: LiveView, from: { x: number; y: number }) {
    const area = view.area();
    const span = (channel: "x" | "y", ends: number[], size: number) =>
      (brush?.includes(channel) ? ends : [0, size])
        .map((end) => Math.max(0, Math.min(size, end)))
        .sort((a, b) => a - b) as Range;
    return {
      area,
      x: span("x", [from.x, event.clientX - area.left], area.width),
      y: span("y", [from.y, event.clientY - area.top], area.height),
    };
  }

  function end() {
    drag.current = undefined;
    setBox(undefined);
  }

  const listeners = {
    onPointerDown(event: PointerEvent) {
      const area = live.current?.area();
      if (!area || event.button) return;
      drag.current = { x: event.clientX - area.left, y: event.clientY - area.top, moved: false };
    },
    onPointerMove(event: PointerEvent) {
      const [from, frame] = [drag.current, event.currentTarget as HTMLElement];
      if (!from || !live.current) return;
      if (!event.buttons) return end();
      const { area, x, y } = spans(event, live.current, from);
      const lengths = Object.entries({ x, y }).filter(([channel]) => brush?.includes(channel));
      if (!from.moved && lengths.every(([, [low, high]]) => high - low < LEAST_DRAG)) return;
      from.moved = true;
      // This also keeps the release from being a click on a mark.
      frame.setPointerCapture(event.pointerId);
      const origin = frame.getBoundingClientRect();
      setBox({
        left: `${area.left - origin.left + x[0]}px`,
        top: `${area.top - origin.top + y[0]}px`,
        width: `${x[1] - x[0]}px`,
        height: `${y[1] - y[0]}px`,
      });
    },
    onPointerUp(event: PointerEvent) {
      const [from, view] = [drag.current, live.current];
      end();
      if (!from?.moved || !view) return;
      const pixels = spans(event, view, from);
      const channels = (["x", "y"] as const).filter((channel) => brush?.includes(channel));
      const ranges = channels.map((channel) => [channel, view.invert(channel, pixels[channel])]);
      finished(Object.fromEntries(ranges));
    },
    onPointerCancel: end,
  };
  return { box, listeners: brush ? listeners : {} };
}
