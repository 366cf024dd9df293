import { useState } from "preact/hooks";
import { Chart } from "../../components/chart";
import { Button, Notice } from "../../components/controls";
import { SCALE_NAMES } from "../../components/format";
import type { Pin } from "../../explorer/contract";
import {
  pinKey,
  type Scenario,
  useActions,
  useInfo,
  usePinning,
  useScenario,
  useShared,
} from "../../explorer/state";
import { useLast, useRequest } from "../../host/hooks";
import type { Spec } from "../../host/live-view";
import type { Datum } from "../../host/types";
import { type Change, ChangeText, Moved } from "./changes";

interface Outcome {
  /** The row's label. */
  name: string;
  changes: Change[];
  was: number;
  prediction?: number;
  picked?: string;
  error?: string;
}

// As in whyglass/widgets/pins.py.
const LONGEST_NAME = 80;

/** The row on screen and the pinned ones, each against its original. */
export function Scenarios() {
  const { set } = useActions();
  const [current, pins] = [useScenario(), useShared("_pins")];
  const { target, scale } = current;
  const all = [current, ...pins.map(({ row, edits }) => ({ row, edits, target, scale }))];
  const { value, stale, error } = useRequest<{ outcomes: Outcome[] }>("whatif.outcomes", {
    scenarios: all,
  });
  // By content, so that no line shows another's numbers while the list is changing.
  const known = useLast(
    stale ? undefined : new Map(all.map((one, k) => [pinKey(one), value?.outcomes[k]])),
  );
  const onScreen = useLast(known?.get(pinKey(current)));

  // A pin stays in the chart until the row on screen changes.
  const [choice, setChoice] = useState<{ pin: string; beside: string }>();
  const charted =
    choice?.beside === pinKey(current) ? pins.findIndex((pin) => pinKey(pin) === choice.pin) : -1;
  const choose = (pin?: Pin) => setChoice(pin && { pin: pinKey(pin), beside: pinKey(current) });

  const pinning = usePinning();

  return (
    <div class="wg-sections wg-scenarios">
      <section aria-label="Scenarios">
        <div class="wg-caption">
          <span class="wg-question">How do the scenarios compare with the original?</span>
        </div>
        <Notice error>{error}</Notice>
        <ul class="wg-answers">
          <li data-current={charted < 0}>
            <b class="wg-scenario-name">On screen</b>
            <Summary live outcome={onScreen} dimmed={stale} onChoose={() => choose()} />
            <span class="wg-field">
              <Button disabled={pinning.kept || pinning.full} onClick={pinning.pin}>
                Pin
              </Button>
              <Button disabled={!current.edits.length} onClick={() => set({ edits: [] })}>
                Reset
              </Button>
            </span>
          </li>
          {pins.map((pin, k) => (
            <li key={k} data-scenario={pin.name} data-current={charted === k}>
              <Name
                name={pin.name}
                onChange={(name) => set({ _pins: pins.with(k, { ...pin, name }) })}
              />
              <Summary
                outcome={known?.get(pinKey(pin))}
                dimmed={stale}
                elsewhere={pin.row !== current.row}
                onChoose={() => choose(pin)}
              />
              <span class="wg-field">
                <Button
                  label={`Restore ${pin.name}`}
                  disabled={pinKey(pin) === pinKey(current)}
                  onClick={() => set({ row: pin.row, edits: pin.edits })}
                >
                  Restore
                </Button>
                <Button
                  label={`Remove ${pin.name}`}
                  onClick={() => set({ _pins: pins.toSpliced(k, 1) })}
                >
                  ×
                </Button>
              </span>
            </li>
          ))}
        </ul>
      </section>
      <Shifts scenario={all[charted + 1]} name={pins[charted]?.name} />
    </div>
  );
}

function Name({ name, onChange }: { name: string; onChange: (name: string) => void }) {
  const [draft, setDraft] = useState<string>();
  return (
    <input
      class="wg-input wg-scenario-name"
      aria-label={`Name of ${name}`}
      title={name}
      maxLength={LONGEST_NAME}
      value={draft ?? name}
      onInput={(event) => setDraft(event.currentTarget.value)}
      onChange={({ currentTarget: { value } }) => {
        setDraft(undefined);
        if (value.trim()) onChange(value);
      }}
    />
  );
}

interface SummaryProps {
  outcome?: Outcome;
  dimmed: boolean;
  live?: boolean;
  /** Whether its row is not the one on screen. */
  elsewhere?: boolean;
  onChoose: () => void;
}

function Summary({ outcome, dimmed, live, elsewhere, onChoose }: SummaryProps) {
  return (
    <>
      <button
        type="button"
        class="wg-changes"
        title="Show how its contributions moved"
        data-dimmed={dimmed}
        onClick={onChoose}
      >
        {outcome && (elsewhere || !outcome.changes.length) && (
          <span class="wg-others">
            {`row ${outcome.name}${outcome.changes.length ? "" : ", unchanged"}`}
          </span>
        )}
        {outcome?.changes.map((change) => (
          <ChangeText key={change.column} change={change} />
        ))}
      </button>
      {outcome?.prediction === undefined ? (
        <span class="wg-moved" title={outcome?.error}>
          {outcome && "model failed"}
        </span>
      ) : (
        <Moved {...{ live, dimmed }} {...outcome} prediction={outcome.prediction} />
      )}
    </>
  );
}

function Shifts({ scenario, name }: { scenario: Scenario; name?: string }) {
  const { scales } = useInfo();
  const { selectMarked } = useActions();
  const edited = scenario.edits.length > 0;
  const { value, stale, error } = useRequest<{
    spec: Spec;
    data: { shifts: Datum[] };
    exact: boolean;
  }>("whatif.shifts", edited ? scenario : null);
  const units = SCALE_NAMES[scales[scenario.scale]];
  return (
    <section class="wg-shifts" aria-label="Contributions">
      <div class="wg-caption">
        <span class="wg-question">{`How did each contribution move${name ? ` in ${name}` : ""}?`}</span>
        <span>{`SHAP${units ? `, ${units}` : ""}${value?.exact === false ? ", ± 1 s.e." : ""}`}</span>
      </div>
      <Notice error>{error && `The model failed on this scenario. ${error}`}</Notice>
      {!edited && (
        <Notice>Nothing has changed. Apply an answer, or drag a value in the Row tab.</Notice>
      )}
      {edited &&
        !error &&
        (value ? (
          <Chart
            label="Each column's contribution, in the original row and in the scenario"
            renderer="svg"
            spec={value.spec}
            data={value.data}
            height={22 * value.data.shifts.length}
            dimmed={stale}
            onClick={selectMarked}
          />
        ) : (
          <div class="wg-skeleton" />
        ))}
    </section>
  );
}
