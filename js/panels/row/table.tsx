import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Notice, Search, Segmented } from "../../components/controls";
import { count, percent, reading, signed } from "../../components/format";
import { NO_PAGE, type Page, Pager, pageText } from "../../components/pager";
import { RowGrid } from "../../explorer/row-grid";
import { useActions, useCohort, useInfo, useShared } from "../../explorer/state";
import { useRequest } from "../../host/hooks";
import { useSurroundings } from "../../host/root";

interface Line {
  position: number;
  name: string;
  prediction: number;
  picked: string | null;
  truth: string | null;
  error: number | null;
  cells: string[];
}

/** `by` is a column's position or one of the measures in whyglass/widgets/work/listing.py. */
interface Query {
  by: number | string;
  descending: boolean;
  search: string;
  /** Null asks for the page that holds `row`. */
  page: number | null;
  row?: number;
}

/** The rows of X, sorted, searched and paged by the kernel. */
export function Table({ onListed }: { onListed?: (positions: number[]) => void }) {
  const { offline } = useSurroundings().host;
  const { columns, outputs, kind, truth } = useInfo();
  const [row, target] = [useShared("row"), useShared("target")];
  const { selectRow } = useActions();
  const [query, setQuery] = useState<Query>({
    by: "position",
    descending: false,
    search: "",
    page: null,
    row,
  });
  const change = (part: Partial<Query>) => setQuery({ ...query, page: 0, ...part });
  const { by, ...rest } = query;
  const sort = typeof by === "number" ? { column: by } : { measure: by };
  const cohort = useCohort() ?? undefined;
  const params = { ...rest, ...sort, target, cohort };
  const { value, stale, error } = useRequest<Page<Line>>("row.table", params);
  const { rows, page, size, total } = value ?? NO_PAGE;
  const body = useRef<HTMLTableSectionElement>(null);
  const arriving = useRef<"first" | "last" | undefined>(undefined);
  const listed = rows.some(({ position }) => position === row);

  function reach(k: number) {
    selectRow(rows[k].position);
    (body.current?.children[k] as HTMLElement | undefined)?.focus();
  }

  function turn(step: number, land?: "first" | "last") {
    if (page + step < 0 || (page + step) * size >= total) return;
    arriving.current = land;
    change({ page: page + step });
  }

  function stepTo(k: number) {
    if (rows[k]) reach(k);
    else if (k < 0) turn(-1, "last");
    else turn(1, "first");
  }

  useLayoutEffect(() => {
    if (!listed && value) change({ page: null, row });
  }, [row]);
  useLayoutEffect(() => {
    if (value) change({ page: null, row });
  }, [JSON.stringify(cohort)]);
  useLayoutEffect(() => {
    if (arriving.current && rows.length) reach(arriving.current === "first" ? 0 : rows.length - 1);
    arriving.current = undefined;
    onListed?.(rows.map(({ position }) => position));
  }, [value]);

  const classes = kind !== "value";
  const shown = columns.slice(0, rows[0]?.cells.length ?? 0);
  const heading = (key: number | string, text: string, hint?: string) => (
    <th
      key={key}
      aria-sort={by !== key ? undefined : query.descending ? "descending" : "ascending"}
    >
      <button
        type="button"
        title={hint ?? text}
        disabled={offline}
        onClick={() => change({ by: key, descending: by === key && !query.descending })}
      >
        {text}
      </button>
    </th>
  );
  const views = [
    ["position", cohort ? "Cohort" : "All rows"],
    ...(truth ? [["worst", "Worst errors"] as const] : []),
    ...(classes ? [["borderline", "Borderline"] as const] : []),
  ] as const;
  const headings = (
    <>
      {heading("position", "row")}
      {heading("prediction", outputs[target].name)}
      {classes && <th>predicted</th>}
      {truth && heading("truth", "truth")}
      {truth && heading("error", "error", ERRORS[kind])}
      {shown.map((name, column) => heading(column, name))}
    </>
  );
  return (
    <div class="wg-table">
      <div class="wg-caption">
        <fieldset
          class="wg-query"
          disabled={offline}
          title={offline ? "Sorting and searching need Python" : undefined}
        >
          {views.length > 1 && (
            <Segmented<number | string>
              label="Rows to list"
              value={by === "worst" || by === "borderline" ? by : "position"}
              options={views}
              onChange={(by) => change({ by, descending: false })}
            />
          )}
          <Search
            label="Search rows"
            value={query.search}
            onInput={(search) => change({ search })}
          />
        </fieldset>
        <span class="wg-range">
          {rows.length > 0 &&
            shown.length < columns.length &&
            `first ${shown.length} of ${count(columns.length)} columns · `}
          {value &&
            (total ? `${pageText(value)}${cohort ? " in the cohort" : ""}` : "No row matches")}
        </span>
        <Pager {...{ page, size, total, turn }} />
      </div>
      <Notice error>{error}</Notice>
      <RowGrid {...{ rows, stale, body }} headings={headings} onStep={stepTo}>
        {(line) => (
          <>
            <td class="wg-strong">{reading(line.prediction, kind)}</td>
            {classes && <Label text={line.picked} />}
            {truth && <Label text={line.truth} />}
            {truth && (
              <td>
                {line.error !== null && (kind === "probability" ? percent : signed)(line.error)}
              </td>
            )}
          </>
        )}
      </RowGrid>
    </div>
  );
}

function Label({ text }: { text: string | null }) {
  return (
    <td class="wg-label" title={text ?? undefined}>
      {text}
    </td>
  );
}

const ERRORS = {
  value: "The prediction less the truth",
  probability: "The probability given to wrong classes",
  score: "The best wrong class's lead over the true one",
};
