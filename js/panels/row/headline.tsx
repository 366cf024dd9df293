import { Button } from "../../components/controls";
import { reading } from "../../components/format";
import { type Scenario, useActions, useInfo } from "../../explorer/state";
import type { Shap } from "./answers";
import type { Row } from "./scrubbing";

interface Props {
  scenario: Scenario;
  row?: Row;
  prediction?: number;
  stale: boolean;
  shap?: Shap;
  waterfall: boolean;
  onWaterfall: (shown: boolean) => void;
}

export function Headline({
  scenario,
  row,
  prediction,
  stale,
  shap,
  waterfall,
  onWaterfall,
}: Props) {
  const { outputs, kind } = useInfo();
  const { set } = useActions();
  const edited = scenario.edits.length > 0;
  const facts = [
    ["row", row?.name],
    ["truth", row?.truth],
    ["average", row?.average === undefined ? null : reading(row.average, kind)],
    ["was", edited && row?.was !== undefined ? reading(row.was, kind) : null],
  ].filter(([, text]) => text != null);
  return (
    <div class="wg-headline">
      <span class="wg-output">{outputs[scenario.target].name}</span>
      <span role="status" aria-label="Prediction" data-value={prediction} data-dimmed={stale}>
        {prediction === undefined ? "–" : reading(prediction, kind)}
      </span>
      <span class="wg-facts">
        {facts.map(([name, text]) => (
          <span key={name}>
            {name} <b>{text}</b>
          </span>
        ))}
      </span>
      {shap && (
        <span class="wg-badge" title={shap.method} data-estimate={Boolean(shap.stderr)}>
          {shap.stderr ? "estimate ± 1 s.e." : "exact"}
        </span>
      )}
      <Button pressed={waterfall} onClick={() => onWaterfall(!waterfall)}>
        Waterfall
      </Button>
      <Button disabled={!edited} onClick={() => set({ edits: [] })}>
        Reset all
      </Button>
    </div>
  );
}
