import { reading, signed } from "../../components/format";
import { useInfo, useShared } from "../../explorer/state";

export interface Change {
  column: number;
  old: string;
  new: string;
}

/** `age 41 → 53`. */
export function ChangeText({ change }: { change: Change }) {
  const name = useInfo().columns[change.column];
  return (
    <span class="wg-change" data-changed={change.column}>
      <b>{name}</b> <span>{`${change.old} →`}</span> {change.new}
    </span>
  );
}

interface MovedProps {
  was: number;
  prediction: number;
  /** The class that the model picks. */
  picked?: string;
  /** Whether it is the prediction for the row on screen. */
  live?: boolean;
  dimmed?: boolean;
}

/** A prediction, and how far it has moved. Probabilities move by percentage points. */
export function Moved({ was, prediction, picked, live, dimmed }: MovedProps) {
  const [{ kind, outputs }, target] = [useInfo(), useShared("target")];
  const move = prediction - was;
  const announced = live ? ({ role: "status", "aria-label": "Prediction" } as const) : {};
  return (
    <span class="wg-moved" title={`was ${reading(was, kind)}`} data-dimmed={dimmed}>
      {outputs.length > 1 && <span class="wg-measured">{outputs[target].name}</span>}
      <b data-value={prediction} {...announced}>
        {reading(prediction, kind)}
      </b>
      <span data-sign={Math.sign(move)}>
        {picked !== undefined && <span class="wg-picked">{`classed as ${picked}`}</span>}
        {move !== 0 && (kind === "probability" ? `${signed(100 * move)} pts` : signed(move))}
      </span>
    </span>
  );
}
