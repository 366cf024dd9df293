import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { Chart } from "../components/chart";
import { Button, Notice, Select } from "../components/controls";
import { count, number, reading } from "../components/format";
import { useRequest, useTrait } from "../host/hooks";
import type { Spec } from "../host/live-view";
import { useBusy } from "../host/root";
import type { Datum } from "../host/types";
import { Signed } from "./lessons/parts";

const DURATION = 900;

interface Info {
  columns: string[];
  column: number;
  score: string;
  output: string;
  kind: string;
  repeats: number;
  rows: number;
}

interface Shuffled {
  spec: Spec;
  points: { truth: number; before: number; after: number }[];
  bands: Datum[];
  listed: Record<"row" | "source" | "was" | "now" | "truth", string>[];
  column: number;
  baseline: number;
  drops: number[];
}

export default function Shuffle() {
  const info = useTrait<Info>("_info");
  const [asked, ask] = useState({ column: info.column, turn: 0 });
  const { value, error, stale } = useRequest<Shuffled>("shuffled", asked);
  return (
    <div class="wg-panel wg-lesson">
      <div class="wg-caption">
        <b>How much worse does the model do when a column is shuffled?</b>
        <span class="wg-field">
          <Select
            label="Column"
            value={asked.column}
            options={info.columns.map((name, k) => [k, name] as const)}
            onChange={(column) => ask({ column, turn: 0 })}
          />
          <Button
            disabled={asked.turn === info.repeats}
            onClick={() => ask({ ...asked, turn: asked.turn + 1 })}
          >
            {asked.turn ? "Shuffle again" : "Shuffle"}
          </Button>
          <Button disabled={asked.turn === 0} onClick={() => ask({ ...asked, turn: 0 })}>
            Reset
          </Button>
        </span>
      </div>
      <Notice error>{error}</Notice>
      {value ? (
        <div data-dimmed={stale}>
          <Scores info={info} shuffled={value} />
          <div class="wg-halves">
            <Rows info={info} shuffled={value} />
            <Points info={info} shuffled={value} />
          </div>
        </div>
      ) : (
        <div class="wg-skeleton" />
      )}
    </div>
  );
}

interface Props {
  info: Info;
  shuffled: Shuffled;
}

function Scores({ info, shuffled: { baseline, drops } }: Props) {
  const score = baseline - (drops.at(-1) ?? 0);
  const mean = drops.reduce((a, b) => a + b, 0) / drops.length;
  return (
    <div class="wg-scores">
      <p role="status" aria-label="Score" data-value={score}>
        {info.score} <big>{number(baseline)}</big>
        {drops.length > 0 && <big> → {number(score)}</big>}{" "}
        <span class="wg-quiet">on {count(info.rows)} rows</span>
      </p>
      <p class="wg-quiet">
        {drops.length ? (
          <>
            Drops so far: {drops.map(number).join(", ")}. Their mean, <b>{number(mean)}</b>, is the
            permutation importance.
          </>
        ) : (
          "Nothing is shuffled yet. Guess how far the score will fall, then press Shuffle."
        )}
      </p>
    </div>
  );
}

function Rows({ info, shuffled: { listed, points, column, drops } }: Props) {
  const moved = drops.length > 0;
  return (
    <section>
      <div class="wg-caption">Each row gets another row's value; the rest stays.</div>
      <div class="wg-scroll">
        <table class="wg-sheet" aria-label="Rows">
          <thead>
            <tr>
              {["row", info.columns[column], "from row", info.output, "truth"].map((name, k) => (
                <th key={k}>{name}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {listed.map(({ row, source, was, now, truth }, k) => {
              const { before, after } = points[k];
              const arriving = { animationDelay: `${40 * k}ms` };
              return (
                <tr key={`${drops.length} ${k}`}>
                  <td>{row}</td>
                  <td>
                    {was}
                    {moved && (
                      <b class="wg-own wg-arriving" style={arriving}>
                        {` → ${now}`}
                      </b>
                    )}
                  </td>
                  <td class="wg-quiet">{moved ? source : row}</td>
                  <td>
                    {reading(before, info.kind)}
                    {moved && (
                      <Signed value={after - before} text={` → ${reading(after, info.kind)}`} />
                    )}
                  </td>
                  <td>{truth}</td>
                </tr>
              );
            })}
          </tbody>
        </table>
      </div>
    </section>
  );
}

function Points({ info, shuffled }: Props) {
  const { spec, points, bands, drops } = shuffled;
  const data = useMemo(() => ({ points, bands }), [shuffled]);
  const [progress, setProgress] = useState(0);
  useBusy(progress < 1);
  useLayoutEffect(() => {
    const calm = !drops.length || matchMedia("(prefers-reduced-motion: reduce)").matches;
    const start = performance.now();
    let frame = 0;
    const advance = () => {
      const share = calm ? 1 : Math.min(1, (performance.now() - start) / DURATION);
      setProgress(share * (2 - share));
      if (share < 1) frame = requestAnimationFrame(advance);
    };
    advance();
    return () => cancelAnimationFrame(frame);
  }, [shuffled]);
  return (
    <section>
      <div class="wg-caption">
        {info.output} for {count(points.length)} rows. Red rose and blue fell.
      </div>
      <Chart label="Predictions against the truth" {...{ spec, data }} signals={{ progress }} />
    </section>
  );
}
