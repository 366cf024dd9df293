import { useMemo, useState } from "preact/hooks";
import type { Range } from "../../components/brush";
import { Chart } from "../../components/chart";
import { Notice, Search } from "../../components/controls";
import { Pager } from "../../components/pager";
import type { Filter } from "../../explorer/contract";
import { useKept } from "../../explorer/kept";
import { useActions, useCohort, useInfo, useShared } from "../../explorer/state";
import { useRequest } from "../../host/hooks";
import type { Spec } from "../../host/live-view";
import type { Datum } from "../../host/types";
import { nameOf, ofColumn, ofModel, replaced, type Subject, same } from "./subjects";

interface Histogram {
  error?: string;
  kind: string;
  spec: Spec;
  data: { bins: Datum[] };
  keys: string[];
  note: string;
}

const CARDS = 8;

/** The model's own histograms, then those of one page of the columns. */
export function Histograms({ predicted }: { predicted: boolean }) {
  const [info, cohort, target, feature] = [
    useInfo(),
    useCohort(),
    useShared("target"),
    useShared("_feature"),
  ];
  const [search, setSearch] = useKept("cohorts.search", "");
  const [page, setPage] = useState(0);
  const own = ofModel(info, target).slice(0, 3);
  const room = CARDS - own.length;
  const paged = info.columns.length > room;
  const strong = useRequest<number[]>("cohorts.order", paged ? {} : null);
  const ranked = strong.value ?? (paged && !strong.error ? [] : [...info.columns.keys()]);
  // The order is settled on opening, so that no histogram moves under the hand.
  const first = useMemo(
    () => [(cohort ?? []).flatMap(({ column }) => column ?? []), feature ?? []].flat(),
    [],
  );
  const order = [...new Set([...first, ...ranked])];
  const sought = search.trim().toLowerCase();
  const matches = order.filter((column) => info.columns[column].toLowerCase().includes(sought));
  const subjects = [...own, ...matches.slice(page * room, (page + 1) * room).map(ofColumn)];
  const { value, stale, error } = useRequest<(Histogram | null)[]>("cohorts.histograms", {
    subjects,
    cohort,
    predicted,
  });
  // By subject, so that an earlier answer is never drawn under another's name.
  const known = useMemo(() => new Map<string, Histogram | null>(), []);
  const keys = subjects.map((subject) => JSON.stringify(subject));
  if (value && !stale) for (const [k, key] of keys.entries()) known.set(key, value[k]);

  return (
    <>
      <div class="wg-caption">
        <span class="wg-question">Which rows? Brush a range or click a level.</span>
        {paged && (
          <span class="wg-field">
            <Search
              label="Find a column"
              value={search}
              onInput={(text) => {
                setSearch(text);
                setPage(0);
              }}
            />
            <Pager
              page={page}
              size={room}
              total={matches.length}
              turn={(step) => setPage(page + step)}
            />
          </span>
        )}
      </div>
      <Notice error>{error}</Notice>
      <div class="wg-histograms">
        {subjects.map((subject, k) => (
          <Card key={keys[k]} subject={subject} drawn={known.get(keys[k])} dimmed={stale} />
        ))}
      </div>
    </>
  );
}

function Card(props: { subject: Subject; drawn?: Histogram | null; dimmed: boolean }) {
  const { subject, drawn, dimmed } = props;
  const [name, cohort, feature] = [nameOf(subject, useInfo()), useCohort(), useShared("_feature")];
  const { setCohort, selectColumn } = useActions();
  const { column } = subject;
  const filter = cohort?.find((filter) => same(filter, subject));
  const test = (test?: Filter) => setCohort(replaced(cohort, subject, test));

  function pick({ bin, low, high }: Datum) {
    const key = drawn?.keys[Number(bin)];
    if (key === undefined) return test({ min: Number(low) + 0.5, max: Number(high) - 0.5 });
    const before = filter?.levels ?? [];
    const levels = before.includes(key) ? before.filter((own) => own !== key) : [...before, key];
    test(levels.length ? { levels } : undefined);
  }

  return (
    <div class="wg-histogram" data-filtered={Boolean(filter)}>
      <div>
        {column === undefined ? (
          <b title={name}>{name}</b>
        ) : (
          <button
            type="button"
            title={name}
            aria-pressed={column === feature}
            onClick={() => selectColumn(column)}
          >
            {name}
          </button>
        )}
        <span class="wg-notes">{drawn?.note}</span>
      </div>
      {!drawn ? (
        <div class="wg-skeleton" />
      ) : drawn.error ? (
        <p class="wg-notes">{drawn.error}</p>
      ) : (
        <Chart
          label={`Histogram of ${name}`}
          spec={drawn.spec}
          data={drawn.data}
          dimmed={dimmed}
          brush="x"
          onClick={drawn.kind === "level" || drawn.kind === "integer" ? pick : undefined}
          onBrush={drawn.kind === "level" ? undefined : ({ x }) => test(rangeOf(drawn, x))}
        />
      )}
    </div>
  );
}

/** A brush that reaches an end of the axis leaves that end open. */
function rangeOf({ kind, data: { bins } }: Histogram, [low, high]: Range): Filter | undefined {
  // A whole number's bar reaches half way to the next, and brushing any of it takes the number.
  const round = (end: number) => (kind === "integer" ? Math.round(end) + 0 : end);
  const min = low <= Number(bins[0].low) ? undefined : round(low);
  const max = high >= Number(bins[bins.length - 1].high) ? undefined : round(high);
  return min === undefined && max === undefined ? undefined : { min, max };
}
