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

type Explaining = Part & { row?: Row };

/** Rows as they are in the data, by position and target. */
export type Rows = Map<string, Row>;
const MOST_ROWS = 60;
const rowKey = ({ row, target }: Scenario) => `${row} ${target}`;

function keep(answers: Answers, rows: Rows, scenario: Scenario, part: Explaining) {
  if (part.row) {
    const known = rows.get(rowKey(scenario));
    rows.set(rowKey(scenario), { ...known, ...part.row, cells: (known ?? part.row).cells });
    if (rows.size > MOST_ROWS) rows.delete(rows.keys().next().value ?? "");
  }
  if (part.keys) answers.sweep(scenario, part.column).add(part);
  else answers.sweep(scenario, POINT).add({ ...part, keys: [""] });
}

/**
 * The row as it is in the data, once known. The scenario's own answer goes to `answers`, and so
 * does its curve over the plotted column, so that one round trip makes the whole view current.
 *
 * On a fast route the `listed` rows are then fetched too, so that choosing one takes none.
 */
export function useExplanation(
  answers: Answers,
  scenario: Scenario,
  plotted: number | null,
  touched?: number,
  listed: readonly number[] = [],
) {
  const rows = useMemo<Rows>(() => new Map(), []);
  const slot = useMemo<{ row?: Row }>(() => ({}), [rowKey(scenario)]);
  slot.row = rows.get(rowKey(scenario)) ?? slot.row;
  const stop = slot.row && touched !== undefined ? stopOf(scenario, slot.row, touched) : undefined;
  const known = slot.row && answers.find(scenario, stop)?.shap;
  const asked = useMemo<{ params: object | null }>(
    () => ({ params: null }),
    [scenarioKey(scenario)],
  );
  if (!known) asked.params ??= { ...scenario, plotted };
  const { busy, error } = useStream<Explaining>("row.explain", asked.params, (part) =>
    keep(answers, rows, scenario, part),
  );
  useBusy(busy);

  const { target, scale } = scenario;
  const unedited = (row: number) => ({ row, target, scale, edits: [] });
  const ready = Boolean(known) && plotted !== null;
  const ahead = useMemo(() => {
    const lacking = listed.filter((position) => {
      const other = unedited(position);
      const whole = rows.has(rowKey(other)) && answers.find(other)?.shap;
      return ready && !(whole && answers.peek(other, plotted)?.predicted);
    });
    return lacking.length ? { rows: lacking, target, scale, plotted } : null;
  }, [listed.join(), target, scale, plotted, ready, scenario.row]);
  useStream<{ position: number; parts: Explaining[] }>("row.ahead", ahead, (found) => {
    for (const part of found.parts) keep(answers, rows, unedited(found.position), part);
  });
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

/** Fetches the class that the model picks for the scenario, and at every stop of `columns`. */
export function useClasses(answers: Answers, scenario: Scenario, columns: number[] | null) {
  const params = useMemo(() => {
    const lacking = (column: number) => !answers.peek(scenario, column)?.picked;
    if (!columns || ![POINT, ...columns].some(lacking)) return null;
    return { scenario, columns: columns.filter(lacking) };
  }, [scenarioKey(scenario), columns?.join()]);
  useStream<{ column: number; keys: string[]; picked: ArrayLike<number> }>(
    "row.classes",
    params,
    ({ column, keys, picked }) => {
      answers.sweep(scenario, column).picked = new Map(keys.map((key, k) => [key, picked[k]]));
    },
  );
  return answers.peek(scenario, POINT)?.picked?.get("");
}
