import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Chart } from "../../components/chart";
import { Button, Notice } from "../../components/controls";
import { count } from "../../components/format";
import { useShared } from "../../explorer/state";
import { useRequest } from "../../host/hooks";
import { Figure, portion, useDrawn } from "./parts";

const PAGE = 20;
const TILE = { width: 160, height: 124 };

interface Props {
  onChoose: (column: number) => void;
}

/** A small partial dependence plot for each column, the strong ones first. */
export function Multiples({ onChoose }: Props) {
  const target = useShared("target");
  const { value: order, error } = useRequest<number[]>("effects.order", { target });
  if (error) return <Notice error>{error}</Notice>;
  return order ? <Pages {...{ order, onChoose }} /> : <div class="wg-skeleton" />;
}

function Pages({ order, onChoose }: Props & { order: number[] }) {
  const feature = useShared("_feature");
  const [first, setFirst] = useState(Math.floor(order.indexOf(feature ?? order[0]) / PAGE) * PAGE);
  const [room, setRoom] = useState(5);
  const frame = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([{ contentRect }]) =>
      setRoom(Math.min(5, Math.max(1, Math.floor(contentRect.width / TILE.width)))),
    );
    observer.observe(frame.current as HTMLElement);
    return () => observer.disconnect();
  }, []);
  const columns = order.slice(first, first + PAGE);
  const answer = useDrawn("multiples", { columns, across: Math.min(room, order.length) });

  const tools = order.length > PAGE && (
    <>
      {`${count(first + 1)}–${count(first + columns.length)} of ${count(order.length)} columns`}
      <Button label="Previous columns" disabled={!first} onClick={() => setFirst(first - PAGE)}>
        ‹
      </Button>
      <Button
        label="Next columns"
        disabled={first + PAGE >= order.length}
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
              Average of {portion(rows, total, "row")}, all on one scale, strong columns first.
              Click one to open it.
            </p>
          </>
        )}
      </Figure>
    </div>
  );
}
