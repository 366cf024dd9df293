import type { ComponentChildren } from "preact";
import { Button } from "../../components/controls";
import { reading } from "../../components/format";
import { type Scenario, useActions, useInfo, usePinning, useShared } from "../../explorer/state";
import { useSurroundings } from "../../host/root";
import type { Explained } from "./pushes";
import type { Row } from "./scrubbing";

interface Props {
  scenario: Scenario;
  row?: Row;
  prediction?: number;
  stale: boolean;
  explained?: Explained;
  /** The class that the model picks, once that is known. */
  predicted?: number;
  children?: ComponentChildren;
}

export function Headline(props: Props) {
  const { scenario, row, prediction, stale, explained, predicted, children } = props;
  const { outputs, kind } = useInfo();
  const { set } = useActions();
  const [edited, shap] = [scenario.edits.length > 0, explained?.shap];
  const many = kind !== "value" && outputs.length > 2;
  return (
    <div class="wg-headline wg-row-headline" data-many={many}>
      <span class="wg-output">{outputs[scenario.target].name}</span>
      <span role="status" aria-label="Prediction" data-value={prediction} data-dimmed={stale}>
        {prediction === undefined ? "–" : reading(prediction, kind)}
      </span>
      <span class="wg-facts">
        <Fact name="row" text={row?.name} />
        {edited && row?.was !== undefined && <Fact name="was" text={reading(row.was, kind)} />}
        {explained && <Reference {...explained} />}
        <Fact name="truth" text={row?.truth} />
        {many && predicted !== undefined && predicted !== scenario.target && (
          <span>
            predicted{" "}
            <button
              type="button"
              title="Explain this class"
              onClick={() => set({ target: predicted })}
            >
              {`${outputs[predicted].label} ›`}
            </button>
          </span>
        )}
      </span>
      <span class="wg-actions">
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
      </span>
    </div>
  );
}

function Fact({ name, text, hint }: { name: string; text?: string | null; hint?: string }) {
  return text == null ? null : (
    <span title={hint ?? text}>
      {name} <b>{text}</b>
    </span>
  );
}

/** The prediction from which the explanation starts, in the words of whyglass/methods/summary.py. */
function Reference({ scenario, row, shap: { base } }: Explained) {
  const { scales, kind } = useInfo();
  const scale = scales[scenario.scale];
  const average = row.average === undefined ? undefined : reading(row.average, kind);
  const typical = { "log-odds": 1 / (1 + Math.exp(-base)), log: Math.exp(base) }[scale];
  if (typical === undefined) {
    return <Fact name="average" text={scale === "raw" ? average : reading(base, kind)} />;
  }
  const hint = `The base value: the background's mean in ${scale === "log" ? "logs" : scale}. Its plain average is ${average}.`;
  return <Fact name="typical" text={reading(typical, kind)} hint={hint} />;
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
