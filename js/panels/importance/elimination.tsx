import { useEffect, useMemo, useState } from "preact/hooks";
import { Chart } from "../../components/chart";
import { Button, Notice } from "../../components/controls";
import { count } from "../../components/format";
import { numberStops, Slider } from "../../components/slider";
import { useKept } from "../../explorer/kept";
import { useActions, useInfo, useShared } from "../../explorer/state";
import { useCall, useRequest } from "../../host/hooks";
import { useBusy } from "../../host/root";
import { type Drawn, useChoosing } from "./rankings";

interface Curve extends Drawn {
  /** For each column, the fewest columns among which it stays. */
  since: Float64Array;
  best: number;
  axis: string;
}

interface Run {
  running: boolean;
  /** Why this model cannot be refitted. */
  unable?: string;
  stopping?: boolean;
  error?: string;
  /** Whether it was started for the score, class and cohort on screen. */
  current?: boolean;
  drawn?: Curve;
}

const LOOK_EVERY = 400;
const MOST_NAMED = 60;

/** The refitting goes on in the kernel while other tabs are open, so this only looks in on it. */
export function Elimination({ params }: { params: object }) {
  const [turn, setTurn] = useState(0);
  const [chosen, choose] = useKept<number | undefined>("importance.count", undefined);
  const look = useRequest<Run>("importance.elimination", { ...params, turn });
  const { call, error } = useCall<Run>("importance.elimination");
  const again = () => setTurn((turn) => turn + 1);
  const run = look.value;
  useBusy(Boolean(run?.running));
  useEffect(() => {
    const timer = run?.running && !look.busy ? setTimeout(again, LOOK_EVERY) : undefined;
    return () => clearTimeout(timer);
  }, [run, look.busy]);
  if (!run) return <Notice error>{look.error}</Notice>;
  if (run.unable) return <Notice>{run.unable}</Notice>;

  function order(order: "start" | "stop") {
    if (order === "start") choose(undefined);
    call({ ...params, order }, again);
  }
  return (
    <>
      <div class="wg-column-facts">
        <Button onClick={() => order(run.running ? "stop" : "start")}>
          {run.running ? "Stop" : run.drawn ? "Start again" : "Start"}
        </Button>
        <span role="status" aria-label="Elimination">
          {progress(run)}
        </span>
      </div>
      <Notice error>{look.error ?? error ?? run.error}</Notice>
      {run.drawn && <Counts {...run.drawn} {...{ chosen, choose }} />}
    </>
  );
}

function progress({ running, stopping, current, drawn }: Run): string {
  const fewest = Number(drawn?.data.scores[0].count);
  if (running && stopping) return "Stopping after this fit…";
  if (running) return drawn ? `Refitting… down to ${count(fewest)} so far.` : "Refitting…";
  if (!drawn)
    return "It refits copies of the model on fewer and fewer columns, which can take minutes. The other tabs work meanwhile.";
  if (!current) return "This run was for another score, class or cohort.";
  return fewest > 1 ? `Stopped at ${count(fewest)} columns.` : "Finished.";
}

function Counts(props: Curve & { chosen?: number; choose: (count: number) => void }) {
  const { spec, data, notes, since, best, axis, choose } = props;
  const { columns } = useInfo();
  const { selectColumn } = useActions();
  const [feature, { signals, onClick }] = [useShared("_feature"), useChoosing()];
  const counts = data.scores.map((score) => Number(score.count));
  const at = counts.includes(props.chosen ?? -1) ? (props.chosen as number) : best;
  const k = counts.indexOf(at);
  // The bars read the marker's count, so they are drawn again with it.
  const marked = useMemo(() => ({ marker: [data.scores[k]], stays: [...data.stays] }), [data, k]);
  const stops = numberStops(counts);
  const move = ({ x }: { x: number | null }) => choose(x as number);
  const kept = [...columns.keys()]
    .filter((j) => since[j] <= at)
    .sort((a, b) => since[a] - since[b]);
  return (
    <>
      <div class="wg-elimination">
        <Chart
          label="Score against the number of columns"
          spec={spec}
          data={{ ...data, ...marked }}
          signals={signals}
          onClick={(datum) => ("mean" in datum ? choose(Number(datum.count)) : onClick(datum))}
        />
        <div>
          <p>
            <b class="wg-count">{`${count(at)} column${at > 1 ? "s" : ""}`}</b>
            {at === best && " scored best"}
          </p>
          <p data-score={data.scores[k].mean}>{`${axis} ${data.scores[k].text}`}</p>
          <div class="wg-control">
            <Slider
              label="Number of columns"
              stops={stops}
              value={stops[k]}
              original={stops[counts.indexOf(best)]}
              onInput={move}
              onCommit={move}
            />
          </div>
          <ul aria-label="Columns that stay">
            {kept.slice(0, MOST_NAMED).map((column) => (
              <li key={column}>
                <Button pressed={column === feature} onClick={() => selectColumn(column)}>
                  {columns[column]}
                </Button>
              </li>
            ))}
            {kept.length > MOST_NAMED && <li>{`and ${count(kept.length - MOST_NAMED)} others`}</li>}
          </ul>
        </div>
      </div>
      <p class="wg-notes">{notes.join(" ")}</p>
    </>
  );
}
