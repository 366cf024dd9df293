import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import type { Ranges } from "../../components/brush";
import { Chart } from "../../components/chart";
import { Notice, Select } from "../../components/controls";
import { count, number } from "../../components/format";
import { useActions, useInfo, useScenario, useShared } from "../../explorer/state";
import { type Answer, useRequest } from "../../host/hooks";
import type { Spec } from "../../host/live-view";
import type { Datum } from "../../host/types";

export interface Drawn {
  spec: Spec;
  data: Record<string, Datum[]>;
  notes: string[];
}

interface Ranked extends Drawn {
  /** Of every column, drawn or not. NaN is still to come. */
  measures: Record<string, Float64Array>;
  /** In place of all the rest, where there is nothing to draw. */
  notice?: string;
}

const LANE_HEIGHT = 29;

/** What makes a chart's lines select their column, and mark the selected one. */
export function useChoosing() {
  return { signals: { chosen: useShared("_feature") ?? -1 }, onClick: useActions().selectMarked };
}

export function Ranking(props: { name: string; label: string; params: object; hint?: string }) {
  const answer = useRequest<Ranked>(`importance.${props.name}`, props.params);
  const choosing = useChoosing();
  const { value, stale } = answer;
  if (answer.error || !value?.spec) return <Waiting {...answer} />;
  return (
    <>
      <Scrolling measure={props.name}>
        <Chart
          label={props.label}
          spec={value.spec}
          data={value.data}
          dimmed={stale}
          {...choosing}
        />
      </Scrolling>
      <Footer {...value} stale={stale} hint={props.hint} />
    </>
  );
}

export function Swarm({ params }: { params: object }) {
  const answer = useRequest<Ranked>("importance.swarm", params);
  const { value, stale } = answer;
  const scenario = useScenario();
  const own = useRequest<Float64Array>("importance.own", value ? scenario : null);
  const { selectRow, setCohort } = useActions();
  const { signals, onClick } = useChoosing();
  const lanes = value?.data?.lanes;
  const marked = useMemo(() => {
    const values = own.error ? undefined : own.value;
    if (!lanes || !values) return [];
    return lanes.map(({ column, y }) => ({ y, value: values[column as number] }));
  }, [lanes, own.value, own.error]);
  if (answer.error || !value?.spec) return <Waiting {...answer} />;

  function brushed({ x, y }: Ranges) {
    const within = (at: unknown, [low, high]: number[]) => Number(at) >= low && Number(at) <= high;
    const points = value?.data.points.filter((dot) => within(dot.value, x) && within(dot.y, y));
    const rows = [...new Set(points?.map(({ row }) => row as number))].sort((a, b) => a - b);
    if (rows.length) setCohort([{ rows }]);
  }

  return (
    <>
      <Scrolling measure="swarm">
        <Chart
          label="Beeswarm of SHAP values"
          spec={value.spec}
          data={{ ...value.data, own: marked }}
          signals={signals}
          height={
            Math.min(64, (LANE_HEIGHT * 14) / value.data.lanes.length) * value.data.lanes.length
          }
          dimmed={stale}
          onClick={(datum) =>
            typeof datum.row === "number" ? selectRow(datum.row) : onClick(datum)
          }
          onBrush={brushed}
        />
      </Scrolling>
      <Footer
        {...value}
        stale={stale}
        hint="Upright lines are the selected row. Click a point to select its row; drag across some for a cohort."
      />
    </>
  );
}

/** On a narrow screen a chart keeps its width and scrolls, by keyboard too. */
function Scrolling({ measure, children }: { measure: string; children: ComponentChildren }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: arrow keys scroll only what has the focus
    <div class="wg-scroll wg-ranking" data-measure={measure} tabIndex={0}>
      {children}
    </div>
  );
}

function Waiting({ value, error }: Answer<Ranked>) {
  if (error) return <Notice error>{error}</Notice>;
  return value?.notice ? <Notice>{value.notice}</Notice> : <div class="wg-skeleton" />;
}

/** The selected column's numbers, also where the chart has no room for it, and the small print. */
function Footer({ measures, notes, hint, stale }: Ranked & { hint?: string; stale: boolean }) {
  const { columns } = useInfo();
  const { selectColumn } = useActions();
  const feature = useShared("_feature");
  const options = columns.map((name, k): [number | null, string] => [k, name]);
  const facts = Object.entries(measures).map(([measure, values]) => {
    const own = values[feature ?? -1];
    if (!Number.isFinite(own)) return null;
    const rank = values.filter((other) => other > own).length + 1;
    return (
      <span key={measure} data-fact={measure} data-value={own} data-dimmed={stale}>
        {measure} <b>{measure === "frequency" ? count(own) : number(own)}</b>
        {values.some(Number.isNaN) ? "" : ` (#${count(rank)})`}
      </span>
    );
  });
  return (
    <>
      <div class="wg-column-facts">
        <Select<number | null>
          label="Selected column"
          value={feature}
          options={feature === null ? [[null, "Select a column"], ...options] : options}
          onChange={(column) => column !== null && selectColumn(column)}
        />
        {facts}
      </div>
      <p class="wg-notes">{[...notes, hint].join(" ")}</p>
    </>
  );
}
