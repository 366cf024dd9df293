import "./data.css";
import type { ComponentChildren } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { Chart } from "../components/chart";
import { Button, Notice, Select } from "../components/controls";
import { useKept } from "../explorer/kept";
import type { Panel } from "../explorer/panel";
import { useActions, useCohort, useInfo, useShared } from "../explorer/state";
import { type Answer, useRequest } from "../host/hooks";
import type { Spec } from "../host/live-view";
import type { Datum } from "../host/types";
import { type Columns, Pair } from "./data/pair";

/** Without a specification, the measure could take too few columns. */
interface Ranking {
  spec: Spec | null;
  data: Record<string, Datum[]>;
  question: string;
  notes: string[];
  measured: number;
}

const COLUMN_MEASURES = [
  ["shapiro", "Shapiro-Wilk"],
  ["variance", "Variance"],
  ["mutual_information", "Mutual information"],
] as const;
const PAIR_MEASURES = [
  ["pearson", "Pearson"],
  ["spearman", "Spearman"],
  ["kendall", "Kendall"],
  ["covariance", "Covariance"],
] as const;
const [FEW, MANY] = [10, 20];

function Data() {
  const { columns } = useInfo();
  const [cohort, target, { selectColumn }] = [useCohort(), useShared("target"), useActions()];
  const [alone, setAlone] = useKept("data.alone", "shapiro");
  const [together, setTogether] = useKept("data.together", "pearson");
  const [most, setMost] = useKept("data.most", FEW);
  const [opened, setPair] = useKept<Columns | undefined>("data.pair", undefined);
  const pairs = useRequest<Ranking>("data.pairs", { measure: together, most, target, cohort });
  const bars = useRequest<Ranking>("data.columns", { measure: alone, most, target, cohort });

  const cells = pairs.value?.data.cells ?? [];
  const pair = opened ?? strongest(cells) ?? (pairs.busy ? undefined : [0, columns.length - 1]);
  // The strongest pair stays open, though a brush on it makes another the strongest.
  useLayoutEffect(() => {
    if (!opened && !pairs.busy) setPair(pair);
  }, [pairs.busy]);

  function open({ a, b, column }: Datum) {
    if (typeof a === "number" && typeof b === "number") return setPair([a, b]);
    if (typeof column !== "number") return;
    selectColumn(column);
    const best = strongest(cells.filter((cell) => cell.a === column || cell.b === column));
    setPair([column, (best ?? pair)?.find((other) => other !== column) ?? column]);
  }

  return (
    <div class="wg-data">
      <Measured label="Score of each column" answer={bars} onClick={open}>
        <Select
          label="Rank1D measure"
          value={alone}
          options={COLUMN_MEASURES}
          onChange={setAlone}
        />
      </Measured>
      <Measured label="Score of each pair" answer={pairs} onClick={open}>
        {[pairs, bars].some(({ value }) => value && value.measured > FEW) && (
          <Button onClick={() => setMost(most > FEW ? FEW : MANY)}>
            {most > FEW ? "Fewer" : "More"}
          </Button>
        )}
        <Select
          label="Rank2D measure"
          value={together}
          options={PAIR_MEASURES}
          onChange={setTogether}
        />
      </Measured>
      {pair && columns.length > 1 && <Pair columns={pair} onChange={setPair} />}
    </div>
  );
}

function strongest(cells: Datum[]): Columns | undefined {
  const [cell] = [...cells].sort((p, q) => Math.abs(Number(q.value)) - Math.abs(Number(p.value)));
  return cell && [Number(cell.a), Number(cell.b)];
}

function Measured(props: {
  label: string;
  answer: Answer<Ranking>;
  onClick: (datum: Datum) => void;
  children: ComponentChildren;
}) {
  const { value, stale, error } = props.answer;
  const chosen = useShared("_feature") ?? -1;
  return (
    <section>
      <div class="wg-caption">
        <span class="wg-question">{!error && value ? value.question : props.label}</span>
        <span class="wg-field">{props.children}</span>
      </div>
      {error ? (
        <Notice>{error}</Notice>
      ) : value ? (
        <>
          {value.spec && (
            <Chart
              label={props.label}
              spec={value.spec}
              data={value.data}
              signals={{ chosen }}
              dimmed={stale}
              onClick={props.onClick}
            />
          )}
          <p class="wg-notes">{value.notes.join(" ")}</p>
        </>
      ) : (
        <div class="wg-skeleton" />
      )}
    </section>
  );
}

export default { title: "Data", order: 50, View: Data } satisfies Panel;
