import { useMemo } from "preact/hooks";
import { Chart } from "../../components/chart";
import { Button } from "../../components/controls";
import { useKept } from "../../explorer/kept";
import { useActions, useInfo, useScenario } from "../../explorer/state";
import { useRequest } from "../../host/hooks";
import { type Drawn, Figure, type Levels, LevelsNote, NONE, portion, useDrawn } from "./parts";

interface Effect extends Drawn {
  column: number;
  lines: number;
  levels: Levels;
  ale: Drawn & { error?: string };
}

type Point = { x: number; y: number };
type Own = { column: number; own: Point[]; marker: Point[] };

const HEIGHT = 170;

/** Partial dependence with the rows' own curves, and accumulated local effects beside it. */
export function Curves({ column }: { column: number }) {
  const [{ columns, outputs, kind }, scenario] = [useInfo(), useScenario()];
  const { selectRow, set } = useActions();
  const [centred, setCentred] = useKept("effects.centred", false);
  const [classes, setClasses] = useKept("effects.classes", false);
  const answer = useDrawn<Effect>("partial", { column, centred, classes });
  const row = useRequest<Own>("effects.own", classes ? null : { ...scenario, column, centred });
  const { value, stale } = answer;
  const own = !classes && !row.error && row.value?.column === value?.column ? row.value : undefined;

  const data = useMemo(() => {
    if (!value?.total) return {};
    const [frame] = value.data.frame as Record<string, number>[];
    const points = own ? [...own.own, ...own.marker] : [];
    const [xs, ys] = [points.map(({ x }) => x), points.map(({ y }) => y)];
    const wide = {
      ...{ left: Math.min(frame.left, ...xs), right: Math.max(frame.right, ...xs) },
      ...{ low: Math.min(frame.low, ...ys), high: Math.max(frame.high, ...ys) },
    };
    const marked = { own: own?.own ?? NONE, marker: own?.marker ?? NONE };
    return { ...value.data, ...marked, frame: [{ ...frame, ...wide }] };
  }, [value, own]);

  const noun = kind === "value" ? "outputs" : "classes";
  const tools = (
    <>
      <Button pressed={centred} onClick={() => setCentred(!centred)}>
        {value?.levels ? "From first" : "From leftmost"}
      </Button>
      {outputs.length > 1 && (
        <Button pressed={classes} onClick={() => setClasses(!classes)}>
          All {noun}
        </Button>
      )}
    </>
  );
  const ale = { value: value?.total ? value.ale : value, error: answer.error ?? value?.ale?.error };
  return (
    <div class="wg-effects-split">
      <Figure title="Partial dependence" {...{ tools, answer }}>
        {({ spec, rows, total, lines, levels, column, data: { key } }) => (
          <>
            <Chart
              label={`Partial dependence on ${columns[column]}`}
              {...{ spec, data }}
              height={HEIGHT}
              dimmed={stale}
              onClick={({ row, target }) => {
                if (typeof row === "number") selectRow(row);
                if (typeof target === "number") set({ target });
              }}
            />
            <p class="wg-legend">
              {own && <span data-key="own">this row</span>}
              <span data-key={key ? undefined : "average"}>
                {`average of ${portion(rows, total, "row")}${key ? "" : ", middle 80%"}`}
              </span>
              {!key && <span data-key="lines">{lines} of them: click one</span>}
              {key && key.length < outputs.length && (
                <span>{`the ${key.length} of ${outputs.length} ${noun} that move most`}</span>
              )}
              <LevelsNote levels={levels} />
            </p>
          </>
        )}
      </Figure>
      <Figure<Drawn> title="Accumulated local effect (ALE)" answer={ale}>
        {({ spec, data, rows, total }) => (
          <>
            <Chart
              label={`Accumulated local effect of ${columns[value?.column ?? column]}`}
              {...{ spec, data }}
              height={HEIGHT}
              dimmed={stale}
            />
            <p class="wg-legend">
              <span data-key={value?.levels ? undefined : "own"}>
                near {portion(rows, total, "row")}
              </span>
              <span data-key={value?.levels ? undefined : "held"}>
                {value?.levels && "◇ "}partial dependence
              </span>
            </p>
          </>
        )}
      </Figure>
    </div>
  );
}
