// What whyglass/widgets/saving/contents.py puts in a page.

import type { Cell } from "../components/slider";
import type { Control } from "../explorer/column-control";
import type { Info, Pin, Traits } from "../explorer/contract";
import type { Spec } from "../host/live-view";
import type { Datum } from "../host/types";
import { decode } from "../host/wire";
import type { Part } from "../panels/row/answers";

/** A row of the table, of which a page itself reads only these fields. */
interface Line {
  position: number;
  name: string;
  prediction: number;
  truth: string | null;
}

export interface Drawn {
  spec: Spec;
  data: Record<string, Datum[]>;
  rows: number;
}

export interface SavedColumn {
  control: Control;
  /** By output. */
  plots: (Drawn & { axis: string; grid: Cell[]; levels: number | null; error?: string })[];
  /** By output, then by case. */
  sweeps: { parts: Part[] }[][];
}

export interface Contents {
  traits: Traits & { _info: Info };
  /** What the live view has and the page has not. */
  left: { outputs: number; scale: boolean; panels: string[] };
  /** The fewest rows that an aggregate speaks of. */
  crowd: number;
  /** Each saved row as it is, then the scenarios with edits. */
  cases: Pin[];
  /** By saved row, then by column. */
  cells: Cell[][];
  outputs: {
    average: number;
    lines: Line[];
    /** By case. */
    points: Part[];
    importance: Drawn & { exact: boolean };
  }[];
  /** Of "force", "waterfall", and the plots by their `axis`. */
  specs: Record<string, Spec>;
  /** Those that can be dragged. */
  columns: SavedColumn[];
}

/** Reads back what `pack` in whyglass/widgets/saving/page.py writes, from base 64. */
export async function unpack(text: string): Promise<Contents> {
  const binary = atob(text);
  const packed = new Uint8Array(binary.length).map((_, k) => binary.charCodeAt(k));
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  const bytes = await new Response(stream).arrayBuffer();
  let end = 4 + new DataView(bytes).getUint32(0, true);
  const [value, sizes] = JSON.parse(new TextDecoder().decode(bytes.slice(4, end)));
  const buffers = (sizes as number[]).map((size) => {
    end += size;
    return new DataView(bytes, end - size, size);
  });
  const contents = decode(value, buffers) as Contents;
  for (const { plots } of contents.columns) {
    for (const plot of plots) plot.spec = contents.specs[plot.axis];
  }
  return contents;
}
