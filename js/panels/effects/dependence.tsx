import { useMemo } from "preact/hooks";
import { Chart } from "../../components/chart";
import type { Cell } from "../../components/slider";
import { ColumnChoice } from "../../explorer/choices";
import { useKept } from "../../explorer/kept";
import { useActions, useInfo, useScenario } from "../../explorer/state";
import { useRequest } from "../../host/hooks";
import type { Datum } from "../../host/types";
import { type Drawn, Figure, type Levels, LevelsNote, portion, useDrawn } from "./parts";

interface Scatter extends Drawn {
  column: number;
  partner: number | null;
  exact: boolean;
  levels: Levels;
  /** Of the level in each lane. */
  keys: string[];
  /** Whether the column holds whole numbers, which are drawn nudged sideways. */
  whole: boolean;
}

/** Where the selected row is: on its own point, unless it is edited or not among those drawn. */
function useRing(drawn?: Scatter): Datum[] {
  const scenario = useScenario();
  const points = scenario.edits.length ? undefined : drawn?.data?.points;
  const point = points?.find(({ row }) => row === scenario.row);
  const { value: own, stale } = useRequest<{ cell: Cell; value: number }>(
    "effects.own_point",
    drawn?.total && !point ? { ...scenario, column: drawn.column } : null,
  );
  return useMemo(() => {
    if (point) return [point];
    if (!drawn?.total || !own || stale) return [];
    const { cell, value } = own;
    if (!drawn.levels) return cell.x === null ? [] : [{ x: cell.x, value }];
    return drawn.keys.includes(cell.key) ? [{ y: drawn.keys.indexOf(cell.key), value }] : [];
  }, [drawn, point, own, stale]);
}

/** A column's SHAP values against its own values. */
export function Dependence({ column }: { column: number }) {
  const [{ columns }, { scale }] = [useInfo(), useScenario()];
  const { selectRow, setCohort } = useActions();
  const [choice, setChoice] = useKept("effects.colour", -1);
  const colour = choice < 0 || choice === column ? null : choice;
  const answer = useDrawn<Scatter>("dependence", { column, colour, scale });
  const { value, stale } = answer;
  const chosen = useRing(value);
  const data = useMemo(() => ({ ...value?.data, chosen }), [value, chosen]);

  function brushed({ column, levels, keys, whole }: Scatter, [low, high]: number[]) {
    // A lane or a whole number is taken if the brush reaches its middle, or lies within it.
    const inner = [Math.ceil(low), Math.floor(high)];
    const nearest = Math.round((low + high) / 2);
    const [min, max] = !(levels || whole)
      ? [low, high]
      : inner[0] <= inner[1]
        ? inner
        : [nearest, nearest];
    const test = levels ? { levels: keys.filter((_, k) => k >= min && k <= max) } : { min, max };
    setCohort([{ column, ...test }]);
  }

  const tools = columns.length > 1 && (
    <>
      Colour by
      <ColumnChoice
        label="Colour by"
        value={colour ?? -1}
        first="strongest interaction"
        but={column}
        onChange={setChoice}
      />
    </>
  );
  return (
    <Figure title="SHAP dependence" {...{ tools, answer }}>
      {(drawn) => (
        <>
          <Chart
            label={`SHAP dependence on ${columns[drawn.column]}`}
            spec={drawn.spec}
            data={data}
            height={Math.max(135, 14 * drawn.keys.length)}
            dimmed={stale}
            onClick={({ row }) => typeof row === "number" && selectRow(row)}
            brush={drawn.levels ? "y" : "x"}
            onBrush={({ x, y }) => brushed(drawn, drawn.levels ? y : x)}
          />
          <p class="wg-legend">
            <span>
              {portion(drawn.rows, drawn.total, "row")}: click one, or brush to make a cohort
            </span>
            <LevelsNote levels={drawn.levels} />
            {!drawn.exact && <span>estimates ± one standard error</span>}
            {drawn.partner === null && <span>no other column clearly explains any scatter</span>}
          </p>
        </>
      )}
    </Figure>
  );
}
