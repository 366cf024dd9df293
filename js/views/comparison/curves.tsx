import { useMemo } from "preact/hooks";
import { Chart } from "../../components/chart";
import { Notice } from "../../components/controls";
import { count } from "../../components/format";
import type { Control } from "../../explorer/column-control";
import { useActions, useInfo } from "../../explorer/state";
import { useLast } from "../../host/hooks";
import { useBusy } from "../../host/root";
import {
  LevelsLeft,
  ownCurve,
  type Plot,
  PlottedChoice,
  type Point,
  pointAt,
  usePlot,
} from "../../panels/row/plot";
import { cellOf } from "../../panels/row/scrubbing";
import { ModelName } from "./bars";
import type { Side } from "./models";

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
  const plots = sides.map(({ model, scenario: { target } }) =>
    usePlot("curves", { model, target }, feature, nearby),
  );
  const plot = plots.find((one) => one.plot)?.plot;
  const sweeps = sides.map(({ answers, scenario }) => answers.peek(scenario, feature));
  const complete = sweeps.every((sweep) => sweep?.predicted);
  useBusy(!complete && fetching);
  const row = sides[0].row;

  const coloured = (points: (side: Side, k: number) => Point[]) =>
    sides.flatMap((side, k) => points(side, k).map((point) => ({ ...point, colour: side.colour })));
  const lines = useMemo(() => {
    if (!plot || !row || !control) return undefined;
    return {
      own: coloured((_, k) => ownCurve(plot, control, row.cells[feature], sweeps[k])),
      held: coloured((_, k) => {
        const own = plots[k].plot;
        return own?.grid.flatMap((stop, at) => pointAt(plot, stop, own.data.average[at].y)) ?? [];
      }),
    };
  }, [
    row?.cells,
    control,
    ...plots.map((one) => one.plot),
    ...sweeps,
    ...sweeps.map((s) => s?.predicted),
  ]);

  const marker = coloured(({ scenario, answer }) =>
    plot && row ? pointAt(plot, cellOf(scenario, row, feature), answer?.prediction) : [],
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
        <PlottedChoice value={feature} onChange={selectColumn} />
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
            <LevelsLeft plot={drawing.plot} />
          </p>
        </>
      ) : (
        failed < 0 && <div class="wg-skeleton" />
      )}
    </div>
  );
}

/** The chart's frame, with axes that just hold these points. */
function fitted(plot: Plot, points: Point[]) {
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
