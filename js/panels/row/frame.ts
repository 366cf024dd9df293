// What holds still while a column is dragged: axes that reach every stop, and the order.

import type { Shap, Sweep } from "./answers";

export interface Frame {
  /** The ends of the force bar and of the waterfall, at their furthest. */
  extent: { x: number }[];
  /** The largest size of any one column's value. */
  largest: number;
  /** For each column, the size that sets its place in the order. */
  weights: number[];
}

const NEVER_FOLDED = 9;

/** The frame of one explanation, widened for the sweep of the column that is in hand. */
export function frameOf(shap: Shap, column?: number, sweep?: Sweep): Frame {
  const weights = Array.from(shap.values, Math.abs);
  let [low, high, largest] = [shap.base, shap.base, 0];
  const swept = [...(sweep?.answers.values() ?? [])].flatMap((answer) => answer.shap ?? []);
  for (const { values, output } of [shap, ...swept]) {
    let [left, right] = [output, output];
    for (const value of values) {
      if (value > 0) left -= value;
      else right -= value;
      largest = Math.max(largest, Math.abs(value));
    }
    [low, high] = [Math.min(low, left), Math.max(high, right)];
  }
  // The column in hand is never folded in with the others.
  const least = weights.toSorted((a, b) => b - a)[NEVER_FOLDED - 1];
  if (column !== undefined && weights[column] <= least) weights[column] = least * 1.001 + 1e-30;
  return { extent: [{ x: low }, { x: high }], largest, weights };
}

/** Column positions, strongest first. */
export const strongestFirst = (values: ArrayLike<number>) =>
  Array.from(values, (_, column) => column).sort(
    (a, b) => Math.abs(values[b]) - Math.abs(values[a]),
  );
