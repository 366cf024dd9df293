import { Button, Segmented, Select } from "../../components/controls";
import { SCALE_NAMES } from "../../components/format";
import { useActions, useScenario } from "../../explorer/state";
import type { Row } from "../../panels/row/scrubbing";
import { useCompared } from "./models";

/** What the common scale is called. */
export function useScaleName(scale?: "auto" | "prediction") {
  const { scales, kind } = useCompared();
  const chosen = useScenario().scale;
  const own = kind === "probability" ? "probability" : "prediction";
  return SCALE_NAMES[scales[scale ?? chosen]] ?? own;
}

export function Heading({ row }: { row?: Row }) {
  const { outputs, kind, linked, shareScale } = useCompared();
  const { target, scale, edits } = useScenario();
  const { set } = useActions();
  const noun = kind === "value" ? "Output" : "Class";
  const [additive, own, name] = [useScaleName("auto"), useScaleName("prediction"), useScaleName()];
  return (
    <>
      <div class="wg-compared-bar">
        <span class="wg-output">{outputs[target].name}</span>
        <span class="wg-facts">
          {row && (
            <span>
              row <b>{row.name}</b>
            </span>
          )}
          {row?.truth != null && (
            <span>
              truth <b>{row.truth}</b>
            </span>
          )}
        </span>
        {linked && (
          <Segmented<typeof scale>
            label="Scale"
            value={scale}
            options={[
              ["auto", additive],
              ["prediction", own],
            ]}
            onChange={(scale) => set({ scale })}
          />
        )}
        {outputs.length > 1 && (
          <span class="wg-field">
            {noun}
            <Select
              label={noun}
              value={target}
              options={outputs.map(({ label }, k) => [k, label] as const)}
              onChange={(target) => set({ target })}
            />
          </span>
        )}
        <Button disabled={!edits.length} onClick={() => set({ edits: [] })}>
          Reset all
        </Button>
      </div>
      <p class="wg-caption wg-compared-scale">
        <span class="wg-question">Why do the models differ on this row?</span>
        <span role="note" aria-label="Common scale">
          {`Common scale: ${name}${shareScale ? "" : ", as the models add up on different scales"}`}
        </span>
      </p>
    </>
  );
}
