import { Chart } from "../components/chart";
import { count } from "../components/format";
import { useActions, useInfo, useShared } from "../explorer/state";
import type { Contents } from "./contents";

const CURVES = 4;

/** The model as a whole: which columns matter, and how the strongest move the prediction. */
export function Summary({ contents }: { contents: Contents }) {
  const [{ columns }, target, { selectMarked }] = [useInfo(), useShared("target"), useActions()];
  const { spec, data, rows, exact } = contents.outputs[target].importance;
  const curves = data.bars
    .flatMap((bar) => contents.columns.filter(({ control }) => control.column === bar.column))
    .map(({ control, plots }) => ({ column: control.column, ...plots[target] }))
    .filter(({ error, grid }) => !error && grid.length > 1)
    .slice(0, CURVES);
  return (
    <section class="wg-saved-section">
      <h2>The model as a whole</h2>
      <div class="wg-summary">
        <div>
          <p class="wg-caption">
            {`Which columns matter most? Over ${count(rows)} rows`}
            {exact ? "." : "; estimates, with whiskers of one standard error."}
          </p>
          <Chart
            label="Mean absolute SHAP values"
            renderer="svg"
            {...{ spec, data }}
            onClick={selectMarked}
          />
        </div>
        {curves.length > 0 && (
          <div>
            <p class="wg-caption">
              {`How do they move the prediction? The average of ${count(curves[0].rows)} rows, `}
              and the middle 80%.
            </p>
            <div class="wg-curves">
              {curves.map(({ column, spec, data, levels, grid }) => (
                <Chart
                  key={column}
                  label={`Average effect of ${columns[column]}`}
                  {...{ spec, data }}
                  height={levels ? Math.max(100, 14 * grid.length) : 100}
                />
              ))}
            </div>
          </div>
        )}
      </div>
    </section>
  );
}
