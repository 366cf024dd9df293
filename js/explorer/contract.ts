// What whyglass/widgets/explorer.py shares with the browser. A test holds the two together.

import type { Cell } from "../components/slider";

export interface Edit extends Cell {
  column: number;
}

export interface Pin {
  name: string;
  row: number;
  edits: Edit[];
}

/** One test of a row. It has a range, `levels`, `missing`, or `rows`. See widgets/cohort.py. */
export interface Filter {
  /** By default "rows" if it has them, and otherwise "column". */
  on?: "column" | "truth" | "prediction" | "class" | "error" | "absolute_error" | "rows";
  column?: number;
  /** By default the output on screen. */
  target?: number;
  /** Places on the column's axis, both included. */
  min?: number;
  max?: number;
  /** Cells' keys. */
  levels?: string[];
  missing?: boolean;
  rows?: number[];
  /** The name of a long list of rows, which stays in the kernel. */
  held?: string;
}

/** Columns, rows and outputs are all named by position. */
export interface Traits {
  row: number;
  /** In order of column. */
  edits: Edit[];
  target: number;
  scale: "auto" | "prediction";
  cohort: Filter[] | null;
  pinned: boolean;
  tab: string;
  _feature: number | null;
  _pins: Pin[];
}

export interface Info {
  columns: string[];
  rows: number;
  outputs: { label: string; name: string }[];
  kind: "probability" | "score" | "value";
  /** What each choice of `scale` means for this model: "log-odds", "log", "raw" or "prediction". */
  scales: Record<Traits["scale"], string>;
  /** Whether the two choices differ. */
  linked: boolean;
  truth: boolean;
  panels: string[];
}
