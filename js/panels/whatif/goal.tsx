import { useState } from "preact/hooks";
import { Segmented, Select } from "../../components/controls";
import { typedNumber } from "../../components/format";
import { useInfo, useShared } from "../../explorer/state";

/** Null leaves an end open. */
export type Range = [low: number | null, high: number | null];

/** A class if there is one, and otherwise the range. */
export interface Goal {
  class: number | null;
  range: Range;
}

/** Why a range cannot be searched for, if it cannot. */
export function faultOf([low, high]: Range, kind: string): string | undefined {
  if (Number.isNaN(low) || Number.isNaN(high)) return "Type a number, or leave the end empty.";
  if (low === null && high === null) return "Give the range at least one end.";
  if (low !== null && high !== null && low > high) return "Put the lower end first.";
  if (kind === "probability" && ((low ?? 0) > 1 || (high ?? 1) < 0))
    return "A probability lies between 0% and 100%.";
  return undefined;
}

interface Props {
  goal: Goal;
  /** Null for a model without classes. */
  usualClass: number | null;
  /** Undefined stands for the suggested class, and null for a range. */
  onClass: (position: number | null | undefined) => void;
  onRange: (range: Range) => void;
}

export function GoalControl({ goal, usualClass, onClass, onRange }: Props) {
  const { outputs, kind } = useInfo();
  const target = useShared("target");
  const factor = kind === "probability" ? 100 : 1;
  const end = (k: 0 | 1, label: string) => (
    <End
      {...{ label, factor }}
      value={goal.range[k]}
      onChange={(value) => onRange(goal.range.with(k, value) as Range)}
    />
  );
  return (
    <div class="wg-goal">
      <span>Reach</span>
      {usualClass !== null && (
        <Segmented<boolean>
          label="Kind of goal"
          value={goal.class !== null}
          options={[
            [true, "a class"],
            [false, "a range"],
          ]}
          onChange={(byClass) => onClass(byClass ? undefined : null)}
        />
      )}
      {goal.class === null ? (
        <span class="wg-field">
          {outputs[target].name} from {end(0, "Lowest prediction")} to{" "}
          {end(1, "Highest prediction")}
          {factor > 1 && "%"}
        </span>
      ) : (
        <Select
          label="Class to reach"
          value={goal.class}
          options={outputs.map(({ label }, k) => [k, label] as const)}
          onChange={onClass}
        />
      )}
    </div>
  );
}

interface EndProps {
  label: string;
  /** NaN while the box holds something that is no number. */
  value: number | null;
  factor: number;
  onChange: (value: number | null) => void;
}

const tidy = (value: number) => Number(value.toPrecision(15));

function End({ label, value, factor, onChange }: EndProps) {
  const [draft, setDraft] = useState<string>();
  function submit(text: string) {
    const typed = typedNumber(text.replace(/%\s*$/, ""));
    if (typed === null && text.trim()) return onChange(Number.NaN);
    setDraft(undefined);
    onChange(typed === null ? null : tidy(typed / factor));
  }
  return (
    <input
      class="wg-input wg-end"
      aria-label={label}
      aria-invalid={Number.isNaN(value)}
      placeholder="any"
      value={draft ?? (Number.isFinite(value) ? String(tidy(Number(value) * factor)) : "")}
      onInput={(event) => setDraft(event.currentTarget.value)}
      onChange={(event) => submit(event.currentTarget.value)}
    />
  );
}
