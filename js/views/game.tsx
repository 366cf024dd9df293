import { useMemo, useState } from "preact/hooks";
import { Chart } from "../components/chart";
import { Button, Notice, Segmented, Select } from "../components/controls";
import { count } from "../components/format";
import { useLast, useRequest, useTrait } from "../host/hooks";
import type { Spec } from "../host/live-view";
import { useSurroundings } from "../host/root";
import { Axioms } from "./lessons/axioms";
import { Signed, Stepper } from "./lessons/parts";
import { Payoffs } from "./lessons/payoffs";
import { gain, named, type Solved } from "./lessons/solved";

interface Info {
  players: string[];
  orders: number;
  versions: { name: string; payoffs: number[]; note: string }[];
}

export default function Game() {
  const { host } = useSurroundings();
  const { players, orders, versions } = useTrait<Info>("_info");
  const payoffs = useTrait<number[]>("payoffs");
  const [order, setOrder] = useState(0);
  const [player, setPlayer] = useState(0);
  const { value: solved, error } = useRequest<Solved>("solve", { payoffs, order, player });
  const unedited = versions.find((version) => version.payoffs.join() === payoffs.join());
  const version = useLast(unedited) ?? versions[0];
  const setPayoffs = (payoffs: number[]) => host.set({ payoffs });

  return (
    <div class="wg-panel wg-lesson">
      <div class="wg-caption">
        <b>What is each player's fair share?</b>
        <span class="wg-field">
          {versions.length > 1 && (
            <Segmented
              label="Version"
              value={unedited}
              options={versions.map((each) => [each, each.name] as const)}
              onChange={(chosen) => chosen && setPayoffs(chosen.payoffs)}
            />
          )}
          <Button disabled={!!unedited} onClick={() => setPayoffs(version.payoffs)}>
            Reset
          </Button>
        </span>
      </div>
      <Notice>{version.note && `${unedited ? "" : "Before your edits: "}${version.note}`}</Notice>
      <Notice error>{error}</Notice>
      {solved ? (
        <>
          <div class="wg-halves">
            <section>
              <div class="wg-caption">1. What does each coalition earn? Edit any payoff.</div>
              <Payoffs {...{ players, payoffs }} path={solved.current.path} onChange={setPayoffs} />
            </section>
            <section>
              <div class="wg-caption">
                2. What does each add on arriving? Order {count(order + 1)} of {count(orders)}.
                <Stepper noun="order" at={order} length={orders} pace={1200} onChange={setOrder} />
              </div>
              <Arrivals {...{ solved, players }} />
            </section>
          </div>
          <div class="wg-halves wg-sums">
            <section>
              <div class="wg-caption">3. Average over the orders: the Shapley values.</div>
              <Orders {...{ solved, players, orders }} onChoose={setOrder} />
            </section>
            <section>
              <div class="wg-caption">
                4. Or weigh by the share of orders.
                <Select
                  label="Player"
                  value={player}
                  options={players.map((name, k) => [k, name] as const)}
                  onChange={setPlayer}
                />
              </div>
              <Weights {...{ solved, players, orders }} />
            </section>
          </div>
          <Axioms {...{ solved, players }} />
        </>
      ) : (
        <div class="wg-skeleton" />
      )}
    </div>
  );
}

interface Props {
  solved: Solved;
  players: string[];
  orders: number;
}

/** One order as a waterfall, over the data sets of whyglass/charts/contributions.py. */
function Arrivals({ solved, players }: Omit<Props, "orders">) {
  const { value: spec, error } = useRequest<Spec>("waterfall", {});
  const data = useMemo(() => {
    const { current, ends, reach } = solved;
    return {
      contributions: current.order.map((column, place) => ({
        column,
        label: players[column],
        value: current.gains[column],
        stderr: 0,
        weight: -place,
      })),
      summary: [{ base: ends[0], output: ends[1], prediction: ends[1], was: null }],
      extent: reach.map((x) => ({ x })),
    };
  }, [solved]);
  if (error) return <Notice error>{error}</Notice>;
  if (!spec) return <div class="wg-skeleton" />;
  return <Chart label="What each player adds, in this order" renderer="svg" {...{ spec, data }} />;
}

function Orders({ solved, players, orders, onChoose }: Props & { onChoose: (n: number) => void }) {
  const cells = (values: number[]) =>
    values.map((value, k) => (
      <td key={k}>
        <Signed value={value} text={gain(value)} />
      </td>
    ));
  return (
    <div class="wg-scroll">
      <table class="wg-sheet" aria-label="Orders">
        <thead>
          <tr>
            {["order", ...players].map((name, k) => (
              <th key={k}>{name}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {solved.orders.map(({ number, order, gains }) => {
            const text = order.map((k) => players[k]).join(" → ");
            return (
              <tr key={number} data-current={number === solved.current.number}>
                <td>
                  <button type="button" title={text} onClick={() => onChoose(number)}>
                    {text}
                  </button>
                </td>
                {cells(gains)}
              </tr>
            );
          })}
        </tbody>
        <tfoot>
          <tr>
            <td>average of all {count(orders)}</td>
            {cells(solved.values)}
          </tr>
        </tfoot>
      </table>
    </div>
  );
}

function Weights({ solved, players, orders }: Props) {
  const { joins, player, values, current } = solved;
  const joined = current.path[current.order.indexOf(player)];
  const unlisted = 2 ** (players.length - 1) - joins.length;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
    <div class="wg-scroll wg-tall" tabIndex={0}>
      <table class="wg-sheet" aria-label="Weights">
        <thead>
          <tr>
            <th>{players[player]} joins</th>
            <th>adds</th>
            <th>weight</th>
            <th>product</th>
          </tr>
        </thead>
        <tbody>
          {joins.map((join) => (
            <tr key={join.coalition} data-current={join.coalition === joined}>
              <td>{named(players, join.coalition)}</td>
              <td>
                <Signed value={join.gain} text={gain(join.gain)} />
              </td>
              <td>
                {count(join.orders)}/{count(orders)}
              </td>
              <td>{gain((join.gain * join.orders) / orders)}</td>
            </tr>
          ))}
        </tbody>
        <tfoot>
          <tr>
            <td colSpan={3}>sum{unlisted > 0 && `, with ${count(unlisted)} more`}</td>
            <td>
              <Signed value={values[player]} text={gain(values[player])} />
            </td>
          </tr>
        </tfoot>
      </table>
    </div>
  );
}
