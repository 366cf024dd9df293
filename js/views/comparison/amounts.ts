import type { Size } from "../../panels/row/columns";
import { type Span, sum } from "../../panels/row/frame";
import type { Side } from "./models";

/** Each model's SHAP value for these columns together, all on one scale. */
export function sizesOf(sides: Side[], columns: number[]): Size[] {
  const ends = sides.flatMap(({ frame }) => frame?.span ?? [0]);
  const span: Span = [Math.min(...ends), Math.max(...ends)];
  return sides.map(({ explained, current }) => ({
    span,
    largest: Math.max(-span[0], span[1]),
    dimmed: !current,
    value: explained && sum(columns.map((column) => explained.shap.values[column])),
    stderr: columns.length === 1 ? explained?.shap.stderr?.[columns[0]] : undefined,
  }));
}
