// What follows a drag, in the Row view and for each model of a comparison.

import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { type Scenario, useActions, useInfo, useShared } from "../../explorer/state";
import { useLast } from "../../host/hooks";
import { useBusy } from "../../host/root";
import { type Answers, type Sweep, scenarioKey } from "./answers";
import { frameOf } from "./frame";
import type { Explained } from "./pushes";
import { stopOf, type useExplanation } from "./scrubbing";

export const MOST_LINES = 30;

/** The column that was last in hand, for as long as its row stays on screen. */
export function useTouched(row: number) {
  const [touch, setTouch] = useState<{ column: number; row: number }>();
  const touched = touch?.row === row ? touch.column : undefined;
  return [touched, (column: number) => column === touched || setTouch({ column, row })] as const;
}

interface Hand {
  /** With the value that is being dragged. */
  scenario: Scenario;
  dragging: boolean;
  touched?: number;
  /** The sweep of the column that is being dragged. */
  sweep?: Sweep;
}

/** One model's answer for the scenario under the hand, and the last explanation that it gave. */
export function useFollowing(
  answers: Answers,
  { row, error }: ReturnType<typeof useExplanation>,
  { scenario, dragging, touched, sweep }: Hand,
) {
  const stop = (column?: number | null) =>
    row && column != null ? stopOf(scenario, row, column) : undefined;
  const answer = row && answers.find(scenario, stop(touched));
  const failure = answer?.error ?? error;
  useBusy(dragging && !answer?.shap && !failure);

  const current = useMemo<Explained | undefined>(() => {
    if (!row || !answer?.shap) return undefined;
    const unedited = scenario.edits.length ? answers.find({ ...scenario, edits: [] }) : undefined;
    const prediction = answer.prediction as number;
    return { scenario, row, shap: answer.shap, prediction, was: unedited?.shap?.output };
  }, [answer?.shap, scenarioKey(scenario)]);
  const explained = useLast(current);
  const anchor = useLast(dragging ? undefined : explained) ?? explained;
  // At rest the axes fit what is shown. During a drag they reach every stop, so that they hold still.
  const frame = useMemo(
    () => anchor && frameOf(anchor.shap, touched, sweep),
    [anchor, sweep, sweep?.version],
  );
  const [stale, last] = [answer?.prediction === undefined, useLast(answer?.prediction)];
  return {
    ...{ stop, answer, failure, current: Boolean(current), explained, anchor, frame },
    /** The prediction to show, which is an earlier one while `stale`. */
    prediction: failure && stale ? undefined : last,
    stale,
  };
}

/** Which columns have a line: the first `most` in `order` that a search finds, and those in use. */
export function useLines(order: number[], most: number, touched?: number) {
  const [{ columns }, edits] = [useInfo(), useShared("edits")];
  const [search, setSearch] = useState("");
  const sought = search.trim().toLowerCase();
  const matches = order.filter((column) => columns[column].toLowerCase().includes(sought));
  const kept = sought ? [] : [touched, ...edits.map(({ column }) => column)];
  const listed = new Set([...matches.slice(0, most), ...kept]);
  const visible = order.filter((column) => listed.has(column)).slice(0, MOST_LINES);
  const hidden = order.filter((column) => !visible.includes(column));
  return { visible, hidden, search, setSearch };
}

/** Plots this column once the explanations have `settled`, unless one has been chosen. */
export function useOpeningColumn(column: number, settled: boolean) {
  const [feature, { selectColumn }] = [useShared("_feature"), useActions()];
  useBusy(feature === null);
  useLayoutEffect(() => {
    if (feature === null && settled) selectColumn(column);
  }, [feature, settled]);
}
