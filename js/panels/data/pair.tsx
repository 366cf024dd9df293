import { useMemo } from "preact/hooks";
import type { Range } from "../../components/brush";
import { Chart } from "../../components/chart";
import { Notice } from "../../components/controls";
import { ColumnChoice } from "../../explorer/choices";
import type { Filter } from "../../explorer/contract";
import { useActions, useCohort, useInfo, useShared } from "../../explorer/state";
import { useRequest } from "../../host/hooks";
import type { Spec } from "../../host/live-view";
import type { Datum } from "../../host/types";

export type Columns = [number, number];

/** `keys` are those of the levels at 0, 1, 2 and so on. Points stray by up to `jitter`. */
interface Axis {
  column: number;
  keys: string[];
  jitter: number;
}

interface Drawn {
  spec: Spec;
  data: Record<string, Datum[]>;
  axes: Record<"x" | "y", Axis>;
  notes: string[];
}

/** The rows over two columns. */
export function Pair({ columns, onChange }: { columns: Columns; onChange: (to: Columns) => void }) {
  const [a, b] = columns;
  const [names, cohort, row] = [useInfo().columns, useCohort(), useShared("row")];
  const { selectRow, setCohort } = useActions();
  const { value, stale, error } = useRequest<Drawn>("data.pair", { a, b, cohort, row });
  const chosen = useMemo(() => value?.data.points.filter((p) => p.row === row) ?? [], [value, row]);
  const levels = value?.axes.y.keys.length ?? 0;

  return (
    <section class="wg-pair">
      <div class="wg-caption">
        <span class="wg-field">
          How do
          <ColumnChoice label="First column" value={a} onChange={(a) => onChange([a, b])} />
          and
          <ColumnChoice label="Second column" value={b} onChange={(b) => onChange([a, b])} />
          go together?
        </span>
      </div>
      <Notice error>{error}</Notice>
      {error ? null : value ? (
        <>
          <Chart
            label={`${names[value.axes.y.column]} against ${names[value.axes.x.column]}`}
            spec={value.spec}
            data={{ ...value.data, chosen }}
            height={Math.max(170, 14 * levels)}
            dimmed={stale}
            onClick={(point) => typeof point.row === "number" && selectRow(point.row)}
            onBrush={({ x, y }) => setCohort([within(value.axes.x, x), within(value.axes.y, y)])}
          />
          <p class="wg-notes">{value.notes.join(" ")} Click a row, or brush a cohort.</p>
        </>
      ) : (
        <div class="wg-skeleton" />
      )}
    </section>
  );
}

/** Where points stray, a value is in the brush if the brush reaches any of its points. */
function within({ column, keys, jitter }: Axis, [min, max]: Range): Filter {
  if (!jitter) return { column, min, max };
  const [first, last] = [Math.ceil(min - jitter), Math.floor(max + jitter)];
  if (keys.length) return { column, levels: keys.filter((_, k) => k >= first && k <= last) };
  return first <= last ? { column, min: first, max: last } : { column, min, max };
}
