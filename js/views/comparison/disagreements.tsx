import { useState } from "preact/hooks";
import { Button, Notice } from "../../components/controls";
import { count, number, percent, reading } from "../../components/format";
import { SelectableRow } from "../../components/selectable-row";
import { useActions, useShared } from "../../explorer/state";
import { useRequest } from "../../host/hooks";
import { ModelName } from "./bars";
import { COLOURS, useCompared } from "./models";

interface Found {
  rows: { position: number; name: string; predictions: number[]; truth: string; cells: string[] }[];
  /** How many rows have been compared, their mean gap, and on how many the classes differ. */
  seen: number;
  gap: number;
  split: number | null;
}

const PAGE = 5;

/** The rows with the widest gap between the models' predictions. */
export function Disagreements() {
  const { columns, models, kind, truth, rows: length } = useCompared();
  const [row, target] = [useShared("row"), useShared("target")];
  const { selectRow } = useActions();
  const { value, stale, error } = useRequest<Found>("disagreements", { target });
  const [first, setFirst] = useState(0);
  const all = value?.rows ?? [];
  const rows = all.slice(first, first + PAGE);
  const listed = rows.some(({ position }) => position === row);
  const gap = (size: number) =>
    kind === "probability" ? `${number(100 * size)} pts` : number(size);

  function press(event: KeyboardEvent, k: number) {
    const step = { ArrowDown: 1, ArrowUp: -1, Enter: 0, " ": 0 }[event.key];
    const next = first + k + (step ?? 0);
    if (step === undefined || !all[next]) return;
    event.preventDefault();
    selectRow(all[next].position);
    setFirst(next - (next % PAGE));
    const body = (event.currentTarget as HTMLElement).parentElement;
    requestAnimationFrame(() => (body?.children[next % PAGE] as HTMLElement | undefined)?.focus());
  }

  const facts = value && [
    `mean gap ${gap(value.gap)}`,
    value.split !== null && `different classes on ${percent(value.split / value.seen)}`,
    value.seen < length
      ? `first ${count(value.seen)} of ${count(length)} rows so far`
      : `${count(length)} rows`,
  ];
  return (
    <div class="wg-table">
      <div class="wg-caption">
        <span class="wg-question">Where do they disagree most?</span>
        <span class="wg-overall">{facts?.filter(Boolean).join(" · ")}</span>
        <span class="wg-field">
          <Button label="Previous page" disabled={!first} onClick={() => setFirst(first - PAGE)}>
            ‹
          </Button>
          <Button
            label="Next page"
            disabled={first + PAGE >= all.length}
            onClick={() => setFirst(first + PAGE)}
          >
            ›
          </Button>
        </span>
      </div>
      <Notice error>{error && `A model failed on the rows of the data. ${error}`}</Notice>
      <div class="wg-scroll" data-dimmed={stale}>
        {/* biome-ignore lint/a11y/noNoninteractiveElementToInteractiveRole: its rows are selectable */}
        <table role="grid" aria-label="Rows">
          <thead>
            <tr>
              <th>row</th>
              {models.map(({ name }, k) => (
                <th key={k}>
                  <ModelName side={{ name, colour: COLOURS[k] }} />
                </th>
              ))}
              <th>gap</th>
              {truth && <th>truth</th>}
              {rows[0]?.cells.map((_, column) => (
                <th key={column}>{columns[column]}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map((line, k) => (
              <SelectableRow
                key={k}
                position={line.position}
                selected={line.position === row}
                tabbable={listed ? line.position === row : k === 0}
                onSelect={() => selectRow(line.position)}
                onKeyDown={(event) => press(event, k)}
              >
                <td>{line.name}</td>
                {line.predictions.map((prediction, model) => (
                  <td key={model}>{reading(prediction, kind)}</td>
                ))}
                <td class="wg-strong">
                  {gap(Math.max(...line.predictions) - Math.min(...line.predictions))}
                </td>
                {truth && <td>{line.truth}</td>}
                {line.cells.map((text, column) => (
                  <td key={column}>{text}</td>
                ))}
              </SelectableRow>
            ))}
          </tbody>
        </table>
      </div>
    </div>
  );
}
