import { useRef, useState } from "preact/hooks";
import { Notice } from "../../components/controls";
import { count, number, percent, reading } from "../../components/format";
import { Pager } from "../../components/pager";
import { RowGrid } from "../../explorer/row-grid";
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
  const target = useShared("target");
  const { selectRow } = useActions();
  const { value, stale, error } = useRequest<Found>("disagreements", { target });
  const [page, setPage] = useState(0);
  const body = useRef<HTMLTableSectionElement>(null);
  const all = value?.rows ?? [];
  const rows = all.slice(page * PAGE, (page + 1) * PAGE);
  const gap = (size: number) =>
    kind === "probability" ? `${number(100 * size)} pts` : number(size);

  function stepTo(k: number) {
    const next = page * PAGE + k;
    if (!all[next]) return;
    selectRow(all[next].position);
    setPage(Math.floor(next / PAGE));
    requestAnimationFrame(() =>
      (body.current?.children[next % PAGE] as HTMLElement | undefined)?.focus(),
    );
  }

  const facts = value && [
    `mean gap ${gap(value.gap)}`,
    value.split !== null && `different classes on ${percent(value.split / value.seen)}`,
    value.seen < length
      ? `first ${count(value.seen)} of ${count(length)} rows so far`
      : `${count(length)} rows`,
  ];
  const headings = (
    <>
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
    </>
  );
  return (
    <div class="wg-table">
      <div class="wg-caption">
        <span class="wg-question">Where do they disagree most?</span>
        <span class="wg-overall">{facts?.filter(Boolean).join(" · ")}</span>
        <Pager page={page} size={PAGE} total={all.length} turn={(step) => setPage(page + step)} />
      </div>
      <Notice error>{error && `A model failed on the rows of the data. ${error}`}</Notice>
      <RowGrid {...{ rows, stale, body }} headings={headings} onStep={stepTo}>
        {(line) => (
          <>
            {line.predictions.map((prediction, model) => (
              <td key={model}>{reading(prediction, kind)}</td>
            ))}
            <td class="wg-strong">
              {gap(Math.max(...line.predictions) - Math.min(...line.predictions))}
            </td>
            {truth && <td>{line.truth}</td>}
          </>
        )}
      </RowGrid>
    </div>
  );
}
