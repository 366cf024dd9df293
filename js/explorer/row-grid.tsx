import type { ComponentChildren, Ref } from "preact";
import { useActions, useShared } from "./state";

interface Props<Line> {
  rows: Line[];
  stale: boolean;
  body: Ref<HTMLTableSectionElement>;
  headings: ComponentChildren;
  /** The cells that stand between a row's name and its values. */
  children: (line: Line) => ComponentChildren;
  /** A key asks for the line at this place, which may be one beyond either end. */
  onStep: (place: number) => void;
}

/** A table of rows of X, in which a click selects one. */
export function RowGrid<Line extends { position: number; name: string; cells: string[] }>(
  props: Props<Line>,
) {
  const [row, { selectRow }] = [useShared("row"), useActions()];
  const listed = props.rows.some(({ position }) => position === row);

  function press(event: KeyboardEvent, place: number) {
    const step = { ArrowDown: 1, ArrowUp: -1, Enter: 0, " ": 0 }[event.key];
    if (step === undefined) return;
    event.preventDefault();
    props.onStep(place + step);
  }

  return (
    <div class="wg-scroll" data-dimmed={props.stale}>
      {/* biome-ignore lint/a11y/noNoninteractiveElementToInteractiveRole: its rows are selectable */}
      <table role="grid" aria-label="Rows">
        <thead>
          <tr>{props.headings}</tr>
        </thead>
        <tbody ref={props.body}>
          {props.rows.map((line, place) => (
            <tr
              // Keyed by place, so that the focus survives a turn of the page.
              key={place}
              // biome-ignore lint/a11y/noRedundantRoles: scripts find rows by this attribute
              role="row"
              data-row={line.position}
              aria-selected={line.position === row}
              tabIndex={(listed ? line.position === row : place === 0) ? 0 : -1}
              onClick={() => selectRow(line.position)}
              onKeyDown={(event) => press(event, place)}
            >
              <td>{line.name}</td>
              {props.children(line)}
              {line.cells.map((text, column) => (
                <td key={column} title={text}>
                  {text}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
