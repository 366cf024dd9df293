// What a filter or a histogram is about: a column, or the truth, prediction or error.

import type { Filter, Info } from "../../explorer/contract";

export type Subject = Pick<Filter, "on" | "column" | "target">;

export const subjectOf = ({ on, column, target }: Filter): Subject => ({ on, column, target });

export const ofColumn = (column: number): Subject => ({ on: "column", column });

/** A filter that names no output is on the only one that it could be on. */
export const same = (a: Subject, b: Subject) =>
  a.on === b.on && a.column === b.column && (a.target ?? b.target) === (b.target ?? a.target);

/** The subjects that are not columns. The first three at most have histograms. */
export function ofModel({ kind, truth }: Info, target: number): Subject[] {
  const [numeric, prediction] = [kind === "value", { on: "prediction", target } as const];
  if (!truth) return numeric ? [prediction] : [prediction, { on: "class" }];
  if (!numeric) return [prediction, { on: "truth" }, { on: "error" }, { on: "class" }];
  return (["prediction", "truth", "error", "absolute_error"] as const).map((on) => ({
    on,
    target,
  }));
}

export function nameOf({ on, column, target }: Subject, { columns, outputs, kind }: Info): string {
  if (on === "column") return columns[column as number];
  if (on === "prediction") return outputs[target ?? 0].name;
  const name = {
    truth: "truth",
    class: "predicted class",
    error: kind === "value" ? "error" : "right or wrong",
    absolute_error: "absolute error",
    rows: "chosen rows",
  }[on ?? "rows"];
  return target !== undefined && outputs.length > 1 ? `${name}, ${outputs[target].label}` : name;
}

/** The cohort with its filters on a subject replaced by one, or by none. */
export function replaced(cohort: Filter[] | null, subject: Subject, test?: Filter): Filter[] {
  const others = (cohort ?? []).filter((filter) => !same(filter, subject));
  return test ? [...others, { ...subject, ...test }] : others;
}
