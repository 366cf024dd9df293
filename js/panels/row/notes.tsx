// What is said in sentences under the controls.

import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { Button, Notice } from "../../components/controls";
import { type Scenario, useActions } from "../../explorer/state";
import { useLast, useStream } from "../../host/hooks";
import { useBusy, useSurroundings } from "../../host/root";
import { type Answers, POINT, scenarioKey } from "./answers";

const PATIENCE_MS = 1500;

/**
 * Whether a wait has gone on too long. Until then the view is busy. After that the old text must
 * go, so that the view is current although a cell keeps the kernel.
 */
function useOverdue(waiting: boolean, key: string): boolean {
  const [late, setLate] = useState<string>();
  useEffect(() => {
    const timer = waiting ? setTimeout(() => setLate(key), PATIENCE_MS) : setLate(undefined);
    return () => clearTimeout(timer as number);
  }, [waiting, key]);
  useBusy(waiting && late !== key);
  return waiting && late === key;
}

/** Says why nothing is shown while a row is awaited for long. */
export function Waiting({ row, awaited }: { row: number; awaited: boolean }) {
  const overdue = useOverdue(awaited, String(row));
  return (
    <Notice>{overdue && "Waiting for the kernel. Any cells that are running come first."}</Notice>
  );
}

interface Props {
  scenario: Scenario;
  /** During a drag these sentences are about the value before it. */
  moving: boolean;
}

/** The explanation in two sentences. */
export function Words(props: Props & { answers: Answers; explained: boolean; failed: boolean }) {
  const { answers, scenario, explained, failed, moving } = props;
  const { offline } = useSurroundings().host;
  const words = answers.peek(scenario, POINT)?.words;
  const params = !words && explained && !failed && !offline ? scenario : null;
  const { busy, error } = useStream<string>("row.words", params, (text) => {
    answers.sweep(scenario, POINT).words = text;
  });
  const overdue = useOverdue(busy, scenarioKey(scenario));
  const last = useLast(words);
  const [copied, setCopied] = useState<string>();
  const excuse =
    (failed && "There is no prediction to put into words.") ||
    (offline &&
      explained &&
      "Summarising an edited row, and checking that it is realistic, need Python.") ||
    (overdue && "The summary is waiting for the kernel.") ||
    error;

  // Unlike the newer clipboard interface, this works on a notebook served without HTTPS.
  function copy(text: Element | null) {
    if (text) getSelection()?.selectAllChildren(text);
    if (document.execCommand("copy")) setCopied(words);
  }

  const sentences = useRef<HTMLParagraphElement>(null);
  return (
    <div class="wg-words">
      <p
        ref={sentences}
        data-dimmed={moving || !(words ?? excuse)}
        data-excuse={!words && Boolean(excuse)}
      >
        {words ?? excuse ?? last}
      </p>
      <Button disabled={!words} onClick={() => copy(sentences.current)}>
        {words && copied === words ? "Copied" : "Copy"}
      </Button>
    </div>
  );
}

interface Verdict {
  oddities: string[];
  nearest: { position: number; name: string }[];
}

/** A flag on an edited row that has left the data, with the real rows most like it. */
export function Realism({ scenario, moving }: Props) {
  const { offline } = useSurroundings().host;
  const { set } = useActions();
  const [key, edited] = [scenarioKey(scenario), scenario.edits.length > 0];
  const slot = useMemo<{ verdict?: Verdict }>(() => ({}), [key]);
  const params = edited && !offline ? scenario : null;
  const { busy, error } = useStream<Verdict>("row.realism", params, (verdict) => {
    slot.verdict = verdict;
  });
  const overdue = useOverdue(busy, key);
  const verdict = useLast(edited ? slot.verdict : null);
  if (error) return <Notice error>{error}</Notice>;
  if (overdue || !verdict?.oddities.length) return null;
  return (
    <div class="wg-odd" role="note" aria-label="Realism" data-dimmed={moving || busy}>
      <p>
        <b>Unlike the data, so the model may be guessing.</b> {verdict.oddities.join(" ")}
      </p>
      <span class="wg-field">
        Nearest real rows
        {verdict.nearest.map(({ position, name }) => (
          <Button key={position} onClick={() => set({ row: position, edits: [] })}>
            {name}
          </Button>
        ))}
      </span>
    </div>
  );
}
