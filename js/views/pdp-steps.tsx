import { useMemo } from "preact/hooks";
import { Chart } from "../components/chart";
import { Notice } from "../components/controls";
import { reading } from "../components/format";
import { numberStops, Slider } from "../components/slider";
import { useRequest, useTrait } from "../host/hooks";
import type { Spec } from "../host/live-view";
import { useSurroundings } from "../host/root";
import type { Datum } from "../host/types";
import { Stepper } from "./lessons/parts";

interface Info {
  column: string;
  levels: boolean;
  kind: string;
  grid: string[];
  rows: number;
  steps: number;
}

interface Picture {
  spec: Spec;
  data: Record<string, Datum[]>;
  row: number;
  label: string;
  held: string[];
  more: number;
  own: number[];
  average: number[];
}

export default function PdpSteps() {
  const { host } = useSurroundings();
  const info = useTrait<Info>("_info");
  const { column, grid, kind, steps } = info;
  const step = useTrait<number>("step");
  const { value: picture, error } = useRequest<Picture>("picture", { step });
  const stops = useMemo(() => numberStops([...Array(steps).keys()]), []);
  const go = (step: number | null) => host.set({ step });
  const read = (value?: number) => (value === undefined ? "" : reading(value, kind));

  return (
    <div class="wg-panel wg-lesson">
      <div class="wg-caption">
        <b>Where does a partial dependence plot come from?</b>
        <span class="wg-field wg-steps">
          <Slider
            label="Step"
            stops={stops}
            value={stops[step]}
            onInput={({ x }) => go(x)}
            onCommit={({ x }) => go(x)}
          />
          <Stepper noun="step" at={step} length={steps} pace={450} onChange={go} />
        </span>
      </div>
      <Notice error>{error}</Notice>
      {picture ? (
        <>
          <p class="wg-story" role="status">
            {story(info, picture)}
          </p>
          <div class="wg-halves wg-beside-chart">
            <section>
              <table class="wg-sheet" aria-label="Predictions">
                <thead>
                  <tr>
                    <th>{column}</th>
                    <th>row {picture.label}</th>
                    <th>average of {picture.row + 1}</th>
                  </tr>
                </thead>
                <tbody>
                  {grid.map((value, k) => (
                    <tr key={k} data-current={picture.row === 0 && k === picture.own.length - 1}>
                      <td>{value}</td>
                      <td class="wg-own">{read(picture.own[k])}</td>
                      <td>{read(picture.average[k])}</td>
                    </tr>
                  ))}
                </tbody>
              </table>
            </section>
            <section>
              <Chart
                label={`Partial dependence on ${column}, so far`}
                spec={picture.spec}
                data={picture.data}
                height={info.levels ? 28 * grid.length + 20 : 250}
              />
            </section>
          </div>
          {picture.held.length > 0 && (
            <p class="wg-quiet">
              Held still in row {picture.label}: {picture.held.join(", ")}
              {picture.more > 0 && ` and ${picture.more} more`}.
            </p>
          )}
        </>
      ) : (
        <div class="wg-skeleton" />
      )}
    </div>
  );
}

function story({ column, grid, kind, rows }: Info, { row, own, label }: Picture) {
  const at = own.length - 1;
  if (row === 0) {
    const next =
      at < grid.length - 1 ? "Now try the next value." : "These points are its ICE line.";
    return `Take row ${label}, set ${column} to ${grid[at]} and ask the model. It says ${reading(own[at], kind)}. ${next}`;
  }
  if (row < rows - 1) {
    return `Do the same for row ${label} (purple). The bold average now rests on ${row + 1} rows.`;
  }
  return `The bold average of all ${rows} rows is their partial dependence. Does each row follow it?`;
}
