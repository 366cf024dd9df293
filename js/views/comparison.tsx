import "./comparison.css";
import { useMemo, useState } from "preact/hooks";
import { Notice, Search } from "../components/controls";
import { count } from "../components/format";
import type { Cell } from "../components/slider";
import { useControls } from "../explorer/column-control";
import { useActions, useScenario, useShared, withEdit } from "../explorer/state";
import { useLast } from "../host/hooks";
import { scenarioKey } from "../panels/row/answers";
import { Amount, ColumnLine, type Size } from "../panels/row/columns";
import { useLines, useOpeningColumn, useTouched } from "../panels/row/following";
import { strongestFirst } from "../panels/row/frame";
import { cellOf, type Row, useSweeps } from "../panels/row/scrubbing";
import { sizesOf } from "./comparison/amounts";
import { Bars, ModelName } from "./comparison/bars";
import { Curves } from "./comparison/curves";
import { Disagreements } from "./comparison/disagreements";
import { Heading } from "./comparison/heading";
import { useCompared, useSide } from "./comparison/models";

const LINES = 7;

const amounts = (sizes: Size[]) => sizes.map((size, k) => <Amount key={k} {...size} />);

export default function Comparison() {
  const { columns, models } = useCompared();
  const actions = useActions();
  const [committed, feature] = [useScenario(), useShared("_feature")];
  // Without a cell, the column is being dragged over the row's own value.
  const [drag, setDrag] = useState<{ column: number; cell?: Cell }>();
  const [near, setNear] = useState<number>();
  const [touched, touch] = useTouched(committed.row);

  const edits = drag ? withEdit(committed.edits, drag.column, drag.cell) : committed.edits;
  const hand = { committed, scenario: { ...committed, edits }, dragging: Boolean(drag), touched };
  // The number of models never changes, so each can have its own hooks.
  const sides = models.map((_, model) => useSide(model, hand, feature));
  const row = useLast(sides[0].row);
  const settled = sides.every((side) => side.settled);

  // The order is that of a row's first explanations, so that no control moves under the hand.
  const subjects = sides.map(
    ({ explained }) => explained && scenarioKey({ ...explained.scenario, edits: [] }),
  );
  const order = useMemo(() => {
    const size = (j: number) =>
      sides.map(({ explained }) => Math.abs(explained?.shap.values[j] ?? 0));
    return strongestFirst(columns.map((_, j) => Math.max(...size(j))));
  }, subjects);
  const { visible, hidden, search, setSearch } = useLines(order, LINES, touched);

  const aim = drag?.column ?? near ?? feature;
  const wanted = [...new Set([aim ?? [], feature ?? [], visible].flat())];
  const controls = useControls(wanted);
  const sweeps = sides.map(({ answers, committed, stop }) =>
    useSweeps(answers, committed, wanted, columns.length, settled ? stop(aim) : undefined),
  );

  useOpeningColumn(order[0], settled);

  /** Takes a column in hand, and gives the cell as an edit. */
  function take(column: number, cell: Cell) {
    touch(column);
    if (column !== feature) actions.selectColumn(column);
    return cell.key === row?.cells[column].key ? undefined : cell;
  }

  function line(column: number, row: Row) {
    const [size, ...others] = sizesOf(sides, [column]);
    const missing = sides.map((side) => side.answers.peek(side.committed, column)?.answers.get(""));
    return (
      <ColumnLine
        key={column}
        {...{ column, size }}
        control={controls.known.get(column)}
        cell={cellOf(hand.scenario, row, column)}
        original={row.cells[column]}
        plotted={column === feature}
        takesMissing={missing.every(Boolean) ? !missing.some((one) => one?.error) : undefined}
        onNear={() => drag ?? setNear(column)}
        onPlot={() => actions.selectColumn(column)}
        onInput={(cell) => setDrag({ column, cell: take(column, cell) })}
        onCommit={(cell) => {
          setDrag(undefined);
          actions.edit(column, take(column, cell));
        }}
      >
        {amounts(others)}
      </ColumnLine>
    );
  }

  // The same element each time, so that a drag does not draw the table again.
  const table = useMemo(() => <Disagreements />, []);
  const failed = sides.some(({ failure }) => failure);
  return (
    <div class="wg-compared" data-models={models.length} style={{ "--models": models.length }}>
      <Heading row={row} />
      <div class="wg-panel">
        <Bars sides={sides} still={hand.dragging} />
        <div class="wg-workbench">
          <div>
            <div class="wg-line wg-caption">
              <span>Drag a value. SHAP values follow.</span>
              {sides.map((side) => (
                <ModelName key={side.model} side={side} />
              ))}
            </div>
            <ul class="wg-lines">{row && visible.map((column) => line(column, row))}</ul>
            {columns.length > LINES && (
              <div class="wg-line wg-others">
                <span>{`${count(hidden.length)} other${hidden.length === 1 ? "" : "s"}`}</span>
                <span class="wg-control">
                  <Search label="Find a column" value={search} onInput={setSearch} />
                </span>
                <span />
                {amounts(sizesOf(sides, hidden))}
              </div>
            )}
            <Notice error>
              {controls.error ?? (!failed && sweeps.find(({ error }) => error)?.error)}
            </Notice>
          </div>
          {feature === null ? (
            <div class="wg-skeleton" />
          ) : (
            <Curves
              {...{ sides, feature }}
              control={controls.known.get(feature)}
              nearby={visible.slice(0, LINES)}
              fetching={!settled || sweeps.some(({ busy }) => busy)}
            />
          )}
        </div>
        {table}
      </div>
    </div>
  );
}
