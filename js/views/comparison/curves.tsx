import { useMemo } from "preact/hooks";
import { Chart } from "../../components/chart";
import { Notice, Select } from "../../components/controls";
import { count } from "../../components/format";
import type { Cell } from "../../components/slider";
import type { Control } from "../../explorer/column-control";
import { useActions, useInfo } from "../../explorer/state";
import { useLast, useStream } from "../../host/hooks";
import type { Spec } from "../../host/live-view";
import { useBusy } from "../../host/root";
import type { Datum } from "../../host/types";
import { cellOf } from "../../panels/row/scrubbing";
import { ModelName } from "./bars";
import type { Side } from "./models";

/** One model's partial dependence on a column, for whyglass/charts/comparison.py. */
interface Plot {
  column: number;
  error?: string;
  spec: Spec;
  data: { frame: { left: number; right: number }[]; rug: Datum[]; average: { y: number }[] };
  grid: Cell[];
  rows: number;
  levels: number | null;
}

interface Props {
  sides: Side[];
  feature: number;
  control?: Control;
  /** Columns whose charts a drag may soon call for. */
  nearby: number[];
  fetching: boolean;
}

/** Every model's curve over the plotted column: this row's, and the background's average. */
export function Curves({ sides, feature, control, nearby, fetching }: Props) {
  const { columns } = useInfo();
  const { selectColumn } = useActions();
  // The number of models never changes, so each can have its own hooks.
  const plots = sides.map((side) => usePlot(side, feature, nearby));
  const plot = plots.find((one) => one.plot)?.plot;
  const sweeps = sides.map(({ answers, scenario }) => answers.peek(scenario, feature));
  const complete = sweeps.every((sweep) => sweep?.predicted);
  useBusy(!complete && fetching);
  const row = sides[0].row;

  const point = ({ colour }: Side, cell: Cell, y?: number) => {
    const x = plot?.levels ? plot.grid.findIndex(({ key }) => key === cell.key) : cell.x;
    return x === null || y === undefined || (plot?.levels && x < 0) ? [] : [{ x, y, colour }];
  };
  const lines = useMemo(() => {
    if (!plot || !row || !control) return undefined;
    const stops = plot.levels ? plot.grid : [...control.stops, row.cells[feature]];
    return {
      own: sides.flatMap((side, k) =>
        stops.flatMap((stop) => point(side, stop, sweeps[k]?.answers.get(stop.key)?.prediction)),
      ),
      held: plots.flatMap(
        ({ plot }, k) =>
          plot?.grid.flatMap((stop, at) => point(sides[k], stop, plot.data.average[at].y)) ?? [],
      ),
    };
  }, [
    row?.cells,
    control,
    ...plots.map((one) => one.plot),
    ...sweeps,
    ...sweeps.map((s) => s?.predicted),
  ]);

  const marker = sides.flatMap((side) =>
    row ? point(side, cellOf(side.scenario, row, feature), side.answer?.prediction) : [],
  );
  const limits = plot && lines && fitted(plot, [...lines.own, ...lines.held, ...marker]);
  const frame = useMemo(() => limits && [limits], [JSON.stringify(limits)]);
  const drawing = useLast(
    plot && frame && { plot, data: { ...plot.data, ...lines, frame, marker } },
  );
  const failed = plots.findIndex(({ error }) => error);
  const levels = drawing?.plot.levels ? drawing.plot.grid.length : 0;
  return (
    <div class="wg-effect">
      <div class="wg-caption">
        <span class="wg-field">
          What if
          <Select
            label="Plotted column"
            value={feature}
            options={useMemo(() => columns.map((name, k) => [k, name] as const), [])}
            onChange={selectColumn}
          />
          changed?
        </span>
      </div>
      <Notice error>{failed >= 0 && `${sides[failed].name}: ${plots[failed].error}`}</Notice>
      {drawing ? (
        <>
          <Chart
            label={`Each model's prediction by ${columns[drawing.plot.column]}`}
            spec={drawing.plot.spec}
            data={drawing.data}
            height={levels ? Math.min(156, 38 * levels) : 144}
            dimmed={!frame || (!complete && fetching)}
          />
          <p class="wg-legend">
            {sides.map((side) => (
              <ModelName key={side.model} side={side} />
            ))}
            <span>{`${levels ? "dots" : "solid"}: this row`}</span>
            <span>{`${levels ? "diamonds" : "dashed"}: average of ${count(drawing.plot.rows)}`}</span>
            {levels < (drawing.plot.levels ?? 0) && (
              <span>{`${levels} of ${count(drawing.plot.levels ?? 0)} levels`}</span>
            )}
          </p>
        </>
      ) : (
        failed < 0 && <div class="wg-skeleton" />
      )}
    </div>
  );
}

function usePlot({ model, scenario: { target } }: Side, feature: number, nearby: number[]) {
  const plots = useMemo(() => new Map<number, Plot>(), [target]);
  const params = useMemo(() => {
    const columns = [...new Set([feature, ...nearby])].filter((column) => !plots.has(column));
    return columns.length ? { model, columns, target } : null;
  }, [plots, feature, nearby.join()]);
  const { busy, error } = useStream<Plot>("curves", params, (one) => plots.set(one.column, one));
  const plot = plots.get(feature);
  useBusy(!plot && busy);
  return plot?.data ? { plot } : { error: plot?.error ?? error };
}

/** The chart's frame, with axes that just hold these points. */
function fitted(plot: Plot, points: { x: number; y: number }[]) {
  const [frame] = plot.data.frame;
  const [xs, ys] = [points.map(({ x }) => x), points.map(({ y }) => y)];
  const [low, high] = [Math.min(...ys), Math.max(...ys)];
  const margin = 0.06 * (high - low || Math.abs(low) || 1);
  return {
    ...frame,
    ...{ left: Math.min(frame.left, ...xs), right: Math.max(frame.right, ...xs) },
    ...{ low: low - margin, high: high + margin },
  };
}
