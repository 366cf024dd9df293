// What the charts of the Effects panel have in common.

import type { ComponentChildren } from "preact";
import { Notice } from "../../components/controls";
import { count } from "../../components/format";
import { useCohort, useShared } from "../../explorer/state";
import { useRequest } from "../../host/hooks";
import type { Spec } from "../../host/live-view";
import type { Datum } from "../../host/types";

/** A chart of `rows` of the cohort's `total`. An empty cohort gives the total alone. */
export interface Drawn {
  spec: Spec;
  data: Record<string, Datum[]>;
  rows: number;
  total: number;
}

export type Levels = { drawn: number; total: number } | null;

export const NONE: Datum[] = [];

/** A request of the panel, for the Explorer's target and cohort. */
export function useDrawn<T extends Drawn>(name: string, params: object) {
  const [target, cohort] = [useShared("target"), useCohort()];
  return useRequest<T>(`effects.${name}`, { ...params, target, cohort });
}

export function portion(shown: number, total: number, what: string): string {
  if (shown < total) return `${count(shown)} of ${count(total)} ${what}s`;
  return `${count(total)} ${what}${total === 1 ? "" : "s"}`;
}

export const LevelsNote = ({ levels }: { levels: Levels }) =>
  levels && levels.drawn < levels.total ? (
    <span>{portion(levels.drawn, levels.total, "level")}</span>
  ) : null;

interface FigureProps<T> {
  title: string;
  tools?: ComponentChildren;
  answer: { value?: T; error?: string };
  children: (value: T) => ComponentChildren;
}

/** A titled chart, or what stands in its place. */
export function Figure<T extends Drawn>({ title, tools, answer, children }: FigureProps<T>) {
  const { value, error } = answer;
  return (
    <section class="wg-effects-figure" aria-label={title}>
      <div class="wg-caption">
        <b>{title}</b>
        {tools && <span class="wg-field">{tools}</span>}
      </div>
      {error ? (
        <Notice error>{error}</Notice>
      ) : !value ? (
        <div class="wg-skeleton" />
      ) : value.total ? (
        children(value)
      ) : (
        <Notice>The cohort has no rows.</Notice>
      )}
    </section>
  );
}
