import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { type Cell, Slider } from "../components/slider";
import { useCall, useStream } from "../host/hooks";
import { useBusy, useSurroundings } from "../host/root";
import type { Info } from "./contract";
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

/** By position among the outputs: the class picked at each stop's key, and the one picked now. */
export interface Classes {
  picked: ReadonlyMap<string, number>;
  predicted: number;
}

interface Props {
  control: Control;
  value: Cell;
  original: Cell;
  /** Whether missing is among the levels on offer. */
  missing?: boolean;
  classes?: Classes;
  onInput?: (cell: Cell) => void;
  onCommit: (cell: Cell) => void;
}

/** A slider with a box to type in, or a choice of levels. */
export function ColumnControl(props: Props) {
  const { control, value, original, missing, classes, onInput, onCommit } = props;
  const { column, kind, stops, histogram, more } = control;
  const { columns, outputs } = useInfo();
  const { offline } = useSurroundings().host;
  const label = columns[column];
  const [draft, setDraft] = useState<string>();
  const list = useMemo(() => `wg-levels-${Math.random().toString(36).slice(2)}`, []);
  const parse = useCall<Cell>("row.parse");
  const forget = () => {
    setDraft(undefined);
    parse.reset();
  };
  useLayoutEffect(forget, [value.key, original]);

  const stretches = useMemo(
    () => (classes && kind !== "level" ? flips(stops, classes, outputs) : undefined),
    [stops, classes],
  );

  if (kind === "level" && !more) {
    const offered = [...stops, original, value, ...(missing ? [MISSING] : [])];
    const cells = [...new Map(offered.map((cell) => [cell.key, cell])).values()];
    return <Levels {...{ label, cells, value, classes, onCommit }} />;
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
        <Slider {...{ label, stops, value, original, histogram, stretches, onInput, onCommit }} />
      )}
      <input
        class="wg-input"
        aria-label={`${label} value`}
        aria-invalid={Boolean(parse.error)}
        placeholder={MISSING.text}
        spellcheck={false}
        disabled={offline}
        title={offline ? "Typed values need Python" : value.text}
        list={list}
        value={draft ?? (value.key && (exact ? value.key : value.text))}
        onInput={(event) => setDraft(event.currentTarget.value)}
        onChange={(event) => submit(event.currentTarget.value)}
        onKeyDown={(event) => event.key === "Escape" && forget()}
      />
      {kind === "level" && (
        <datalist id={list}>
          {stops.map(({ key, text }) => {
            const pick = classes?.picked.get(key);
            const flipped = pick !== undefined && pick !== classes?.predicted;
            const label = flipped ? `${text}: predicts ${outputs[pick].label}` : undefined;
            return <option key={key} value={text} label={label} />;
          })}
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

/** A choice of levels. If they lead to different classes, they are listed under those. */
function Levels(
  props: Pick<Props, "value" | "classes" | "onCommit"> & { label: string; cells: Cell[] },
) {
  const { label, cells, value, classes, onCommit } = props;
  const { outputs } = useInfo();
  const picks = cells.map(({ key }) => classes?.picked.get(key));
  const flipping = picks.filter((pick) => pick !== undefined && pick !== classes?.predicted).length;
  const options = (listed: (k: number) => boolean) =>
    cells.map(
      ({ key, text }, k) =>
        listed(k) && (
          <option key={key} value={k}>
            {text}
          </option>
        ),
    );
  return (
    <div class="wg-control">
      <select
        class="wg-select"
        aria-label={label}
        value={cells.findIndex(({ key }) => key === value.key)}
        onChange={(event) => onCommit(cells[Number(event.currentTarget.value)])}
      >
        {flipping > 0 &&
          outputs.map(
            ({ label }, output) =>
              picks.includes(output) && (
                <optgroup key={output} label={`Predicts ${label}`}>
                  {options((k) => picks[k] === output)}
                </optgroup>
              ),
          )}
        {options((k) => !flipping || picks[k] === undefined)}
      </select>
      {flipping > 0 && (
        <span class="wg-flip-count">
          {flipping} {flipping > 1 ? "flips" : "flip"}
        </span>
      )}
    </div>
  );
}

/** The runs of stops at which the model picks another class, each out to halfway to the next stop. */
function flips(stops: Cell[], { picked, predicted }: Classes, outputs: Info["outputs"]) {
  const picks = stops.map(({ key }) => picked.get(key));
  const halfway = (k: number, next: number) =>
    ((stops[k].x as number) + ((stops[next] ?? stops[k]).x as number)) / 2;
  return picks.flatMap((pick, first) => {
    if (pick === undefined || pick === predicted || pick === picks[first - 1]) return [];
    let last = first;
    while (picks[last + 1] === pick) last++;
    const where =
      first === last
        ? `at ${stops[first].text}`
        : `from ${stops[first].text} to ${stops[last].text}`;
    const text = `Predicts ${outputs[pick].label} ${where}`;
    return [{ from: halfway(first, first - 1), to: halfway(last, last + 1), text }];
  });
}
