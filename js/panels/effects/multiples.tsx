import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Chart } from "../../components/chart";
import { Button } from "../../components/controls";
import { count } from "../../components/format";
import { useInfo, useShared } from "../../explorer/state";
import { Figure, portion, useDrawn } from "./parts";

const PAGE = 20;
const TILE = { width: 160, height: 124 };

/** A small partial dependence plot for each column, a page at a time. */
export function Multiples({ onChoose }: { onChoose: (column: number) => void }) {
  const [{ columns: names }, feature] = [useInfo(), useShared("_feature")];
  const [first, setFirst] = useState(Math.floor((feature ?? 0) / PAGE) * PAGE);
  const [room, setRoom] = useState(5);
  const frame = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([{ contentRect }]) =>
      setRoom(Math.min(5, Math.max(1, Math.floor(contentRect.width / TILE.width)))),
    );
    observer.observe(frame.current as HTMLElement);
    return () => observer.disconnect();
  }, []);
  const columns = [...names.keys()].slice(first, first + PAGE);
  const answer = useDrawn("multiples", { columns, across: Math.min(room, names.length) });

  const tools = names.length > PAGE && (
    <>
      {`${count(first + 1)}–${count(first + columns.length)} of ${count(names.length)} columns`}
      <Button label="Previous columns" disabled={!first} onClick={() => setFirst(first - PAGE)}>
        ‹
      </Button>
      <Button
        label="Next columns"
        disabled={first + PAGE >= names.length}
        onClick={() => setFirst(first + PAGE)}
      >
        ›
      </Button>
    </>
  );
  return (
    <div ref={frame}>
      <Figure title="Partial dependence" {...{ tools, answer }}>
        {({ spec, data, rows, total }) => (
          <>
            <Chart
              label="Partial dependence on each column"
              {...{ spec, data }}
              signals={{ chosen: feature ?? -1 }}
              height={TILE.height * Number(data.extent[0].down)}
              dimmed={answer.stale}
              onClick={({ column }) => typeof column === "number" && onChoose(column)}
            />
            <p class="wg-legend">
              Average of {portion(rows, total, "row")}, all on one scale. Click a column to open it.
            </p>
          </>
        )}
      </Figure>
    </div>
  );
}
