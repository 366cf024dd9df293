import type { ComponentChildren } from "preact";
import { Button } from "../../components/controls";
import { reading } from "../../components/format";
import { type Scenario, useActions, useInfo, usePinning, useShared } from "../../explorer/state";
import { useSurroundings } from "../../host/root";
import type { Shap } from "./answers";
import type { Row } from "./scrubbing";

interface Props {
  scenario: Scenario;
  row?: Row;
  prediction?: number;
  stale: boolean;
  shap?: Shap;
  children?: ComponentChildren;
}

export function Headline({ scenario, row, prediction, stale, shap, children }: Props) {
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
      {children}
      <PinButton />
      <Button disabled={!edited} onClick={() => set({ edits: [] })}>
        Reset all
      </Button>
    </div>
  );
}

/** Keeps the edited row as a scenario. */
function PinButton() {
  const { offline } = useSurroundings().host;
  const [edits, { kept, full, pin }] = [useShared("edits"), usePinning()];
  const obstacle =
    (offline && "Pinning needs Python") ||
    (kept && "It is in the What if panel") ||
    (!edits.length && "Change a value first") ||
    (full && "Remove a scenario in the What if panel first");
  return (
    <span title={obstacle || "Keep these edits, to compare in the What if panel"}>
      <Button disabled={Boolean(obstacle)} onClick={pin}>
        {kept ? "Pinned ✓" : "Pin scenario"}
      </Button>
    </span>
  );
}
