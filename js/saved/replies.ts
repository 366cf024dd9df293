// The Row view's requests (whyglass/widgets/panels/row.py), answered from a page's contents.

import type { Control } from "../explorer/column-control";
import { editsKey, type Scenario } from "../explorer/state";
import type { Contents } from "./contents";

export const NEEDS_PYTHON = "This needs Python, which a saved page does not have.";
const PAGE = 6;

/** Gives the parts of an answer, or nothing if it is not stored. */
type Handler = (params: never) => unknown[] | undefined;

export function storedReplies(contents: Contents): Map<string, Handler> {
  const { cases, cells, outputs, specs } = contents;
  const saved = new Map(contents.columns.map((column) => [column.control.column, column]));

  const caseOf = ({ row, edits }: Scenario, free?: number) =>
    cases.findIndex(
      (one) => one.row === row && editsKey(one.edits, free) === editsKey(edits, free),
    );

  const sweep = (scenario: Scenario, column: number) =>
    saved.get(column)?.sweeps[scenario.target][caseOf(scenario, column)]?.parts ?? [];

  function explain(scenario: Scenario & { plotted: number | null }) {
    const { average, lines, points } = outputs[scenario.target];
    const at = caseOf({ ...scenario, edits: [] });
    const point = points[caseOf(scenario)];
    const [only, second] = scenario.edits;
    const swept = only && !second ? sweep(scenario, only.column) : [];
    if (!point && !swept.some(({ keys }) => keys.includes(only.key))) return undefined;
    const { name, truth, prediction } = lines[at];
    const row = { name, truth, cells: cells[at], was: prediction, average };
    const curve = scenario.plotted === null ? [] : sweep(scenario, scenario.plotted);
    return [{ row, ...point }, ...swept, ...curve];
  }

  /** A column that was left out offers only the row's own value. */
  const control = (column: number): Control =>
    saved.get(column)?.control ?? { column, kind: "level", stops: [] };

  /** Without a `page`, the one that holds `row`. */
  function table(query: { target: number; page: number | null; row?: number }) {
    const { lines } = outputs[query.target];
    const at = lines.findIndex(({ position }) => position === query.row);
    const page = query.page ?? Math.floor(Math.max(at, 0) / PAGE);
    const rows = lines.slice(page * PAGE, (page + 1) * PAGE);
    return [{ rows, page, size: PAGE, total: lines.length }];
  }

  const effect = (column: number, target: number) =>
    saved.get(column)?.plots[target] ?? { column, error: "This column's chart was not saved." };

  type Columns = { columns: number[] };
  return new Map<string, Handler>([
    ["row.explain", explain],
    ["row.controls", ({ columns }: Columns) => [columns.map(control)]],
    [
      "row.sweeps",
      ({ columns, scenario }: Columns & { scenario: Scenario }) =>
        columns.flatMap((column) => sweep(scenario, column)),
    ],
    [
      "row.effects",
      ({ columns, target }: Columns & { target: number }) =>
        columns.map((column) => effect(column, target)),
    ],
    ["row.force", () => [specs.force]],
    ["row.waterfall", () => [specs.waterfall]],
    ["row.table", table],
  ]);
}
