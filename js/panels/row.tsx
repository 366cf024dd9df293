import "./row.css";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { Button, Notice, Search } from "../components/controls";
import { count, SCALE_NAMES } from "../components/format";
import type { Cell } from "../components/slider";
import { useControls } from "../explorer/column-control";
import type { Panel } from "../explorer/panel";
import { useActions, useInfo, useScenario, useShared, withEdit } from "../explorer/state";
import { useLast } from "../host/hooks";
import { useBusy } from "../host/root";
import { Answers, scenarioKey } from "./row/answers";
import { Amount, ColumnLine } from "./row/columns";
import { Effect } from "./row/effect";
import { frameOf, strongestFirst } from "./row/frame";
import { Headline } from "./row/headline";
import { type Explained, Pushes } from "./row/pushes";
import { cellOf, stopOf, useCrossed, useExplanation, useSweeps } from "./row/scrubbing";
import { Table } from "./row/table";

const FEW_LINES = 9;
const MANY_LINES = 30;

function RowView() {
  const { columns, scales } = useInfo();
  const actions = useActions();
  const committed = useScenario();
  const [feature, pinned] = [useShared("_feature"), useShared("pinned")];
  const answers = useMemo(() => new Answers(), []);
  // The browser owns a value while it is dragged; the kernel hears of it on release.
  const [drag, setDrag] = useState<{ column: number; cell: Cell }>();
  const [near, setNear] = useState<number>();
  const [touch, setTouch] = useState<{ column: number; row: number }>();
  const touched = touch?.row === committed.row ? touch.column : undefined;
  const [search, setSearch] = useState("");
  const [most, setMost] = useState(FEW_LINES);
  const [waterfall, setWaterfall] = useState(false);

  const { row, settled, error } = useExplanation(answers, committed, feature, touched);
  const changed = (column: number, cell: Cell) =>
    cell.key === row?.cells[column].key ? undefined : cell;
  const scenario = drag
    ? {
        ...committed,
        edits: withEdit(committed.edits, drag.column, changed(drag.column, drag.cell)),
      }
    : committed;
  const stop = (column?: number | null) =>
    row && column != null ? stopOf(scenario, row, column) : undefined;
  const answer = row && answers.find(scenario, stop(touched));
  const failure = answer?.error ?? error;
  useBusy(Boolean(drag) && !answer?.shap && !failure);

  const current = useMemo<Explained | undefined>(() => {
    if (!row || !answer?.shap) return undefined;
    const unedited = scenario.edits.length ? answers.find({ ...scenario, edits: [] }) : undefined;
    const prediction = answer.prediction as number;
    return { scenario, row, shap: answer.shap, prediction, was: unedited?.shap?.output };
  }, [answer?.shap, scenarioKey(scenario)]);
  const explained = useLast(current);
  const [shownRow, prediction] = [useLast(row), useLast(answer?.prediction)];

  // The order is that of a row's first explanation, so that no control moves under the hand.
  const subject = explained && scenarioKey({ ...explained.scenario, edits: [] });
  const order = useMemo(
    () => strongestFirst(explained?.shap.values ?? columns.map(() => 0)),
    [subject],
  );
  const anchor = useLast(drag ? undefined : explained) ?? explained;
  const inHand = touched === undefined ? undefined : answers.peek(committed, touched);
  const frame = useMemo(
    () => anchor && frameOf(anchor.shap, touched, inHand),
    [anchor, inHand, inHand?.version],
  );

  const sought = search.trim().toLowerCase();
  const matches = order.filter((column) => columns[column].toLowerCase().includes(sought));
  const kept = sought ? [] : [touched ?? [], committed.edits.map(({ column }) => column)].flat();
  const listed = new Set([...matches.slice(0, most), ...kept]);
  const visible = order.filter((column) => listed.has(column)).slice(0, MANY_LINES);
  const hidden = order.filter((column) => !visible.includes(column));

  const aim = drag?.column ?? near ?? feature;
  const wanted = [...new Set([aim ?? [], feature ?? [], visible].flat())];
  // Where they are few, all are fetched, so that another row's strongest are already at hand.
  const controls = useControls(columns.length <= MANY_LINES && explained ? order : wanted);
  const sweeps = useSweeps(
    answers,
    committed,
    wanted,
    columns.length,
    settled ? stop(aim) : undefined,
  );
  const crossed = useCrossed(
    answers,
    committed,
    feature ?? 0,
    pinned && settled ? stop(aim) : undefined,
  );

  useBusy(feature === null);
  useLayoutEffect(() => {
    if (feature === null && settled) actions.selectColumn(order[0]);
  }, [feature, settled]);

  function take(column: number) {
    if (column !== touched) setTouch({ column, row: committed.row });
    if (!pinned && column !== feature) actions.selectColumn(column);
  }

  // The same element each time, so that a drag does not draw the table again.
  const table = useMemo(() => <Table />, []);
  const size = { largest: frame?.largest ?? 0, dimmed: !current };
  const pushes = { explained, frame, still: Boolean(drag), dimmed: !current };
  const units = SCALE_NAMES[scales[scenario.scale]];
  return (
    <>
      <Headline
        {...{ scenario, waterfall }}
        row={shownRow}
        prediction={failure && answer?.prediction === undefined ? undefined : prediction}
        stale={answer?.prediction === undefined}
        shap={explained?.shap}
        onWaterfall={setWaterfall}
      />
      <div class="wg-stage">
        <Pushes chart="force" {...pushes} />
        <Notice error>{failure && `The model failed on this row. ${failure}`}</Notice>
      </div>
      <div class="wg-workbench">
        <div>
          <div class="wg-caption">
            <span class="wg-question">What drives this prediction? Drag a value.</span>
            <span>SHAP{units && `, ${units}`}</span>
          </div>
          <ul class="wg-lines">
            {shownRow &&
              visible.map((column) => {
                const missing = answers.peek(committed, column)?.answers.get("");
                return (
                  <ColumnLine
                    key={column}
                    column={column}
                    control={controls.known.get(column)}
                    cell={cellOf(scenario, shownRow, column)}
                    original={shownRow.cells[column]}
                    size={{
                      ...size,
                      value: explained?.shap.values[column],
                      stderr: explained?.shap.stderr?.[column],
                    }}
                    plotted={column === feature}
                    takesMissing={missing && !missing.error}
                    onNear={() => drag ?? setNear(column)}
                    onPlot={() => actions.selectColumn(column)}
                    onInput={(cell) => {
                      take(column);
                      setDrag({ column, cell });
                    }}
                    onCommit={(cell) => {
                      take(column);
                      setDrag(undefined);
                      actions.edit(column, changed(column, cell));
                    }}
                  />
                );
              })}
          </ul>
          {columns.length > FEW_LINES && (
            <div class="wg-line wg-others">
              <span>
                {hidden.length > 0 &&
                  `${count(hidden.length)} other${hidden.length > 1 ? "s" : ""}`}
              </span>
              <span class="wg-control">
                <Search label="Find a column" value={search} onInput={setSearch} />
                <Button onClick={() => setMost(most > FEW_LINES ? FEW_LINES : MANY_LINES)}>
                  {most > FEW_LINES ? "Fewer" : "More"}
                </Button>
              </span>
              <span />
              {explained && hidden.length > 0 && (
                <Amount
                  {...size}
                  value={hidden.reduce((sum, column) => sum + explained.shap.values[column], 0)}
                />
              )}
            </div>
          )}
          <Notice error>
            {controls.error ?? (failure ? undefined : (sweeps.error ?? crossed.error))}
          </Notice>
        </div>
        {feature === null ? (
          <div class="wg-skeleton" />
        ) : (
          <Effect
            {...{ answers, scenario, row, feature }}
            prediction={answer?.prediction}
            control={controls.known.get(feature)}
            nearby={visible.slice(0, FEW_LINES)}
            crossing={pinned && touched !== feature ? touched : undefined}
            fetching={!settled || sweeps.busy || crossed.busy}
            still={Boolean(drag)}
          />
        )}
      </div>
      {waterfall && <Pushes chart="waterfall" {...pushes} />}
      {table}
    </>
  );
}

export default { title: "Row", order: 0, View: RowView } satisfies Panel;
