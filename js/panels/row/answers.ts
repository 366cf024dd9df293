// What the kernel has said about scenarios, so that a drag can look it up rather than ask.

import type { Scenario } from "../../explorer/state";

export interface Shap {
  values: Float32Array;
  stderr?: Float32Array;
  base: number;
  output: number;
  method: string;
}

export interface Answer {
  prediction?: number;
  shap?: Shap;
  error?: string;
  /** Over the plotted column's grid: this row's curve, and the background's average. */
  own?: Float64Array;
  held?: Float64Array;
}

/** A message of whyglass/widgets/work/sweeps.py. Its arrays hold one run for each key. */
export interface Part {
  column: number;
  keys: string[];
  prediction?: Float64Array;
  values?: Float32Array;
  stderr?: Float32Array | null;
  output: Float64Array;
  base: number;
  method: string;
  own?: Float64Array;
  held?: Float64Array;
  error?: string;
  words?: string;
  predicted?: boolean;
  whole?: boolean;
}

/** Answers by the key of one column's value, with every other column fixed. */
export class Sweep {
  readonly answers = new Map<string, Answer>();
  /** Whether every stop has its prediction. */
  predicted = false;
  /** Whether the kernel has sent all that it sends unasked: for a fast model, SHAP values too. */
  whole = false;
  version = 0;
  /** The position of the class that the model picks, by key. */
  picked?: Map<string, number>;
  /** For a scenario alone, its explanation in sentences. */
  words?: string;

  add(part: Part) {
    const { keys, prediction, values, stderr, output, base, method, own, held, error } = part;
    keys.forEach((key, k) => {
      const run = <T extends Float32Array | Float64Array>(all?: T | null) => {
        const size = (all?.length ?? 0) / keys.length;
        return all?.subarray(k * size, (k + 1) * size) as T | undefined;
      };
      const known = this.answers.get(key);
      const shap = values && {
        ...{ values: run(values) as Float32Array, stderr: run(stderr) },
        ...{ output: output[k], base, method },
      };
      this.answers.set(key, {
        prediction: prediction?.[k] ?? known?.prediction,
        shap: shap ?? known?.shap,
        own: run(own),
        held: run(held),
        error,
      });
    });
    this.words ??= part.words;
    this.whole ||= Boolean(part.whole);
    this.predicted ||= this.whole || Boolean(part.predicted);
    this.version++;
  }
}

/** The column of a sweep that holds one scenario alone, under the empty key. */
export const POINT = -1;
const MOST_SWEEPS = 128;

export function scenarioKey({ row, target, scale, edits }: Scenario, free = POINT): string {
  const fixed = edits
    .filter(({ column }) => column !== free)
    .map((edit) => [edit.column, edit.key]);
  return JSON.stringify([row, target, scale, free, fixed]);
}

export class Answers {
  /** From the longest unused to the latest. */
  private sweeps = new Map<string, Sweep>();

  /** The sweep of a column, or with `plotted`, that of its curves over another column. */
  sweep(scenario: Scenario, column: number, plotted?: number): Sweep {
    const key = scenarioKey(scenario, column) + (plotted ?? "");
    const sweep = this.sweeps.get(key) ?? new Sweep();
    this.sweeps.delete(key);
    this.sweeps.set(key, sweep);
    if (this.sweeps.size > MOST_SWEEPS) this.sweeps.delete(this.sweeps.keys().next().value ?? "");
    return sweep;
  }

  /** Like `sweep`, but it makes no room for one that is not there. */
  peek(scenario: Scenario, column: number): Sweep | undefined {
    return this.sweeps.has(scenarioKey(scenario, column))
      ? this.sweep(scenario, column)
      : undefined;
  }

  /** The fullest answer. `also` names a stop to try besides those of the edits. */
  find(scenario: Scenario, also?: { column: number; key: string }): Answer | undefined {
    const stops = [{ column: POINT, key: "" }, ...(also ? [also] : []), ...scenario.edits];
    const found = stops.map(({ column, key }) => this.peek(scenario, column)?.answers.get(key));
    return found.find((one) => one?.shap) ?? found.find((one) => one?.error) ?? found.find(Boolean);
  }
}
