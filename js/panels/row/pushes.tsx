import { useMemo } from "preact/hooks";
import { Chart } from "../../components/chart";
import { Notice } from "../../components/controls";
import { type Scenario, useActions, useInfo } from "../../explorer/state";
import { useRequest } from "../../host/hooks";
import type { Spec } from "../../host/live-view";
import type { Shap } from "./answers";
import type { Frame } from "./frame";
import { cellOf, type Row } from "./scrubbing";

/** An explanation together with what it explains. */
export interface Explained {
  scenario: Scenario;
  row: Row;
  shap: Shap;
  prediction: number;
  /** The output before any edit. */
  was?: number;
}

interface Props {
  chart: "force" | "waterfall";
  explained?: Explained;
  frame?: Frame;
  still: boolean;
  dimmed: boolean;
}

/** The force bar or the waterfall, over the data sets of whyglass/charts/contributions.py. */
export function Pushes({ chart, explained, frame, still, dimmed }: Props) {
  const { columns, scales, kind } = useInfo();
  const { selectMarked } = useActions();
  // Asked for no sooner than needed: it may wait for Altair to load, and the table must not.
  const { value: spec, error } = useRequest<Spec>(`row.${chart}`, explained ? {} : null);
  const data = useMemo(() => {
    if (!explained || !frame) return undefined;
    const { scenario, row, shap, prediction, was } = explained;
    return {
      contributions: columns.map((name, column) => ({
        column,
        label: `${name} = ${cellOf(scenario, row, column).text}`,
        value: shap.values[column],
        stderr: shap.stderr?.[column] ?? 0,
        weight: frame.weights[column],
      })),
      summary: [{ base: shap.base, output: shap.output, prediction, was: was ?? null }],
      extent: frame.extent,
    };
  }, [explained, frame]);
  return (
    <div class={`wg-${chart}`}>
      <Notice error>{error}</Notice>
      {spec && data && explained ? (
        <Chart
          label={chart === "force" ? "Force bar" : "Waterfall"}
          renderer="svg"
          {...{ spec, data, still, dimmed }}
          signals={{ kind, units: scales[explained.scenario.scale] }}
          onClick={selectMarked}
        />
      ) : (
        <div class="wg-skeleton" />
      )}
    </div>
  );
}
