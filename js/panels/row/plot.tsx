// A column's partial dependence, for the Row view and for each model of a comparison.

import { useMemo } from "preact/hooks";
import { count } from "../../components/format";
import type { Cell } from "../../components/slider";
import { ColumnChoice } from "../../explorer/choices";
import type { Control } from "../../explorer/column-control";
import { useStream } from "../../host/hooks";
import type { Spec } from "../../host/live-view";
import { useBusy } from "../../host/root";
import type { Datum } from "../../host/types";
import type { Sweep } from "./answers";

/** A column's chart, with the data sets of whyglass/charts/pdp.py. */
export interface Plot {
  column: number;
  error?: string;
  spec: Spec;
  data: Record<string, Datum[]> & { frame: Limits[]; average: Point[] };
  grid: Cell[];
  rows: number;
  lines: number;
  levels: number | null;
}

export type Point = { x: number; y: number };
export type Limits = Record<"left" | "right" | "low" | "high", number>;

/** The plotted column's chart, fetched before those of the columns nearby. */
export function usePlot(
  request: string,
  subject: { target: number; model?: number },
  feature: number,
  nearby: number[],
) {
  const plots = useMemo(() => new Map<number, Plot>(), [subject.target]);
  const params = useMemo(() => {
    const columns = [...new Set([feature, ...nearby])].filter((column) => !plots.has(column));
    return columns.length ? { columns, ...subject } : null;
  }, [plots, feature, nearby.join()]);
  const stream = useStream<Plot>(request, params, (plot) => {
    if (!plots.has(plot.column)) plots.set(plot.column, plot);
  });
  const plot = plots.get(feature);
  useBusy(!plot && stream.busy);
  return { plot: plot?.error ? undefined : plot, error: plot ? plot.error : stream.error };
}

export function placeOf(plot: Plot, cell: Cell): number | null {
  if (plot.levels === null) return cell.x;
  const place = plot.grid.findIndex(({ key }) => key === cell.key);
  return place < 0 ? null : place;
}

/** A point, or none if the cell is off the axis or has no height yet. */
export function pointAt(plot: Plot, cell: Cell, y?: number): Point[] {
  const x = placeOf(plot, cell);
  return x === null || y === undefined ? [] : [{ x, y }];
}

export function ownCurve(plot: Plot, control: Control, original: Cell, sweep?: Sweep): Point[] {
  const stops = plot.levels === null ? [...control.stops, original] : plot.grid;
  return stops.flatMap((stop) => pointAt(plot, stop, sweep?.answers.get(stop.key)?.prediction));
}

export function PlottedChoice(props: { value: number; onChange: (column: number) => void }) {
  return (
    <span class="wg-field">
      What if
      <ColumnChoice label="Plotted column" {...props} />
      changed?
    </span>
  );
}

export function LevelsLeft({ plot: { grid, levels } }: { plot: Plot }) {
  if (!levels || grid.length >= levels) return null;
  return <span>{`${grid.length} of ${count(levels)} levels`}</span>;
}
