import { useState } from "preact/hooks";
import { Button, Notice, Search } from "../../components/controls";
import { count } from "../../components/format";
import { type Cell, numberStops, Slider } from "../../components/slider";
import { ColumnControl, useControls } from "../../explorer/column-control";
import type { Edit } from "../../explorer/contract";
import { useActions, useInfo, useShared } from "../../explorer/state";
import { useRequest } from "../../host/hooks";

export interface Voter {
  name: string;
  weight: number;
}

export interface Drag {
  column: number;
  cell: Cell;
}

const LINES = 8;

interface HeldProps {
  columns: number[];
  edits: Edit[];
  onDrag: (drag?: Drag) => void;
}

/** The columns that are not plotted, at the selected row's values. Their edits are the row's. */
export function Held({ columns, edits, onDrag }: HeldProps) {
  const names = useInfo().columns;
  const { edit, set } = useActions();
  const [search, setSearch] = useState("");
  const sought = search.trim().toLowerCase();
  const visible = columns.filter((j) => names[j].toLowerCase().includes(sought)).slice(0, LINES);
  const controls = useControls(visible);
  const own = useRequest<Record<number, Cell>>("boundaries.held", {
    row: useShared("row"),
    columns: visible,
  });
  return (
    <div>
      <div class="wg-caption">
        Held at the selected row
        <Button label="Reset the row" disabled={!edits.length} onClick={() => set({ edits: [] })}>
          Reset
        </Button>
      </div>
      {visible.map((column) => {
        const [control, original] = [controls.known.get(column), own.value?.[column]];
        const edited = edits.find((edit) => edit.column === column);
        return (
          <div key={column} class="wg-line" data-edited={Boolean(edited)} data-dimmed={own.stale}>
            <span title={names[column]}>{names[column]}</span>
            {control && original && (
              <ColumnControl
                {...{ control, original }}
                value={edited ?? original}
                onInput={(cell) => onDrag({ column, cell })}
                onCommit={(cell) => {
                  onDrag(undefined);
                  edit(column, cell.key === original.key ? undefined : cell);
                }}
              />
            )}
          </div>
        );
      })}
      {(columns.length > LINES || search) && (
        <div class="wg-line wg-others">
          <span>{`${count(columns.length - visible.length)} more`}</span>
          <Search label="Find a column" value={search} onInput={setSearch} />
        </div>
      )}
      <Notice error>{controls.error ?? own.error}</Notice>
    </div>
  );
}

interface WeightsProps {
  voters: Voter[];
  /** Null while they are the model's own. */
  weights: number[] | null;
  onChange: (weights: number[] | null, held: boolean) => void;
}

export function Weights({ voters, weights, onChange }: WeightsProps) {
  const fitted = voters.map(({ weight }) => weight);
  const now = weights ?? fitted;
  const largest = Math.max(...fitted);
  const step = 10 ** (Math.floor(Math.log10(largest)) - 1);
  const steps = Array.from({ length: Math.round((4 * largest) / step) + 1 }, (_, k) => k * step);
  const stops = numberStops(steps.map((weight) => Number(weight.toPrecision(6))));
  return (
    <div>
      <div class="wg-caption">
        Weights in the vote, here only
        <Button label="Reset the weights" disabled={!weights} onClick={() => onChange(null, false)}>
          Reset
        </Button>
      </div>
      {voters.map(({ name, weight }, k) => {
        const [value, original] = numberStops([now[k], weight]);
        const changed = ({ x }: Cell) => now.map((own, j) => (j === k ? (x as number) : own));
        return (
          <div key={name} class="wg-line">
            <span title={name}>{name}</span>
            <div class="wg-control">
              <Slider
                label={`Weight of ${name}`}
                {...{ value, original }}
                // Somebody must have a vote.
                stops={now.some((own, j) => j !== k && own > 0) ? stops : stops.slice(1)}
                onInput={(cell) => onChange(changed(cell), true)}
                onCommit={(cell) => onChange(changed(cell), false)}
              />
              <span class="wg-weight">{Number(now[k].toPrecision(3))}</span>
            </div>
          </div>
        );
      })}
    </div>
  );
}
