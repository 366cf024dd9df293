import { Button } from "../../components/controls";
import { number, signed } from "../../components/format";
import type { Cell } from "../../components/slider";
import { ColumnControl, type Control, MISSING } from "../../explorer/column-control";
import { useInfo } from "../../explorer/state";
import { useLast } from "../../host/hooks";

interface Size {
  value?: number;
  stderr?: number;
  /** The size that fills a bar's half. */
  largest: number;
  dimmed: boolean;
}

/** One SHAP value, as a signed number and a bar. */
export function Amount({ value, stderr, largest, dimmed }: Size) {
  if (value === undefined) return <span class="wg-amount" />;
  const at = (x: number) => 50 + 50 * Math.max(-1, Math.min(1, x / (largest || 1)));
  const between = (a: number, b: number) => ({
    left: `${Math.min(at(a), at(b))}%`,
    width: `${Math.abs(at(a) - at(b))}%`,
  });
  return (
    <span
      class="wg-amount"
      data-shap={value}
      data-sign={Math.abs(value) < 1e-12 ? 0 : Math.sign(value)}
      data-dimmed={dimmed}
      title={stderr ? `standard error ${number(stderr)}` : undefined}
    >
      <span class="wg-number">{signed(value)}</span>
      <span class="wg-gauge">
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
  onNear: () => void;
  onPlot: () => void;
  onInput: (cell: Cell) => void;
  onCommit: (cell: Cell) => void;
}

/** A column's line: its name, its control and its SHAP value. */
export function ColumnLine(props: Props) {
  const { column, control, cell, original, size, plotted, onNear, onPlot, onInput, onCommit } =
    props;
  const name = useInfo().columns[column];
  const missing = useLast(props.takesMissing);
  const edited = cell.key !== original.key;
  return (
    <li
      class="wg-line"
      data-column={column}
      data-edited={edited}
      onPointerEnter={onNear}
      onFocusIn={onNear}
    >
      <button type="button" class="wg-name" title={name} aria-pressed={plotted} onClick={onPlot}>
        {name.split(/(?<=_)/).flatMap((word, k) => [word, <wbr key={k} />])}
      </button>
      {control ? (
        <ColumnControl {...{ control, original, missing, onInput, onCommit }} value={cell} />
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
      <Amount {...size} />
    </li>
  );
}
