import "./row.css";
import "./row/extras.css";
import { useMemo, useState } from "preact/hooks";
import { Button, Notice, Search } from "../components/controls";
import { count, SCALE_NAMES } from "../components/format";
import type { Cell } from "../components/slider";
import { useControls } from "../explorer/column-control";
import type { Panel } from "../explorer/panel";
import { useActions, useInfo, useScenario, useShared, withEdit } from "../explorer/state";
import { useLast } from "../host/hooks";
import { useSurroundings } from "../host/root";
import { Answers, scenarioKey } from "./row/answers";
import { Amount, ColumnLine } from "./row/columns";
import { Effect } from "./row/effect";
import { MOST_LINES, useFollowing, useLines, useOpeningColumn, useTouched } from "./row/following";
import { type Span, strongestFirst, sum } from "./row/frame";
import { Headline } from "./row/headline";
import { LimeCaption, LimeFit, LimeWeight, useLime } from "./row/lime";
import { Realism, Waiting, Words } from "./row/notes";
import { type Explained, Pushes } from "./row/pushes";
import { cellOf, useClasses, useCrossed, useExplanation, useSweeps } from "./row/scrubbing";
import { Table } from "./row/table";

const FEW_LINES = 9;

function RowView() {
  const { columns, scales, kind } = useInfo();
  const actions = useActions();
  const committed = useScenario();
  const { offline } = useSurroundings().host;
  const [feature, pinned] = [useShared("_feature"), useShared("pinned") && !offline];
  const answers = useMemo(() => new Answers(), []);
  // The browser owns a value while it is dragged; the kernel hears of it on release.
  const [drag, setDrag] = useState<{ column: number; cell: Cell }>();
  const [near, setNear] = useState<number>();
  const [touched, touch] = useTouched(committed.row);
  const [most, setMost] = useState(FEW_LINES);
  const [waterfall, setWaterfall] = useState(false);
  const [surrogate, setSurrogate] = useState(false);
  const [onPage, setOnPage] = useState<number[]>([]);

  const ahead = drag ? [] : onPage;
  const explanation = useExplanation(answers, committed, feature, touched, ahead);
  const { row, settled } = explanation;
  const changed = (column: number, cell: Cell) =>
    cell.key === row?.cells[column].key ? undefined : cell;
  // A saved page holds the sweeps of unedited rows only, so there an edit replaces the others.
  const swept = offline ? { ...committed, edits: [] } : committed;
  const editsWith = (column: number, cell: Cell) =>
    withEdit(swept.edits, column, changed(column, cell));
  const scenario = drag ? { ...committed, edits: editsWith(drag.column, drag.cell) } : committed;
  const hand = {
    scenario,
    dragging: Boolean(drag),
    touched,
    sweep: drag && answers.peek(swept, drag.column),
  };
  const following = useFollowing(answers, explanation, hand);
  const { stop, answer, failure, current, explained, anchor, frame } = following;
  const shownRow = useLast(row);

  // The order is that of a row's first explanation, so that no control moves under the hand.
  const subject = explained && scenarioKey({ ...explained.scenario, edits: [] });
  const order = useMemo(
    () => strongestFirst(explained?.shap.values ?? columns.map(() => 0)),
    [subject],
  );
  const { visible, hidden, search, setSearch } = useLines(order, most, touched);

  const aim = drag?.column ?? near ?? feature;
  const wanted = [...new Set([aim ?? [], feature ?? [], visible].flat())];
  // Where they are few, all are fetched, so that another row's strongest are already at hand.
  const controls = useControls(columns.length <= MOST_LINES && explained ? order : wanted);
  const sweeps = useSweeps(answers, swept, wanted, columns.length, settled ? stop(aim) : undefined);
  // For a saved scenario the page also holds the curves, which are sweeps without SHAP values.
  const curve = offline && feature !== null && committed.edits.length ? feature : undefined;
  useSweeps(answers, committed, curve === undefined ? [] : [curve], 1, stop(curve));
  const crossed = useCrossed(
    answers,
    committed,
    feature ?? 0,
    pinned && settled ? stop(aim) : undefined,
  );

  const marked = kind !== "value" && !offline && answers.peek(committed, wanted[0])?.whole;
  const predicted = useClasses(answers, committed, marked ? visible : null);
  const lime = useLime(committed, surrogate, hand.dragging, hidden);

  // A chart of a dozen of a column's many texts says little, so the view opens on another column.
  const opening = order.find((column) => !controls.known.get(column)?.more) ?? order[0];
  const undecided = row?.cells[opening].x === null && !controls.known.has(opening);
  useOpeningColumn(opening, settled && !(undecided && wanted.includes(opening) && !controls.error));

  function take(column: number) {
    touch(column);
    if (!pinned && column !== feature) actions.selectColumn(column);
  }

  // The same element each time, so that a drag does not draw the table again.
  const table = useMemo(() => <Table onListed={offline ? undefined : setOnPage} />, []);
  const rest = (of?: Explained) => sum(hidden.map((column) => of?.shap.values[column] ?? 0));
  const [lowest, highest] = frame?.span ?? [0, 0];
  const span: Span = [Math.min(lowest, rest(anchor)), Math.max(highest, rest(anchor))];
  const size = { largest: frame?.largest ?? 0, span, dimmed: !current };
  const pushes = { explained, frame, still: hand.dragging, dimmed: !current };
  const units = SCALE_NAMES[scales[scenario.scale]];
  return (
    <>
      <Headline
        scenario={scenario}
        row={shownRow}
        prediction={following.prediction}
        stale={following.stale}
        explained={explained}
        predicted={drag ? undefined : predicted}
      >
        <Button pressed={waterfall} onClick={() => setWaterfall(!waterfall)}>
          Waterfall
        </Button>
        <span
          title={offline ? "LIME needs Python" : "Show LIME beside SHAP, in place of the chart"}
        >
          <Button pressed={surrogate} disabled={offline} onClick={() => setSurrogate(!surrogate)}>
            LIME
          </Button>
        </span>
      </Headline>
      <div class="wg-stage" data-failed={Boolean(failure)}>
        <Pushes chart="force" {...pushes} />
        <Notice error>{failure && `The model failed on this row. ${failure}`}</Notice>
        <Waiting row={committed.row} awaited={!row && !failure} />
      </div>
      <div class="wg-workbench" data-lime={surrogate}>
        <div>
          <div class="wg-heads">
            <div class="wg-caption">
              <span class="wg-question">What drives this prediction? Drag a value.</span>
              {kind !== "value" && !offline && <span class="wg-flip-key">class flips</span>}
              <span>SHAP{units && `, ${units}`}</span>
            </div>
            {surrogate && <LimeCaption />}
          </div>
          <ul class="wg-lines">
            {shownRow &&
              visible.map((column) => {
                const sweep = answers.peek(swept, column);
                const missing = sweep?.answers.get("");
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
                    picked={sweep?.picked}
                    predicted={predicted}
                    outdated={drag && drag.column !== column}
                    onNear={() => drag ?? setNear(column)}
                    onPlot={() => actions.selectColumn(column)}
                    onInput={(cell) => {
                      take(column);
                      setDrag({ column, cell });
                    }}
                    onCommit={(cell) => {
                      take(column);
                      setDrag(undefined);
                      actions.set({ edits: editsWith(column, cell) });
                    }}
                  >
                    {surrogate && <LimeWeight lime={lime} column={column} />}
                  </ColumnLine>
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
                <Button onClick={() => setMost(most > FEW_LINES ? FEW_LINES : MOST_LINES)}>
                  {most > FEW_LINES ? "Fewer" : "More"}
                </Button>
              </span>
              <span />
              <Amount {...size} value={explained && hidden.length ? rest(explained) : undefined} />
              {surrogate && <LimeWeight lime={lime} />}
            </div>
          )}
          <Notice error>
            {controls.error ?? (failure ? undefined : (sweeps.error ?? crossed.error))}
          </Notice>
        </div>
        {surrogate ? (
          <LimeFit lime={lime} />
        ) : feature === null ? (
          <div class="wg-skeleton" />
        ) : (
          <Effect
            {...{ answers, scenario, row, feature }}
            prediction={answer?.prediction}
            control={controls.known.get(feature)}
            nearby={visible.slice(0, FEW_LINES)}
            crossing={pinned && touched !== feature ? touched : undefined}
            fetching={!settled || sweeps.busy || crossed.busy}
            still={hand.dragging}
          />
        )}
      </div>
      <Words
        answers={answers}
        scenario={committed}
        explained={hand.dragging || current}
        failed={Boolean(failure)}
        moving={hand.dragging}
      />
      <Realism scenario={committed} moving={hand.dragging} />
      {waterfall && <Pushes chart="waterfall" {...pushes} />}
      {table}
    </>
  );
}

export default { title: "Row", order: 0, View: RowView } satisfies Panel;
