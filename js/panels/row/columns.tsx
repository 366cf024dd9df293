import type { ComponentChildren } from "preact";
import { useMemo, useRef } from "preact/hooks";
import { Button } from "../../components/controls";
import { number, signed } from "../../components/format";
import { type Cell, clamp } from "../../components/slider";
import { type Classes, ColumnControl, type Control, MISSING } from "../../explorer/column-control";
import { useInfo } from "../../explorer/state";
import { useLast } from "../../host/hooks";
import type { Span } from "./frame";

/** Where a long name may break: `hours_per_week`, `PaymentMethod`. */
const WORD_ENDS = /(?<=_)|(?<=\p{Ll})(?=\p{Lu})/u;

export interface Size {
  value?: number;
  stderr?: number;
  /** The size that fills a bar's half. */
  largest: number;
  /** The values at the two ends of the bar's room, if zero need not be in its middle. */
  span?: Span;
  dimmed: boolean;
}

/** One SHAP value or LIME weight, as a signed number and a bar. */
export function Amount(props: Size & { method?: "shap" | "lime" }) {
  const { value, stderr, largest, dimmed, method = "shap" } = props;
  if (value === undefined) return <span class="wg-amount" />;
  const [low, high] = props.span ?? [-largest, largest];
  const at = (x: number) => (high > low ? 100 * clamp((x - low) / (high - low), 0, 1) : 50);
  const between = (a: number, b: number) => ({
    left: `${Math.min(at(a), at(b))}%`,
    width: `${Math.abs(at(a) - at(b))}%`,
  });
  return (
    <span
      class="wg-amount"
      {...{ [`data-${method}`]: value }}
      data-sign={Math.abs(value) < 1e-12 ? 0 : Math.sign(value)}
      data-dimmed={dimmed}
      title={stderr ? `standard error ${number(stderr)}` : undefined}
    >
      <span class="wg-number">{signed(value)}</span>
      <span class="wg-gauge">
        <s style={{ left: `${at(0)}%` }} />
        <i style={between(0, value)} />
        {stderr ? <u style={between(value - stderr, value + stderr)} /> : null}
      </span>
    </span>
  );
}

interface Props {
  column: number;
  control?: Control;
  cell: Cell;
  original: Cell;
  size: Size;
  plotted: boolean;
  /** Whether the model takes a missing value here, once that is known. */
  takesMissing?: boolean;
  /** The class picked at each stop, and the one picked now, once they are known. */
  picked?: Classes["picked"];
  predicted?: number;
  /** Whether another column is being dragged, which leaves those out of date. */
  outdated?: boolean;
  /** What stands after the SHAP value. */
  children?: ComponentChildren;
  onNear: () => void;
  onPlot: () => void;
  onInput: (cell: Cell) => void;
  onCommit: (cell: Cell) => void;
}

/** A column's line: its name, its control and its SHAP value. */
export function ColumnLine(props: Props) {
  const { column, control, cell, original, size, plotted, picked, predicted } = props;
  const name = useInfo().columns[column];
  const missing = useLast(props.takesMissing);
  const edited = cell.key !== original.key;
  const fresh = useMemo(
    () => (picked && predicted !== undefined ? { picked, predicted } : undefined),
    [picked, predicted],
  );
  const classes = useLast(fresh);
  const latest = useRef(props);
  latest.current = props;

  // A drag changes every line's bar but one line's control, so the others are not drawn again.
  const editor = useMemo(() => {
    const onInput = (cell: Cell) => latest.current.onInput(cell);
    const onCommit = (cell: Cell) => latest.current.onCommit(cell);
    return (
      <>
        <button
          type="button"
          class="wg-name"
          title={name}
          aria-pressed={plotted}
          onClick={() => latest.current.onPlot()}
        >
          {name.split(WORD_ENDS).flatMap((word, k) => [word, <wbr key={k} />])}
        </button>
        {control ? (
          <ColumnControl
            {...{ control, original, missing, classes, onInput, onCommit }}
            value={cell}
          />
        ) : (
          <span class="wg-control" />
        )}
        <span class="wg-tools">
          {missing && cell.key && control && (control.kind !== "level" || control.more) && (
            <span class="wg-on-hover">
              <Button label={`Make ${name} missing`} onClick={() => onCommit(MISSING)}>
                ∅
              </Button>
            </span>
          )}
          {edited && (
            <Button label={`Reset ${name} to ${original.text}`} onClick={() => onCommit(original)}>
              ↺
            </Button>
          )}
        </span>
      </>
    );
  }, [name, control, cell.key, cell.text, original, plotted, missing, classes]);
  return (
    <li
      class="wg-line"
      data-column={column}
      data-edited={edited}
      data-outdated={Boolean(classes && (!fresh || props.outdated))}
      onPointerEnter={props.onNear}
      onFocusIn={props.onNear}
    >
      {editor}
      <Amount {...size} />
      {props.children}
    </li>
  );
}
