import { useMemo, useState } from "preact/hooks";
import { Notice } from "../../components/controls";
import { typedNumber } from "../../components/format";
import { exact, members, named } from "./solved";

const MOST_LISTED = 128;
const LARGEST = 1e100;

interface Props {
  players: string[];
  payoffs: number[];
  /** The coalitions that the order on screen passes through. */
  path: number[];
  onChange: (payoffs: number[]) => void;
}

/** A box for each coalition, smallest first; in a large game, for those on the path. */
export function Payoffs({ players, payoffs, path, onChange }: Props) {
  const [draft, setDraft] = useState<{ coalition: number; text: string }>();
  const all = useMemo(
    () =>
      [...payoffs.keys()].sort((a, b) => members(players, a).length - members(players, b).length),
    [],
  );
  const read = (text: string) => {
    const value = typedNumber(text);
    return value !== null && Math.abs(value) <= LARGEST ? value : null;
  };
  const refused = draft && read(draft.text) === null;

  function type(coalition: number, text: string) {
    setDraft({ coalition, text });
    const value = read(text);
    if (value !== null) onChange(payoffs.map((old, k) => (k === coalition ? value : old)));
  }

  return (
    <>
      <div class="wg-payoffs">
        {(all.length > MOST_LISTED ? path : all).map((coalition) => (
          <label key={coalition} data-current={path.includes(coalition)}>
            <span>{named(players, coalition)}</span>
            <input
              class="wg-input"
              value={draft?.coalition === coalition ? draft.text : exact(payoffs[coalition])}
              aria-invalid={draft?.coalition === coalition && refused}
              onInput={(event) => type(coalition, event.currentTarget.value)}
              onBlur={() => setDraft(undefined)}
            />
          </label>
        ))}
      </div>
      <Notice>{refused && "That is not a number yet, so the last payoff stands."}</Notice>
    </>
  );
}
