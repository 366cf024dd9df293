import type { ComponentChildren } from "preact";
import { Button } from "../../components/controls";
import { reading } from "../../components/format";
import { type Scenario, useActions, useInfo, useScenario, useShared } from "../../explorer/state";
import { useSurroundings } from "../../host/root";
import { type Shap, scenarioKey } from "./answers";
import type { Row } from "./scrubbing";

interface Props {
  scenario: Scenario;
  row?: Row;
  prediction?: number;
  stale: boolean;
  shap?: Shap;
  children?: ComponentChildren;
}

const MOST_PINS = 24;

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

/** Keeps the edited row as a scenario. The kernel gives it a name. */
function PinButton() {
  const { offline } = useSurroundings().host;
  const { set } = useActions();
  const [scenario, pins] = [useScenario(), useShared("_pins")];
  const { row, edits } = scenario;
  const kept = pins.some((pin) => scenarioKey({ ...scenario, ...pin }) === scenarioKey(scenario));
  const obstacle =
    (offline && "Pinning needs Python") ||
    (kept && "It is in the What if panel") ||
    (!edits.length && "Change a value first") ||
    (pins.length >= MOST_PINS && "Remove a scenario in the What if panel first");
  return (
    <span title={obstacle || "Keep these edits, to compare in the What if panel"}>
      <Button
        disabled={Boolean(obstacle)}
        onClick={() => set({ _pins: [...pins, { name: "", row, edits }] })}
      >
        {kept ? "Pinned ✓" : "Pin scenario"}
      </Button>
    </span>
  );
}
