import { Button } from "../../components/controls";
import { Settings, scaleName } from "../../explorer/choices";
import { useActions, useScenario } from "../../explorer/state";
import type { Row } from "../../panels/row/scrubbing";
import { useCompared } from "./models";

export function Heading({ row }: { row?: Row }) {
  const info = useCompared();
  const { outputs, shareScale } = info;
  const { target, scale, edits } = useScenario();
  const { set } = useActions();
  const name = scaleName(info, scale);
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
        <Settings />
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
