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

/** Columns, rows and outputs are all named by position. */
export interface Traits {
  row: number;
  /** In order of column. */
  edits: Edit[];
  target: number;
  scale: "auto" | "prediction";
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
