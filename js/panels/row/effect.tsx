import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { Chart } from "../../components/chart";
import { Button, Notice } from "../../components/controls";
import { count } from "../../components/format";
import type { Cell } from "../../components/slider";
import type { Control } from "../../explorer/column-control";
import { type Scenario, useActions, useCohort, useInfo, useShared } from "../../explorer/state";
import { useLast } from "../../host/hooks";
import { useBusy, useSurroundings } from "../../host/root";
import type { Answers, Sweep } from "./answers";
import {
  LevelsLeft,
  type Limits,
  ownCurve,
  PlottedChoice,
  type Point,
  placeOf,
  usePlot,
} from "./plot";
import { cellOf, type Row } from "./scrubbing";

interface Props {
  answers: Answers;
  scenario: Scenario;
  row?: Row;
  prediction?: number;
  feature: number;
  control?: Control;
  /** Columns whose charts a drag may soon call for. */
  nearby: number[];
  /** The other column that is in hand while the chart is pinned. */
  crossing?: number;
  /** Whether this row's curve is on its way. */
  fetching: boolean;
  still: boolean;
}

/** Partial dependence on the plotted column, with this row's own curve and its place on it. */
export function Effect(props: Props) {
  const { answers, scenario, row, prediction, feature, control, crossing, still } = props;
  const { columns } = useInfo();
  const { set } = useActions();
  const cohort = useCohort();
  const { offline } = useSurroundings().host;
  const pinned = useShared("pinned") && !offline;
  const { plot, error } = usePlot(
    "row.effects",
    { target: scenario.target },
    feature,
    props.nearby,
  );

  const sweep = answers.peek(scenario, feature);
  const crossed = crossing === undefined ? undefined : answers.sweep(scenario, crossing, feature);
  const other = row && crossing !== undefined ? cellOf(scenario, row, crossing) : undefined;
  const curves = other && crossed?.answers.get(other.key);
  const [cell, original] = [row && cellOf(scenario, row, feature), row?.cells[feature]];

  const swept = useMemo(
    () =>
      plot && control && original && sweep?.predicted
        ? ownCurve(plot, control, original, sweep)
        : undefined,
    [plot, control, original, sweep, sweep?.predicted],
  );
  const overGrid = (ys?: Float64Array) =>
    plot && ys && plot.grid.map((stop, k) => ({ x: placeOf(plot, stop) as number, y: ys[k] }));
  const own = useMemo(() => swept ?? overGrid(curves?.own), [plot, swept, swept ?? curves]);
  const held = useMemo(() => overGrid(curves?.held), [plot, curves]);
  const reach = useMemo(() => reachOf(crossed), [crossed, crossed?.version]);
  // Until its successor arrives, the last curve over this same column stays, dimmed.
  const last = useLast(own && { plot, own });
  const curve = own ?? (last?.plot === plot ? last?.own : undefined) ?? NONE;
  useBusy(!own && props.fetching);

  const pointOf = (stop?: Cell, y?: number): Point[] => {
    const x = plot && stop && placeOf(plot, stop);
    return x == null || y === undefined ? NONE : [{ x, y }];
  };
  const marker = useMemo(() => pointOf(cell, prediction), [plot, cell?.key, prediction]);
  const moved = original && original.key !== cell?.key;
  const before = moved ? sweep?.answers.get(original.key)?.prediction : undefined;
  const ghost = useMemo(() => pointOf(original, before), [plot, original, before]);
  const limits = plot && widened(plot.data.frame[0], [...curve, ...marker], reach);
  const frame = useMemo(() => limits && [limits], [JSON.stringify(limits)]);
  const drawing = useLast(
    plot &&
      frame && {
        plot,
        data: { ...plot.data, frame, own: curve, held: held ?? NONE, marker, ghost },
      },
  );
  // A drag can bring another column's chart, whose labels need other margins.
  const framed = useRef(frame);
  useLayoutEffect(() => {
    framed.current = frame;
  });
  const levels = drawing?.plot.levels ? drawing.plot.grid.length : 0;

  const caption = useMemo(
    () => (
      <div class="wg-caption">
        <PlottedChoice
          value={feature}
          onChange={(_feature) => set({ _feature, pinned: !offline })}
        />
        <span
          title={
            offline
              ? "Holding the chart needs Python"
              : "Stay on this column while you drag another"
          }
        >
          <Button pressed={pinned} disabled={offline} onClick={() => set({ pinned: !pinned })}>
            Hold
          </Button>
        </span>
      </div>
    ),
    [feature, pinned],
  );

  return (
    <div class="wg-effect">
      {caption}
      <Notice error>{error}</Notice>
      {error ? null : drawing ? (
        <>
          <Chart
            label={`Partial dependence on ${columns[drawing.plot.column]}`}
            spec={drawing.plot.spec}
            data={drawing.data}
            height={levels ? Math.min(190, 38 * levels) : 190}
            still={still && frame === framed.current}
            dimmed={!plot || (!own && props.fetching)}
          />
          <p class="wg-legend">
            <span data-key="own">this row</span>
            <span data-key="average">average of {count(drawing.plot.rows)}, middle 80%</span>
            {drawing.plot.lines > 0 && <span data-key="lines">{drawing.plot.lines} of them</span>}
            {cohort && <span>These stand for all rows, not the cohort.</span>}
            {held && other && crossing !== undefined && (
              <span data-key="held">{`average at ${columns[crossing]} = ${other.text}`}</span>
            )}
            <LevelsLeft plot={drawing.plot} />
          </p>
        </>
      ) : (
        <div class="wg-skeleton" />
      )}
    </div>
  );
}

const NONE: Point[] = [];

/** The lowest and highest that the curves of a sweep go. */
function reachOf(sweep?: Sweep): number[] {
  const all = [...(sweep?.answers.values() ?? [])].flatMap(({ own, held }) =>
    own && held ? [Math.min(...own, ...held), Math.max(...own, ...held)] : [],
  );
  return all.length ? [Math.min(...all), Math.max(...all)] : [];
}

function widened(frame: Limits, points: Point[], reach: number[]) {
  const [xs, ys] = [points.map(({ x }) => x), [...points.map(({ y }) => y), ...reach]];
  return {
    ...frame,
    left: Math.min(frame.left, ...xs),
    right: Math.max(frame.right, ...xs),
    low: Math.min(frame.low, ...ys),
    high: Math.max(frame.high, ...ys),
  };
}
