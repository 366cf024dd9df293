import { useState } from "preact/hooks";
import { Button, Notice } from "../components/controls";
import { typedNumber } from "../components/format";
import { useCall, useTrait } from "../host/hooks";
import { exact } from "./lessons/solved";

interface Info {
  prompt: string;
  choices: string[] | null;
  unit: string;
}

interface Verdict {
  correct: boolean;
  hint?: string;
  answer?: number | string;
  why?: string;
}

export default function Question() {
  const { prompt, choices, unit } = useTrait<Info>("_info");
  const [chosen, setChosen] = useState<number>();
  const [text, setText] = useState("");
  const [verdict, setVerdict] = useState<Verdict>();
  const [check, reveal] = [useCall<Verdict>("check"), useCall<Verdict>("reveal")];

  function choose(response: number) {
    setChosen(response);
    check.call({ response }, setVerdict);
  }

  function submit() {
    const response = typedNumber(text);
    if (response !== null) check.call({ response }, setVerdict);
    else setVerdict({ correct: false, hint: "Type a number, such as 2.5." });
  }

  const { correct, hint, answer, why } = verdict ?? {};
  const said =
    typeof answer === "number" ? `${exact(answer)} ${unit}`.trim().replace(" %", "%") : answer;
  return (
    <div class="wg-panel wg-lesson wg-exercise">
      <p>{prompt}</p>
      <div class="wg-responses">
        {choices ? (
          choices.map((choice, k) => (
            <Button key={k} pressed={k === chosen} onClick={() => choose(k)}>
              {choice}
            </Button>
          ))
        ) : (
          <>
            <input
              class="wg-input"
              aria-label="Your answer"
              value={text}
              onInput={(event) => setText(event.currentTarget.value)}
              onKeyDown={(event) => event.key === "Enter" && submit()}
            />
            {unit}
            <Button onClick={submit}>Check</Button>
          </>
        )}
      </div>
      <Notice error>{check.error ?? reveal.error}</Notice>
      <div role="status">
        {verdict && (
          <div class="wg-verdict" data-correct={correct}>
            {hint ? (
              <>
                <b>{hint}</b> Try again, or{" "}
                <Button onClick={() => reveal.call({}, setVerdict)}>Show the answer</Button>
              </>
            ) : (
              <>
                <b>
                  {correct ? "Right:" : "The answer:"} {said}.
                </b>{" "}
                {why}
              </>
            )}
          </div>
        )}
      </div>
    </div>
  );
}
