// Fetching what the Row view shows, and fetching ahead what a drag will show.

import { useMemo, useRef } from "preact/hooks";
import type { Cell } from "../../components/slider";
import { type Scenario, withEdit } from "../../explorer/state";
import { useStream } from "../../host/hooks";
import { useBusy } from "../../host/root";
import { type Answers, type Part, POINT, scenarioKey } from "./answers";

export interface Row {
  name: string;
  cells: Cell[];
  truth: string | null;
  /** The prediction before any edit, and the background's average one. */
  was?: number;
  average?: number;
}

export const cellOf = (scenario: Scenario, row: Row, column: number): Cell =>
  scenario.edits.find((edit) => edit.column === column) ?? row.cells[column];

/**
 * The row as it is in the data, once known. The scenario's own answer goes to `answers`, and so
 * does its curve over the plotted column, so that one round trip makes the whole view current.
 */
export function useExplanation(
  answers: Answers,
  scenario: Scenario,
  plotted: number | null,
  touched?: number,
) {
  const slot = useMemo<{ row?: Row }>(() => ({}), [scenario.row, scenario.target]);
  const stop = slot.row && touched !== undefined ? stopOf(scenario, slot.row, touched) : undefined;
  const known = slot.row && answers.find(scenario, stop)?.shap;
  const asked = useMemo<{ params: object | null }>(
    () => ({ params: null }),
    [scenarioKey(scenario)],
  );
  if (!known) asked.params ??= { ...scenario, plotted };
  const { busy, error } = useStream<Part & { row?: Row }>("row.explain", asked.params, (part) => {
    if (part.row) slot.row = { ...slot.row, ...part.row, cells: (slot.row ?? part.row).cells };
    if (part.keys) answers.sweep(scenario, part.column).add(part);
    else answers.sweep(scenario, POINT).add({ ...part, keys: [""] });
  });
  useBusy(busy);
  return { row: slot.row, settled: Boolean(known) || !busy, error };
}

export const stopOf = (scenario: Scenario, row: Row, column: number) => ({
  column,
  key: cellOf(scenario, row, column).key,
});

/** How many SHAP values to fetch for sliders that no hand is near. */
const VALUES_AHEAD = 1500;

/**
 * Keeps the sweeps of `columns` coming, the first before the others.
 *
 * `handle` is the stop under the hand, around which a slow model's SHAP values fill in.
 */
export function useSweeps(
  answers: Answers,
  scenario: Scenario,
  columns: number[],
  width: number,
  handle?: { column: number; key: string },
) {
  const sweep = handle && answers.sweep(scenario, handle.column);
  const answer = handle && sweep?.answers.get(handle.key);
  // A slow model is sent to the hand again only when the hand has outrun it.
  const outrun = useRef<string | undefined>(undefined);
  if (sweep?.whole && answer && !answer.shap && !answer.error) outrun.current = handle?.key;
  const wanted = columns.slice(0, Math.max(2, VALUES_AHEAD / width));
  const params = useMemo(() => {
    if (!handle || !sweep) return null;
    const lacking = wanted.filter((column) => !answers.peek(scenario, column)?.whole);
    const known = [...sweep.answers].filter(([, one]) => one.shap || one.error).map(([key]) => key);
    if (!lacking.length && known.length === sweep.answers.size) return null;
    return { scenario, columns: lacking, handle: { ...handle, known } };
  }, [scenarioKey(scenario), wanted.join(), handle?.column, outrun.current]);
  return useStream<Part>("row.sweeps", params, (part) =>
    answers.sweep(scenario, part.column).add(part),
  );
}

/** The plotted column's curves at each stop of the column under the hand, when they differ. */
export function useCrossed(
  answers: Answers,
  scenario: Scenario,
  plotted: number,
  handle?: { column: number; key: string },
) {
  const sweep =
    handle && handle.column !== plotted
      ? answers.sweep(scenario, handle.column, plotted)
      : undefined;
  const params = useMemo(() => {
    if (!handle || !sweep || sweep.whole) return null;
    const rest = { ...scenario, edits: withEdit(scenario.edits, handle.column) };
    return { scenario: rest, dragged: handle.column, plotted, handle: handle.key };
  }, [sweep]);
  return useStream<Part>("row.crossed", params, (part) => sweep?.add(part));
}
