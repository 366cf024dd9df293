import { useState } from "preact/hooks";
import { Button, Search, Segmented } from "../../components/controls";
import { count } from "../../components/format";
import { useActions, useInfo, useShared } from "../../explorer/state";

export type Rule = "locked" | "up" | "down";

/** A column without a rule is free. */
export type Rules = Record<number, Rule | undefined>;

export interface Changeable {
  column: number;
  text: string;
  ordered: boolean;
}

const FEW_LINES = 9;
const MOST_LINES = 60;
const EITHER = [
  [undefined, "free"],
  ["locked", "locked"],
] as const;
const ORDERED = [["down", "down"], ["up", "up"], ...EITHER] as const;

interface Props {
  columns: Changeable[];
  rules: Rules;
  onChange: (rules: Rules) => void;
}

/** For each column, whether it is locked or may move only one way. */
export function RuleList({ columns, rules, onChange }: Props) {
  const names = useInfo().columns;
  const [feature, { selectColumn }] = [useShared("_feature"), useActions()];
  const [search, setSearch] = useState("");
  const sought = search.trim().toLowerCase();
  const matches = columns.filter(({ column }) => names[column].toLowerCase().includes(sought));
  const ruled = columns.some(({ column }) => rules[column]);
  const lockAll = () =>
    Object.fromEntries(columns.map(({ column }) => [column, "locked" as const]));
  return (
    <section aria-label="Columns that may change">
      <div class="wg-caption">
        <span class="wg-question">What may change?</span>
        <span class="wg-field">
          {columns.length > FEW_LINES && (
            <Search label="Find a column" value={search} onInput={setSearch} />
          )}
          <Button onClick={() => onChange(ruled ? {} : lockAll())}>
            {ruled ? "Free all" : "Lock all"}
          </Button>
        </span>
      </div>
      <ul class="wg-rules">
        {matches.slice(0, MOST_LINES).map(({ column, text, ordered }) => (
          <li key={column} data-rule={rules[column]}>
            <button
              type="button"
              class="wg-name"
              title={names[column]}
              aria-pressed={column === feature}
              onClick={() => selectColumn(column)}
            >
              {names[column]}
            </button>
            <span title={text}>{text}</span>
            <Segmented<Rule | undefined>
              label={`How ${names[column]} may change`}
              value={rules[column]}
              options={ordered ? ORDERED : EITHER}
              onChange={(rule) => onChange({ ...rules, [column]: rule })}
            />
          </li>
        ))}
        {matches.length > MOST_LINES && (
          <li class="wg-others">{`${count(matches.length - MOST_LINES)} more; find them by name`}</li>
        )}
        {matches.length === 0 && <li class="wg-others">No column matches</li>}
      </ul>
    </section>
  );
}
