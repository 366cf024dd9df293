import "./cohorts.css";
import { Chart } from "../components/chart";
import { Button, Notice } from "../components/controls";
import { count, number, percent, reading } from "../components/format";
import type { Filter } from "../explorer/contract";
import type { Panel } from "../explorer/panel";
import { useActions, useCohort, useInfo, useScenario, useShared } from "../explorer/state";
import { useLast, useRequest } from "../host/hooks";
import type { Spec } from "../host/live-view";
import type { Datum } from "../host/types";
import { Filters } from "./cohorts/filters";
import { Histograms } from "./cohorts/histograms";

interface Side {
  size: number;
  score: number | null;
  prediction: number | null;
}

interface Comparison {
  /** Whether there is no cohort. */
  whole: boolean;
  metric: string | null;
  sides: [Side, Side];
  chart?: { means: Spec; gaps: Spec; data: { bars: Datum[] }; notes: string[] };
}

function Cohorts() {
  const [{ outputs }, cohort, { selectMarked }] = [useInfo(), useCohort(), useActions()];
  const { target, scale } = useScenario();
  const { value, stale, error } = useRequest<Comparison>("cohorts.compare", {
    cohort,
    target,
    scale,
  });
  const chosen = useShared("_feature") ?? -1;
  const chart = useLast(value?.chart);
  const oneSided = !stale && value?.sides.some(({ size }) => !size);
  const drawn = chart && {
    data: chart.data,
    signals: { chosen },
    dimmed: stale || !value?.chart,
    onClick: selectMarked,
  };

  return (
    <>
      <Histograms predicted={Boolean(value ?? error)} />
      <div class="wg-comparison">
        <div>
          {value && !error && <Summary {...value} dimmed={stale} />}
          <Filters />
        </div>
        <div>
          <div class="wg-caption">
            <span class="wg-question">
              {`Which columns make ${outputs[target].name} differ between the cohort and the rest?`}
            </span>
          </div>
          {error ? (
            <Notice error>{error}</Notice>
          ) : !cohort ? (
            <Starts />
          ) : oneSided ? (
            <Notice>
              {`${value?.sides[0].size ? "Every row passes" : "No row passes"} these filters, so there is nothing to compare.`}
            </Notice>
          ) : chart && drawn ? (
            <>
              <div class="wg-differences">
                <Chart
                  label="Mean SHAP values of the cohort and the rest"
                  spec={chart.means}
                  {...drawn}
                />
                <Chart label="Each column's part of the difference" spec={chart.gaps} {...drawn} />
              </div>
              <p class="wg-notes" data-dimmed={drawn.dimmed}>
                {chart.notes.join(" ")}
              </p>
            </>
          ) : (
            <div class="wg-skeleton" />
          )}
        </div>
      </div>
    </>
  );
}

function Summary({ metric, sides, whole, dimmed }: Comparison & { dimmed: boolean }) {
  const [{ outputs, kind }, { target }] = [useInfo(), useScenario()];
  const shown = whole ? sides.slice(0, 1) : sides;
  const lines: [string, keyof Side, (value: number) => string][] = [
    ["rows", "size", count],
    [`mean ${outputs[target].name}`, "prediction", (value) => reading(value, kind)],
  ];
  if (metric) lines.push([metric, "score", kind === "value" ? number : percent]);
  return (
    <table class="wg-sides" aria-label="The cohort and the rest" data-dimmed={dimmed}>
      <thead>
        <tr>
          <td />
          {(whole ? ["All"] : ["Cohort", "Rest"]).map((name) => (
            <th key={name} scope="col">
              {name}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {lines.map(([name, field, format]) => (
          <tr key={field}>
            <th scope="row">{name}</th>
            {shown.map(({ [field]: value }, k) => (
              <td key={k} data-measure={field} data-value={value}>
                {value === null ? "n/a" : format(value)}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** Cohorts that are worth a look for most models. */
function Starts() {
  const [{ kind, truth }, { setCohort }] = [useInfo(), useActions()];
  const starts: [string, Filter, boolean][] = [
    ["Wrong predictions", { on: "error", levels: ['"wrong"'] }, truth && kind !== "value"],
    ["Between 40% and 60%", { on: "prediction", min: 0.4, max: 0.6 }, kind === "probability"],
    ["Predicted too high", { on: "error", min: 0 }, truth && kind === "value"],
    ["Predicted too low", { on: "error", max: 0 }, truth && kind === "value"],
  ];
  return (
    <div class="wg-starts">
      <p>Brush a histogram or add a filter to choose a cohort. The other panels follow it.</p>
      <div>
        {starts.map(
          ([name, filter, suits]) =>
            suits && (
              <Button key={name} onClick={() => setCohort([filter])}>
                {name}
              </Button>
            ),
        )}
      </div>
      {!truth && <p>Pass y along with the model and X to see scores and errors too.</p>}
    </div>
  );
}

export default { title: "Cohorts", order: 40, View: Cohorts } satisfies Panel;
