// What holds still while a column is dragged: axes that reach every stop, and the order.

import type { Shap, Sweep } from "./answers";

export type Span = readonly [number, number];

export interface Frame {
  /** The ends of the force bar and of the waterfall, at their furthest. */
  extent: { x: number }[];
  /** The largest size of any one column's value. */
  largest: number;
  /** The lowest and the highest of those values, and of zero. */
  span: Span;
  /** For each column, the size that sets its place in the order. */
  weights: number[];
}

/** How many columns the force bar and the waterfall show before they fold the rest into one. */
const APART = { force: 13, waterfall: 9 };

/** The frame of one explanation, widened for the sweep of the column that is in hand. */
export function frameOf(shap: Shap, column?: number, sweep?: Sweep): Frame {
  const weights = Array.from(shap.values, Math.abs);
  // The column in hand is never folded in with the others.
  const least = weights.toSorted((a, b) => b - a)[APART.waterfall - 1];
  if (column !== undefined && weights[column] <= least) weights[column] = least * 1.001 + 1e-30;

  const apart = strongestFirst(weights).slice(0, APART.force);
  const swept = [...(sweep?.answers.values() ?? [])].flatMap((answer) => answer.shap ?? []);
  let [low, high, lowest, highest] = [shap.base, shap.base, 0, 0];
  for (const { values, stderr, base, output } of [shap, ...swept]) {
    const steps = apart.map((column) => values[column]);
    const rest = output - base - sum(steps);
    low = Math.min(low, base + sum([...steps, rest].filter((step) => step < 0)));
    high = Math.max(high, base + sum([...steps, rest].filter((step) => step > 0)));
    for (let k = 0; k < values.length; k++) {
      lowest = Math.min(lowest, values[k] - (stderr?.[k] ?? 0));
      highest = Math.max(highest, values[k] + (stderr?.[k] ?? 0));
    }
  }
  const largest = Math.max(-lowest, highest);
  return { extent: [{ x: low }, { x: high }], largest, span: [lowest, highest], weights };
}

export const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

/** Column positions, strongest first. */
export const strongestFirst = (values: ArrayLike<number>) =>
  Array.from(values, (_, column) => column).sort(
    (a, b) => Math.abs(values[b]) - Math.abs(values[a]),
  );
