import { useMemo, useRef } from "preact/hooks";

/** A value as whyglass/widgets/cells.py describes it. `x` is null off the axis. */
export interface Cell {
  key: string;
  text: string;
  x: number | null;
}

interface Props {
  label: string;
  /** In order of `x`. The first and last are the ends of the track. */
  stops: readonly Cell[];
  value: Cell;
  /** A stop too, marked by a ghost once the value has left it. */
  original?: Cell;
  /** Counts in equal bins, the first and last centred on the ends of the track. */
  histogram?: readonly number[];
  /** For positive stops that grow by a factor, to space them evenly. */
  logarithmic?: boolean;
  /** Stretches of the track to pick out, by their first and last `x`, and what they mean. */
  stretches?: readonly { from: number; to: number; text: string }[];
  /** At each step of a drag. */
  onInput?: (cell: Cell) => void;
  /** When a drag ends, and at each key. */
  onCommit: (cell: Cell) => void;
}

/** Stops for a plain range of numbers. */
export const numberStops = (values: readonly number[]): Cell[] =>
  values.map((x) => ({ key: String(x), text: String(x), x }));

const STEPS: Record<string, (length: number) => number> = {
  ArrowRight: () => 1,
  ArrowUp: () => 1,
  ArrowLeft: () => -1,
  ArrowDown: () => -1,
  PageUp: (length) => Math.ceil(length / 10),
  PageDown: (length) => -Math.ceil(length / 10),
  End: (length) => length,
  Home: (length) => -length,
};

const place = (cell: Cell) => cell.x as number;
export const clamp = (value: number, low: number, high: number) =>
  Math.min(Math.max(value, low), high);

export function Slider(props: Props) {
  const { label, stops, value, original, histogram, stretches, onInput, onCommit } = props;
  const drag = useRef<{ left: number; width: number; cells: Cell[]; cell: Cell } | null>(null);
  const [low, high] = [place(stops[0]), place(stops[stops.length - 1])];
  const spaced = props.logarithmic ? Math.log : (x: number) => x;
  const along = (x: number) => (spaced(x) - spaced(low)) / (spaced(high) - spaced(low));
  const share = (x: number) => (high > low ? clamp(along(x), 0, 1) : 0.5);
  const left = (x: number) => ({ left: `${100 * share(x)}%` });
  const bars = useMemo(() => histogram && outline(histogram), [histogram]);
  const choices = () => {
    const own = [original, value].filter((cell): cell is Cell => cell?.x != null);
    const distinct = new Map([...stops, ...own].map((cell) => [cell.key, cell]));
    return [...distinct.values()].sort((a, b) => place(a) - place(b));
  };

  function follow(event: PointerEvent) {
    if (!drag.current) return;
    const { left, width, cells, cell: last } = drag.current;
    const at = clamp((event.clientX - left) / width, 0, 1);
    const gap = (cell: Cell) => Math.abs(along(place(cell)) - at);
    const cell = cells.reduce((a, b) => (gap(b) < gap(a) ? b : a));
    drag.current.cell = cell;
    if (cell.key !== last.key) onInput?.(cell);
  }

  function press(event: PointerEvent) {
    if (event.button !== 0) return;
    const track = event.currentTarget as HTMLElement;
    const { left, width } = track.getBoundingClientRect();
    track.setPointerCapture(event.pointerId);
    drag.current = { left, width, cells: choices(), cell: value };
    // Taking hold of the handle does not move it.
    const held = value.x !== null && Math.abs(left + share(value.x) * width - event.clientX) < 6;
    if (held) onInput?.(value);
    else follow(event);
  }

  function release() {
    if (drag.current) onCommit(drag.current.cell);
    drag.current = null;
  }

  function step(event: KeyboardEvent) {
    if (!Object.hasOwn(STEPS, event.key)) return;
    event.preventDefault();
    const cells = choices();
    const at = cells.findIndex((cell) => cell.key === value.key);
    const from = at < 0 ? cells.length >> 1 : at;
    onCommit(cells[clamp(from + STEPS[event.key](cells.length), 0, cells.length - 1)]);
  }

  return (
    <div
      class="wg-slider"
      role="slider"
      tabIndex={0}
      aria-label={label}
      aria-valuemin={Math.min(low, value.x ?? low)}
      aria-valuemax={Math.max(high, value.x ?? high)}
      aria-valuenow={value.x ?? undefined}
      aria-valuetext={value.text}
      aria-description={stretches?.map(({ text }) => text).join(". ") || undefined}
      onPointerDown={press}
      onPointerMove={follow}
      onPointerUp={release}
      onPointerCancel={release}
      onKeyDown={step}
    >
      {histogram && (
        <svg
          viewBox={`0.5 0 ${histogram.length - 1} 1`}
          preserveAspectRatio="none"
          aria-hidden="true"
        >
          <path d={bars} />
        </svg>
      )}
      {stretches?.map(({ from, to, text }) => (
        <span
          key={from}
          class="wg-flip"
          title={text}
          style={{ ...left(from), right: `${100 - 100 * share(to)}%` }}
        />
      ))}
      {original?.x != null && original.key !== value.key && (
        <span class="wg-ghost" style={left(original.x)} />
      )}
      {value.x !== null && <span class="wg-handle" style={left(value.x)} />}
    </div>
  );
}

/** Square roots keep the rare values visible beside a very common one. */
function outline(counts: readonly number[]): string {
  const most = Math.max(...counts, 1);
  return counts.map((n, k) => `M${k + 0.08} 1v${-Math.sqrt(n / most)}h0.84V1z`).join("");
}
