import { useRef } from "preact/hooks";
import { Chart } from "../../components/chart";
import { Button, Notice } from "../../components/controls";
import { reading } from "../../components/format";
import { useInfo } from "../../explorer/state";
import { useMarker } from "./marker";
import { type Drawn, Figure, type Levels, LevelsNote, NONE, portion, useDrawn } from "./parts";

interface HeatMap extends Drawn {
  /** The columns across and down. */
  pair: number[];
  levels: Levels[];
}

/** Partial dependence on two columns, with a marker by which to edit the row in both. */
export function Surface({ pair }: { pair: number[] }) {
  const { columns, kind } = useInfo();
  const answer = useDrawn<HeatMap>("surface", { pair });
  const { value, stale } = answer;
  const marker = useMarker(value?.pair);
  const pressed = useRef(false);

  function press() {
    pressed.current = true;
    const ended = new AbortController();
    for (const type of ["pointerup", "pointercancel"]) {
      const release = () => {
        ended.abort();
        pressed.current = false;
        marker.release();
      };
      window.addEventListener(type, release, { signal: ended.signal });
    }
  }

  function follow({ i, k }: { i?: number[]; k?: number[] }) {
    if (!i || !k) return;
    marker.drag([i[0], k[0]]);
    if (!pressed.current) marker.release();
  }

  function step(event: KeyboardEvent) {
    // Levels run down the side, and numbers up it.
    const up = value?.data.lanes ? -1 : 1;
    const moves = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [1, up], ArrowDown: [1, -up] };
    if (!Object.hasOwn(moves, event.key)) return;
    event.preventDefault();
    const [side, direction] = moves[event.key as keyof typeof moves];
    marker.step(side, direction);
  }

  const tools = (
    <Button disabled={!marker.moved} onClick={marker.reset}>
      Reset
    </Button>
  );
  return (
    <Figure title="Partial dependence" {...{ tools, answer }}>
      {({ spec, data, rows, total, pair, levels }) => {
        const [across, down] = pair.map((column) => columns[column]);
        const { prediction, cells } = marker;
        return (
          <>
            <p class="wg-effects-reading" data-dimmed={marker.stale}>
              This row
              <b role="status" aria-label="Prediction" data-value={prediction}>
                {prediction === undefined ? "–" : reading(prediction, kind)}
              </b>
              {cells && (
                <span>{`at ${across} = ${cells[0].text}, ${down} = ${cells[1].text}`}</span>
              )}
            </p>
            <Notice error>{marker.error}</Notice>
            <div
              class="wg-effects-map"
              role="application"
              aria-label={`The row's marker. Left and right change ${across}; up and down, ${down}`}
              // biome-ignore lint/a11y/noNoninteractiveTabindex: no role stands for a slider in two directions
              tabIndex={0}
              onPointerDownCapture={press}
              onKeyDown={step}
            >
              <Chart
                label={`Partial dependence on ${across} and ${down}`}
                spec={spec}
                data={{ ...data, marker: marker.at ?? NONE, ghost: marker.was ?? NONE }}
                height={data.lanes ? Math.min(330, 70 * data.lanes.length) : 350}
                still={pressed.current}
                dimmed={stale}
                onSignal={{ hand: follow }}
              />
            </div>
            <p class="wg-legend">
              <span>
                {`Colour: the average of ${portion(rows, total, "row")}. Dots: ${data.rows.length} of them. `}
                {cells && !marker.at
                  ? "The row is not on the map: click to place it."
                  : "Drag the marker, or use the arrow keys, to edit the row."}
              </span>
              {levels.map((side, k) => (
                <LevelsNote key={k} levels={side} />
              ))}
            </p>
          </>
        );
      }}
    </Figure>
  );
}
