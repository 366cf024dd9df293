// The state that all panels of one Explorer share.

import type { Cell } from "../components/slider";
import { useTrait } from "../host/hooks";
import { useSurroundings } from "../host/root";
import type { Datum } from "../host/types";
import type { Edit, Filter, Info, Pin, Traits } from "./contract";

export const useInfo = () => useTrait<Info>("_info");

export const useShared = <K extends keyof Traits>(name: K) => useTrait<Traits[K]>(name);

/** The filters that the cohort's rows pass, or null. Send it as `cohort`, for `cohort_rows`. */
export const useCohort = () => useShared("cohort") ?? null;

/** What `Scenario.read` takes in Python. */
export type Scenario = Pick<Traits, "row" | "edits" | "target" | "scale">;

export function useScenario(): Scenario {
  return {
    row: useShared("row"),
    edits: useShared("edits"),
    target: useShared("target"),
    scale: useShared("scale"),
  };
}

/** The edits with one column set to a cell, or put back if there is none. */
export function withEdit(edits: readonly Edit[], column: number, cell?: Cell): Edit[] {
  const others = edits.filter((edit) => edit.column !== column);
  const edit = cell ? [{ column, key: cell.key, text: cell.text, x: cell.x }] : [];
  return [...others, ...edit].sort((a, b) => a.column - b.column);
}

/** Edits, but for that of the column `free`, as text to compare. */
export const editsKey = (edits: readonly Edit[], free = -1) =>
  JSON.stringify(edits.filter(({ column }) => column !== free).map((e) => [e.column, e.key]));

/** A row and its edits, as text to compare. */
export const pinKey = ({ row, edits }: Pick<Pin, "row" | "edits">) => `${row} ${editsKey(edits)}`;

// As in whyglass/widgets/pins.py.
const MOST_PINS = 24;

/** Whether the scenario on screen is pinned, whether there is room, and the way to pin it. */
export function usePinning() {
  const [{ row, edits }, pins, { set }] = [useScenario(), useShared("_pins"), useActions()];
  return {
    kept: pins.some((pin) => pinKey(pin) === pinKey({ row, edits })),
    full: pins.length >= MOST_PINS,
    // The kernel gives it a name.
    pin: () => set({ _pins: [...pins, { name: "", row, edits }] }),
  };
}

export function useActions() {
  const { host } = useSurroundings();
  const set = (traits: Partial<Traits>) => host.set(traits);
  return {
    set,
    selectRow(row: number) {
      if (row !== host.get("row")) set({ row, edits: [] });
    },
    selectColumn: (column: number) => set({ _feature: column }),
    /** For a click on a chart. A mark for several columns, or for none, selects nothing. */
    selectMarked({ column }: Datum) {
      if (typeof column === "number" && column >= 0) set({ _feature: column });
    },
    /** Replaces the cohort. Null, or no filters, clears it. */
    setCohort(filters: readonly Filter[] | null) {
      // Completed as the kernel would, so that it has no correction to send back.
      const numeric = (host.get("_info") as Info).kind === "value";
      const complete = (filter: Filter): Filter => {
        const on = filter.on ?? (filter.rows ? "rows" : "column");
        const onOutput = on === "prediction" || (numeric && on !== "column" && on !== "rows");
        const target = filter.target ?? (onOutput ? host.get("target") : undefined);
        return JSON.parse(JSON.stringify({ ...filter, on, target }));
      };
      set({ cohort: filters?.length ? filters.map(complete) : null });
    },
    /** Without a cell, the column goes back to the row's own value. */
    edit: (column: number, cell?: Cell) =>
      set({ edits: withEdit(host.get("edits") as Edit[], column, cell) }),
  };
}
