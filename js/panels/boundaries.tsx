import "./boundaries.css";
import { useRef, useState } from "preact/hooks";
import { Chart } from "../components/chart";
import { Notice } from "../components/controls";
import { ColumnChoice } from "../explorer/choices";
import { useKept } from "../explorer/kept";
import type { Panel } from "../explorer/panel";
import { useActions, useCohort, useScenario, useShared, withEdit } from "../explorer/state";
import { type Progress, useRequest, useStream } from "../host/hooks";
import type { Spec } from "../host/live-view";
import { useBusy } from "../host/root";
import type { Datum } from "../host/types";
import { type Drag, Held, type Voter, Weights } from "./boundaries/controls";

interface About {
  spec: Spec;
  order: number[];
  voters: Voter[];
  colours: string[];
}

type Sets = Record<string, Datum[]>;

interface Picture {
  data: Sets;
  notes: string[];
  fine: boolean;
}

// As whyglass/charts/regions.py draws classes beyond the last colour.
const SHAPES = ["●", "■", "▲", "◆"];

function Boundaries() {
  const { value, error } = useRequest<About>("boundaries.about", {});
  if (error) return <Notice error>{error}</Notice>;
  return value ? <Planes {...value} /> : <div class="wg-skeleton" style={{ height: "420px" }} />;
}

function Planes({ spec, order, voters, colours }: About) {
  const { selectColumn, selectRow } = useActions();
  const [scenario, cohort] = [useScenario(), useCohort()];
  const across = useShared("_feature") ?? order[0];
  const [chosen, setUp] = useKept("boundaries.up", order[1]);
  const up = [chosen, ...order].find((column) => column !== across) as number;
  const [weights, setWeights] = useKept<number[] | null>("boundaries.weights", null);
  const [drag, setDrag] = useState<Drag>();
  const [weighing, setWeighing] = useState(false);
  const edits = drag ? withEdit(scenario.edits, drag.column, drag.cell) : scenario.edits;
  const { picture, error } = usePicture(
    { ...scenario, edits, cohort, across, up, weights, dragged: Boolean(drag) },
    Boolean(drag) || weighing,
  );
  const sets = picture?.sets ?? [];

  function choose(newAcross: number, newUp: number) {
    const swapped = newAcross === newUp;
    setUp(swapped ? across : newUp);
    selectColumn(swapped ? up : newAcross);
  }
  const others = order.filter((column) => column !== across && column !== up);
  return (
    <div class="wg-boundaries">
      <div class="wg-caption">
        <span class="wg-question">
          {`Which class does ${sets.length > 1 ? "each" : "the"} model pick?`}
        </span>
        <span class="wg-field">
          Across
          <ColumnChoice label="Across" value={across} onChange={(j) => choose(j, up)} />
        </span>
        <span class="wg-field">
          Up
          <ColumnChoice label="Up" value={up} onChange={(j) => choose(across, j)} />
        </span>
      </div>
      <div class="wg-plane-bench">
        <div class="wg-planes" data-count={sets.length} data-fine={picture?.fine}>
          {!picture && !error && <div class="wg-skeleton" />}
          {sets.map((data, k) => (
            <Chart
              key={k}
              label={`Regions of ${data.panels[0].title}`}
              {...{ spec, data }}
              height={sets.length > 2 ? 180 : sets.length > 1 ? 300 : 420}
              still={Boolean(drag) || weighing}
              dimmed={Boolean(error)}
              onClick={({ row }) => typeof row === "number" && selectRow(row)}
            />
          ))}
        </div>
        <div class="wg-plane-side">
          <ul class="wg-plane-key" aria-label="Classes">
            {picture?.data.key.map((entry) => {
              const k = entry.class as number;
              return (
                <li key={k}>
                  <span aria-hidden="true" style={{ color: colours[k % colours.length] }}>
                    {SHAPES[Math.floor(k / colours.length) % SHAPES.length]}
                  </span>
                  {String(entry.label)}
                </li>
              );
            })}
          </ul>
          {voters.length > 0 && (
            <Weights
              {...{ voters, weights }}
              onChange={(weights, held) => {
                setWeights(weights);
                setWeighing(held);
              }}
            />
          )}
          {others.length > 0 && <Held columns={others} edits={edits} onDrag={setDrag} />}
          <Notice error>{error}</Notice>
        </div>
      </div>
      <p class="wg-notes">
        {picture && [...picture.notes, "Click a point to select its row."].join(" ")}
      </p>
    </div>
  );
}

/**
 * The latest picture. A new request would cancel the one in flight, and under a moving hand none
 * would ever finish; so while `moving`, the newest waits for the one before it.
 */
function usePicture(wanted: object, moving: boolean) {
  const flight = useRef<{ params: object; moving: boolean; progress: Progress }>(null);
  const picture = useRef<Picture & { sets: Sets[] }>(undefined);
  const last = flight.current;
  const params = moving && last?.moving && last.progress.busy ? last.params : wanted;
  const progress = useStream<Picture>("boundaries.draw", params, (part) => {
    picture.current = { ...part, sets: byModel(part.data, picture.current?.sets) };
  });
  if (progress !== last?.progress) flight.current = { params, moving, progress };
  useBusy(progress.busy);
  return { picture: picture.current, error: progress.error };
}

/** Data sets for each model. Those that did not change stay the same arrays, and are not redrawn. */
function byModel({ regions, panels, ...shared }: Sets, last: Sets[] = []): Sets[] {
  const steady = (next: Sets, old?: Sets) =>
    Object.fromEntries(
      Object.entries(next).map(([name, records]) => {
        const same = old && JSON.stringify(old[name]) === JSON.stringify(records);
        return [name, same ? old[name] : records];
      }),
    );
  const common = steady(shared, last[0]);
  return panels.map((own, k) => ({
    ...common,
    ...steady({ panels: [own], regions: regions.filter(({ panel }) => panel === k) }, last[k]),
  }));
}

export default {
  title: "Boundaries",
  order: 60,
  View: Boundaries,
  suits: (info) => info.columns.length > 1 && (info.kind !== "value" || "classifier" in info),
} satisfies Panel;
