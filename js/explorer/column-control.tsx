import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { Select } from "../components/controls";
import { type Cell, Slider } from "../components/slider";
import { useCall, useStream } from "../host/hooks";
import { useBusy } from "../host/root";
import { useInfo } from "./state";

export interface Control {
  column: number;
  kind: "number" | "integer" | "date" | "level";
  stops: Cell[];
  histogram?: number[];
  /** Whether the column has more levels than stops. */
  more?: boolean;
}

export const MISSING: Cell = { key: "", text: "missing", x: null };

/** The controls of these columns, at most 32, by position. Each is fetched once. */
export function useControls(columns: readonly number[]) {
  const known = useMemo(() => new Map<number, Control>(), []);
  const lacking = columns.filter((column) => !known.has(column));
  const params = lacking.length ? { columns: lacking } : null;
  const { busy, error } = useStream<Control[]>("row.controls", params, (controls) => {
    for (const control of controls) known.set(control.column, control);
  });
  useBusy(busy);
  return { known, error };
}

interface Props {
  control: Control;
  value: Cell;
  original: Cell;
  /** Whether missing is among the levels on offer. */
  missing?: boolean;
  onInput?: (cell: Cell) => void;
  onCommit: (cell: Cell) => void;
}

/** A slider with a box to type in, or a choice of levels. */
export function ColumnControl({ control, value, original, missing, onInput, onCommit }: Props) {
  const { column, kind, stops, histogram, more } = control;
  const label = useInfo().columns[column];
  const [draft, setDraft] = useState<string>();
  const list = useMemo(() => `wg-levels-${Math.random().toString(36).slice(2)}`, []);
  const parse = useCall<Cell>("row.parse");
  const forget = () => {
    setDraft(undefined);
    parse.reset();
  };
  useLayoutEffect(forget, [value.key, original]);

  if (kind === "level" && !more) {
    const offered = [...stops, original, value, ...(missing ? [MISSING] : [])];
    const cells = new Map(offered.map((cell) => [cell.key, cell]));
    return (
      <div class="wg-control">
        <Select
          label={label}
          value={value.key}
          options={[...cells.values()].map(({ key, text }) => [key, text] as const)}
          onChange={(key) => onCommit(cells.get(key) as Cell)}
        />
      </div>
    );
  }

  // A number's key has all of its digits, so a typed value is shown as it is used.
  const exact = value.key !== original.key && (kind === "number" || kind === "integer");
  const submit = (text: string) =>
    parse.call({ column, text }, (cell) => {
      onCommit(cell);
      forget();
    });
  return (
    <div class="wg-control" data-kind={kind}>
      {kind !== "level" && (
        <Slider {...{ label, stops, value, original, histogram, onInput, onCommit }} />
      )}
      <input
        class="wg-input"
        aria-label={`${label} value`}
        aria-invalid={Boolean(parse.error)}
        placeholder={MISSING.text}
        spellcheck={false}
        list={list}
        value={draft ?? (value.key && (exact ? value.key : value.text))}
        onInput={(event) => setDraft(event.currentTarget.value)}
        onChange={(event) => submit(event.currentTarget.value)}
        onKeyDown={(event) => event.key === "Escape" && forget()}
      />
      {kind === "level" && (
        <datalist id={list}>
          {stops.map(({ key, text }) => (
            <option key={key} value={text} />
          ))}
        </datalist>
      )}
      {parse.error && (
        <p class="wg-refusal" role="alert">
          {parse.error}
        </p>
      )}
    </div>
  );
}
