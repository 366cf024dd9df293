import { useMemo, useState } from "preact/hooks";
import { Button, Notice, Select } from "../../components/controls";
import { typedNumber } from "../../components/format";
import type { Cell } from "../../components/slider";
import type { Filter } from "../../explorer/contract";
import { useActions, useCohort, useInfo, useShared } from "../../explorer/state";
import { useCall, useRequest } from "../../host/hooks";
import { nameOf, ofColumn, ofModel, type Subject, subjectOf } from "./subjects";

/** What a filter on a subject can test. With `more`, it has levels besides these. */
interface Choices {
  kind: string;
  levels: Cell[];
  more: boolean;
}

const hasTest = ({ min, max, levels, missing, rows, held }: Filter) =>
  [min, max, levels, missing, rows, held].some((test) => test !== undefined);

/** The cohort's filters, to edit. A new one joins the cohort once it tests something. */
export function Filters() {
  const [info, target, { setCohort }] = [useInfo(), useShared("target"), useActions()];
  const cohort = useCohort() ?? [];
  const [draft, setDraft] = useState<Subject>();
  const check = useCall("describe_cohort");
  // While the kernel checks one change, the next builds on it.
  const [asked, setAsked] = useState<Filter[]>([]);
  const lines = check.busy ? asked : draft ? [...cohort, draft] : cohort;
  const offered = useMemo(() => {
    const subjects = [...ofModel(info, target), ...info.columns.map((_, k) => ofColumn(k))];
    const options = subjects.map((subject) => [subject, nameOf(subject, info)] as const);
    return [[undefined, "Add a filter…"] as const, ...options];
  }, [target]);

  function change(at: number, filter?: Filter) {
    const next = lines.flatMap((line, k) => (k === at ? (filter ?? []) : line));
    const tests = next.filter(hasTest);
    const apply = () => {
      setDraft(next.find((line) => !hasTest(line)));
      setCohort(tests);
    };
    setAsked(next);
    // The kernel is asked first, since it can say why it refuses a filter.
    if (filter && hasTest(filter)) return check.call({ cohort: tests }, apply);
    check.reset();
    apply();
  }

  return (
    <div class="wg-filters">
      {lines.map((filter, k) => (
        <Line
          key={`${k} ${filter.on} ${filter.column}`}
          filter={filter}
          onChange={(filter) => change(k, filter)}
        />
      ))}
      <Notice error>{check.error}</Notice>
      <Select<Subject | undefined>
        label="Add a filter"
        value={undefined}
        options={offered}
        onChange={setDraft}
      />
    </div>
  );
}

function Line({ filter, onChange }: { filter: Filter; onChange: (filter?: Filter) => void }) {
  const subject = subjectOf(filter);
  const name = nameOf(subject, useInfo());
  const asked = filter.on === "rows" ? null : { subjects: [subject] };
  const { value, error } = useRequest<Choices[]>("cohorts.choices", asked);
  const choices = value?.[0];
  const listed = choices?.kind === "level" || Boolean(filter.levels);
  const how = listed ? "is one of" : "is between";

  return (
    <fieldset class="wg-filter" aria-label={`Filter on ${name}`}>
      <div>
        <b title={name}>{name}</b>
        {filter.on === "column" || filter.on === "truth" ? (
          <Select<boolean | undefined>
            label="Test"
            value={filter.missing}
            options={[
              [undefined, how],
              [true, "is missing"],
              [false, "is not missing"],
            ]}
            onChange={(missing) => onChange({ ...subject, missing })}
          />
        ) : (
          <span>{choices && how}</span>
        )}
        <Button label={`Remove the filter on ${name}`} onClick={() => onChange()}>
          ×
        </Button>
      </div>
      <Notice error>{error}</Notice>
      {choices &&
        filter.missing === undefined &&
        (listed ? (
          <Levels {...{ filter, choices, onChange }} />
        ) : (
          <div>
            <End end="min" dated={choices.kind === "date"} {...{ filter, onChange }} />
            <span>and</span>
            <End end="max" dated={choices.kind === "date"} {...{ filter, onChange }} />
          </div>
        ))}
    </fieldset>
  );
}

interface Editing {
  filter: Filter;
  onChange: (filter: Filter) => void;
}

function End({ filter, onChange, end, dated }: Editing & { end: "min" | "max"; dated: boolean }) {
  const place = filter[end];
  const [typed, setTyped] = useState<{ text: string; over?: number }>();
  const [refused, setRefused] = useState(false);
  const written = (place: number) =>
    dated ? new Date(place).toISOString().replace(/(T00:00:00)?\.000Z$|Z$/, "") : String(place);

  function submit(given: string) {
    const text = given.trim();
    const read = dated ? moment(text) : typedNumber(text);
    const fits = !text || read !== null;
    setRefused(!fits);
    if (!fits) return;
    setTyped(undefined);
    onChange({ ...filter, [end]: read ?? undefined });
  }

  const own = typed?.over === place ? typed?.text : undefined;
  return (
    <span class="wg-control">
      <input
        class="wg-input"
        aria-label={end === "min" ? "Lowest" : "Highest"}
        aria-invalid={refused && own !== undefined}
        placeholder={end === "min" ? "lowest" : "highest"}
        value={own ?? (place === undefined ? "" : written(place))}
        onInput={(event) => setTyped({ text: event.currentTarget.value, over: place })}
        onChange={(event) => submit(event.currentTarget.value)}
      />
      {refused && own !== undefined && (
        <p class="wg-refusal" role="alert">
          {dated ? "Type a date like 2024-03-31." : "Type a number."}
        </p>
      )}
    </span>
  );
}

/** ISO text as milliseconds of wall time, or null. `Date.parse` alone takes 30 February. */
function moment(text: string): number | null {
  const iso = text.replace(" ", "T");
  const read = Date.parse(iso.includes("T") ? `${iso}Z` : iso);
  return Number.isFinite(read) && new Date(read).toISOString().startsWith(iso) ? read : null;
}

function Levels({ filter, choices, onChange }: Editing & { choices: Choices }) {
  const chosen = filter.levels ?? [];
  const parse = useCall<Cell>("row.parse");
  const set = (levels: string[]) =>
    onChange({ ...subjectOf(filter), levels: levels.length ? [...new Set(levels)] : undefined });
  const textOf = (key: string) =>
    choices.levels.find((cell) => cell.key === key)?.text ??
    (key[0] === '"' ? JSON.parse(key) : key || "missing");
  const left = choices.levels.filter(({ key }) => !chosen.includes(key));

  return (
    <div class="wg-levels">
      {chosen.map((key) => (
        <Button
          key={key}
          label={`Remove ${textOf(key)}`}
          onClick={() => set(chosen.filter((own) => own !== key))}
        >
          <span>{textOf(key)}</span> ×
        </Button>
      ))}
      {left.length > 0 && (
        <Select<string | undefined>
          label="Add a level"
          value={undefined}
          options={[[undefined, "Add…"], ...left.map(({ key, text }) => [key, text] as const)]}
          onChange={(key) => key !== undefined && set([...chosen, key])}
        />
      )}
      {(choices.more || choices.kind !== "level") && filter.on === "column" && (
        <input
          class="wg-input"
          aria-label="Type a level"
          placeholder="or type one"
          onChange={({ currentTarget: box }) =>
            parse.call({ column: filter.column, text: box.value }, ({ key }) => {
              box.value = "";
              set([...chosen, key]);
            })
          }
        />
      )}
      <Notice error>{parse.error}</Notice>
    </div>
  );
}
