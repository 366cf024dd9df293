import { useMemo } from "preact/hooks";
import { Button, Notice } from "../../components/controls";
import { count } from "../../components/format";
import type { Edit } from "../../explorer/contract";
import { useKept } from "../../explorer/kept";
import { editsKey, useActions, useInfo, useScenario } from "../../explorer/state";
import { useLast, useRequest, useStream } from "../../host/hooks";
import { useBusy } from "../../host/root";
import { type Change, ChangeText, Moved } from "./changes";
import { faultOf, type Goal, GoalControl, type Range } from "./goal";
import { type Changeable, RuleList, type Rules } from "./rules";

interface Found {
  already: boolean;
  was: number;
  answers: { edits: Edit[]; changes: Change[]; prediction: number }[];
}

const MOST_KEPT = 32;

/** "What would change it?": a goal, what may change, and the answers. */
export function Counterfactuals() {
  const { outputs, kind } = useInfo();
  const { set } = useActions();
  const { row, edits, target } = useScenario();
  // Applying an answer must not start a search from it, which would take the others away.
  const [applied, setApplied] = useKept("applied", { row: -1, key: "", from: [] as Edit[] });
  const from = applied.row === row && applied.key === editsKey(edits) ? applied.from : edits;
  const scenario = { row, edits: from, target };
  const start = useRequest<Goal & { columns: Changeable[] }>("whatif.start", scenario);

  const [rules, setRules] = useKept<Rules>("rules", {});
  const [chosen, setClass] = useKept<number | null | undefined>("class", undefined);
  const [range, setRange] = useKept<Range | undefined>(`range ${target}`, undefined);
  const goal = start.value && {
    class: chosen === undefined ? start.value.class : chosen,
    range: range ?? start.value.range,
  };
  const fault = goal?.class === null ? faultOf(goal.range, kind) : undefined;
  const listed = Object.entries(rules).flatMap(([j, rule]) => (rule ? { column: +j, rule } : []));
  const { found, tried, error } = useSearch(
    goal && !start.stale && !fault ? { scenario, ...goal, rules: listed } : null,
  );
  const shown = useLast(found);
  const failure = start.error ?? error;

  function apply(next: Edit[]) {
    setApplied({ row, key: editsKey(next), from });
    set({ edits: next });
  }

  function outcome() {
    if (tried !== undefined) return `Searching: ${count(tried)} changes tried so far.`;
    if (!found || !goal || found.answers.length) return undefined;
    const wanted =
      goal.class === null ? "in that range" : `classed as ${outputs[goal.class].label}`;
    const subject = from.length ? "The edited row" : "This row";
    if (found.already) return `${subject} is already ${wanted}, so nothing needs to change.`;
    const advice = listed.length ? "Free more columns, or try another goal." : "Try another goal.";
    return `No allowed change was found that gets it ${wanted}. ${advice}`;
  }

  return (
    <div class="wg-sections">
      <section class="wg-search-for" aria-label="Counterfactuals">
        <div class="wg-caption">
          <span class="wg-question">
            {from.length ? "What else would change it?" : "What would change it?"}
          </span>
          {goal && start.value && (
            <GoalControl
              {...{ goal }}
              usualClass={start.value.class}
              onClass={setClass}
              onRange={setRange}
            />
          )}
        </div>
        <Notice error>{fault ?? (failure && `The search failed. ${failure}`)}</Notice>
        <Notice>{outcome()}</Notice>
        {!shown && !failure && !fault && <div class="wg-skeleton" />}
        {shown && !failure && !fault && (
          <ul class="wg-answers" aria-label="Answers" data-dimmed={!found} inert={!found}>
            {shown.answers.map((answer, k) => {
              const pressed = editsKey(answer.edits) === editsKey(edits);
              return (
                <li key={k} data-answer={k} data-current={pressed}>
                  <span class="wg-changes">
                    {answer.changes.map((change) => (
                      <ChangeText key={change.column} change={change} />
                    ))}
                  </span>
                  <Moved was={shown.was} prediction={answer.prediction} />
                  <Button pressed={pressed} onClick={() => apply(pressed ? from : answer.edits)}>
                    {pressed ? "Applied" : "Apply"}
                  </Button>
                </li>
              );
            })}
          </ul>
        )}
        <p class="wg-caution">
          This is how the model behaves. It does not show cause and effect in the world.
        </p>
      </section>
      {start.value ? (
        <RuleList columns={start.value.columns} rules={rules} onChange={setRules} />
      ) : (
        !start.error && <div class="wg-skeleton" />
      )}
    </div>
  );
}

/** Recent searches are kept, so that coming back to one costs nothing. */
function useSearch(params: object | null) {
  const [searches] = useKept("searches", new Map<string, Found>());
  const key = JSON.stringify(params);
  const progress = useMemo<{ tried?: number }>(() => ({}), [key]);
  const found = searches.get(key);
  const { busy, error } = useStream<Found | { tried: number }>(
    "whatif.search",
    found ? null : params,
    (part) => {
      if ("tried" in part) progress.tried = part.tried;
      else searches.set(key, part);
      if (searches.size > MOST_KEPT) searches.delete(searches.keys().next().value ?? "");
    },
  );
  useBusy(busy);
  return { found, error, tried: busy ? progress.tried : undefined };
}
