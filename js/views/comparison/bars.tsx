import { useMemo } from "preact/hooks";
import { Notice } from "../../components/controls";
import { reading } from "../../components/format";
import { useInfo } from "../../explorer/state";
import { Pushes } from "../../panels/row/pushes";
import type { Side } from "./models";

export function ModelName({ side }: { side: Pick<Side, "name" | "colour"> }) {
  return (
    <span class="wg-model" title={side.name} style={{ "--model": side.colour }}>
      {side.name}
    </span>
  );
}

/** A prediction and a force bar for each model, over one axis. */
export function Bars({ sides, still }: { sides: Side[]; still: boolean }) {
  // It takes in all that any bar draws, so that every bar has the same scale.
  const reach = sides.flatMap(({ frame, explained }) => {
    if (!frame || !explained) return [];
    const whisker = Math.hypot(...(explained.shap.stderr ?? []));
    const ends = [frame.extent[0].x - whisker, frame.extent[1].x + whisker];
    return [...ends, explained.shap.base, explained.was ?? explained.shap.base];
  });
  const [low, high] = [Math.min(...reach), Math.max(...reach)];
  // Until every model has followed a change of scale, the axis is not every bar's.
  const mixed = sides.some(
    ({ explained, scenario }) => explained && explained.scenario.scale !== scenario.scale,
  );
  return (
    <div class="wg-bars">
      {sides.map((side) => (
        <Bar key={side.model} {...{ side, low, high, still, mixed }} />
      ))}
    </div>
  );
}

function Bar(props: { side: Side; low: number; high: number; still: boolean; mixed: boolean }) {
  const { side, low, high, still, mixed } = props;
  const { explained, failure, prediction, stale, row, scenario } = side;
  const { kind } = useInfo();
  const frame = useMemo(
    () => side.frame && { ...side.frame, extent: [{ x: low }, { x: high }] },
    [side.frame, low, high],
  );
  const notes = [
    scenario.edits.length > 0 && row?.was !== undefined && `was ${reading(row.was, kind)}`,
    explained && (explained.shap.stderr ? "estimate ± 1 s.e." : "exact"),
  ];
  return (
    <section aria-label={side.name} data-model={side.model}>
      <div>
        <ModelName side={side} />
        <span role="status" aria-label="Prediction" data-value={prediction} data-dimmed={stale}>
          {prediction === undefined ? "–" : reading(prediction, kind)}
        </span>
        <small title={explained?.shap.method}>{notes.filter(Boolean).join(" · ")}</small>
      </div>
      <div class="wg-stage">
        <Pushes chart="force" {...{ explained, frame, still }} dimmed={!side.current || mixed} />
        <Notice error>{failure && `The model failed on this row. ${failure}`}</Notice>
      </div>
    </section>
  );
}
