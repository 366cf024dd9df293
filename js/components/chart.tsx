import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { type Drawing, LiveView, type Spec } from "../host/live-view";
import { useSurroundings } from "../host/root";
import type { Datum } from "../host/types";
import { type Brush, type Ranges, useBrush } from "./brush";
import { useKeys } from "./keys";

interface Props {
  /** What the chart shows, for those who cannot see it. */
  label: string;
  /** From a chart module's `spec`. */
  spec: Spec;
  /** Records by data set. A set is redrawn only when it is another array, so memoise large ones. */
  data: Drawing["data"];
  signals?: Drawing["signals"];
  /** Of the plotting area; by default the specification's. The width is the container's. */
  height?: number;
  /** True during a drag, to hold the margins still. */
  still?: boolean;
  dimmed?: boolean;
  renderer?: "canvas" | "svg";
  /** The keyboard reaches the same marks. */
  onClick?: (datum: Datum) => void;
  /** Along which of the continuous scales `x` and `y` to brush; by default both. */
  brush?: Brush;
  /** Called once for each finished brush. The specification needs no selection. */
  onBrush?: (ranges: Ranges) => void;
  /** Listeners by signal. */
  onSignal?: Record<string, (value: never) => void>;
}

export function Chart(props: Props) {
  const { label, spec, data, signals, height, still, dimmed, renderer = "canvas" } = props;
  const { theme, hold } = useSurroundings();
  const frame = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLDivElement>(null);
  const live = useRef<LiveView>(null);
  const latest = useRef(props);
  latest.current = props;
  const [width, setWidth] = useState(0);
  const [tip, setTip] = useState<Tip>();
  const [over, setOver] = useState(false);
  const brush = props.onBrush && (props.brush ?? "xy");
  const { box, listeners } = useBrush(live, brush, (ranges) => props.onBrush?.(ranges));
  const { stop, leave, attributes } = useKeys(live, props.onClick);
  const json = useMemo(() => JSON.stringify(spec), [spec]);

  useLayoutEffect(() => {
    const element = frame.current as HTMLElement;
    const observer = new ResizeObserver(() => setWidth(element.clientWidth));
    observer.observe(element);
    return () => observer.disconnect();
  }, []);

  useLayoutEffect(() => {
    const view = new LiveView(canvas.current as HTMLElement, spec, renderer);
    live.current = view;
    view.on("click", (datum) => datum && latest.current.onClick?.(datum));
    view.on("pointermove", (datum) => setOver(Boolean(datum && latest.current.onClick)));
    // Vega clears the tooltip with no event when a view closes.
    view.view.tooltip((_, event: MouseEvent | null, __, value) =>
      setTip(tipOf(event && placeOf(frame.current, event.clientX, event.clientY), value)),
    );
    for (const name of Object.keys(props.onSignal ?? {})) {
      view.view.addSignalListener(name, (_, value) =>
        latest.current.onSignal?.[name](value as never),
      );
    }
    return () => view.close();
  }, [json, renderer]);

  useLayoutEffect(() => {
    const room = width || frame.current?.clientWidth || Number(spec.width);
    const drawing = { data, signals: { ...theme, ...signals }, width: room, height, still };
    live.current?.draw(drawing).finally(hold());
  }, [props, width, theme]);

  const area = stop && live.current?.area();
  const reached = stop && area && placeOf(frame.current, area.left + stop.x, area.top + stop.y);
  const shown = reached ? tipOf(reached, stop.tooltip) : tip;
  return (
    <div
      ref={frame}
      class="wg-chart"
      role="img"
      aria-label={label}
      data-dimmed={dimmed}
      data-brush={brush}
      data-over={over}
      onPointerLeave={() => setTip(undefined)}
      onPointerEnter={leave}
      {...listeners}
      {...attributes}
    >
      <div class="wg-scroll" aria-hidden="true">
        <div ref={canvas} />
      </div>
      {box && <div class="wg-brush" style={box} />}
      {reached && (
        <div class="wg-reached" style={{ left: `${reached.x}px`, top: `${reached.y}px` }} />
      )}
      {shown && !box && (
        <div class="wg-tip" style={shown.style} aria-live={reached ? "polite" : "off"}>
          {shown.lines.map(([name, value]) => (
            <div key={name}>
              <span>{name}</span>
              <span>{String(value)}</span>
            </div>
          ))}
        </div>
      )}
    </div>
  );
}

interface Tip {
  lines: [string, unknown][];
  style: { top: string; left?: string; right?: string };
}

/** A point of the window, within the chart's frame. */
function placeOf(frame: HTMLElement | null, x: number, y: number) {
  const box = frame?.getBoundingClientRect();
  return box && { x: x - box.left, y: y - box.top, width: box.width };
}

function tipOf(place: ReturnType<typeof placeOf> | null, value: unknown): Tip | undefined {
  if (!place || value == null || value === "") return undefined;
  const { x, y, width } = place;
  const side = x < width / 2 ? { left: `${x + 12}px` } : { right: `${width - x + 12}px` };
  return {
    lines: typeof value === "object" ? Object.entries(value) : [["", value]],
    style: { ...side, top: `${y + 12}px` },
  };
}
