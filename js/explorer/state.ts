// The state that all panels of one Explorer share.

import type { Cell } from "../components/slider";
import { useTrait } from "../host/hooks";
import { useSurroundings } from "../host/root";
import type { Edit, Info, Traits } from "./contract";

export const useInfo = () => useTrait<Info>("_info");

export const useShared = <K extends keyof Traits>(name: K) => useTrait<Traits[K]>(name);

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

export function useActions() {
  const { host } = useSurroundings();
  const set = (traits: Partial<Traits>) => host.set(traits);
  return {
    set,
    selectRow(row: number) {
      if (row !== host.get("row")) set({ row, edits: [] });
    },
    selectColumn: (column: number) => set({ _feature: column }),
    /** Without a cell, the column goes back to the row's own value. */
    edit: (column: number, cell?: Cell) =>
      set({ edits: withEdit(host.get("edits") as Edit[], column, cell) }),
  };
}
