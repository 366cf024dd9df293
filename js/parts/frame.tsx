import "./parts.css";
import type { ComponentChildren } from "preact";
import { Button, Notice, OutputChoice, Segmented } from "../components/controls";
import { count, reading } from "../components/format";
import { type Answer, useLast } from "../host/hooks";
import { Listing } from "./listing";
import { type Estimate, type Parts, useInfo } from "./state";

interface Props {
  noun: "text" | "image";
  question: string;
  parts: Parts;
  estimate: Answer<Estimate>;
  /** Why the input cannot be drawn. */
  error?: string;
  children: ComponentChildren;
}

/** The choices and the prediction above an input, and the list of the others below it. */
export function Frame({ noun, question, parts, estimate, error, children }: Props) {
  const info = useInfo();
  const { outputs, kind, inputs } = info;
  const { target, method, predictions, original, changed, set } = parts;
  const prediction = predictions?.[target];
  const current = estimate.stale || estimate.error ? undefined : estimate.value;
  const weighed = current?.classes.find(({ output }) => output === target);
  const failure = error ?? parts.error ?? estimate.error;
  // Only a finished estimate is judged, and its caution stays until the next, so nothing jumps.
  const caution = useLast(estimate.busy ? undefined : weighed?.caution);
  return (
    <>
      <div class="wg-bar">
        <span class="wg-parts-title">{question}</span>
        <Segmented
          label="Method"
          value={method}
          options={[
            ["lime", "LIME"],
            ["shap", "SHAP"],
          ]}
          onChange={(method) => set({ method })}
        />
        <OutputChoice info={info} value={target} onChange={(target) => set({ target })} />
      </div>
      <div class="wg-panel">
        <div class="wg-headline">
          <span class="wg-output">{outputs[target].name}</span>
          <span
            role="status"
            aria-label="Prediction"
            data-value={prediction}
            data-dimmed={parts.stale}
          >
            {prediction === undefined ? "–" : reading(prediction, kind)}
          </span>
          <span class="wg-facts">
            {changed && original && (
              <span>
                was <b>{reading(original[target], kind)}</b>
              </span>
            )}
            {weighed?.fidelity != null && (
              <span title="The share of the prediction's variation that LIME's weights reproduce">
                fidelity <b>{weighed.fidelity.toFixed(2)}</b>
              </span>
            )}
          </span>
          {!failure && (
            <span class="wg-badge" data-estimate={!current?.exact}>
              {account(current, estimate.busy)}
            </span>
          )}
          <Button disabled={!changed} onClick={parts.restore}>
            Restore
          </Button>
        </div>
        {children}
        <Notice error>{failure}</Notice>
        <Notice>{!failure && caution}</Notice>
        {inputs > 1 && <Listing noun={noun} parts={parts} />}
      </div>
    </>
  );
}

function account(estimate: Estimate | undefined, busy: boolean) {
  if (!estimate) return "sampling…";
  if (estimate.exact) return "exact";
  return `${count(estimate.samples)} samples${busy ? " so far…" : ""}`;
}
