import type { ComponentType } from "preact";
import type { Info } from "./contract";

/** The default export of a module in js/panels. */
export interface Panel {
  title: string;
  /** Tabs run from low to high. */
  order: number;
  View: ComponentType;
  /** Whether the panel has anything to say about this model; by default it has. */
  suits?: (info: Info) => boolean;
}
