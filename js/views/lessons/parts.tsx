// What the teaching widgets share.

import "./lessons.css";
import { useEffect, useState } from "preact/hooks";
import { Button } from "../../components/controls";
import { signed } from "../../components/format";

/** A change, with its sign and its colour. */
export function Signed({ value, text = signed(value) }: { value: number; text?: string }) {
  const sign = Math.abs(value) < 1e-12 ? 0 : Math.sign(value);
  return (
    <span class="wg-signed" data-sign={sign} data-value={value}>
      {text}
    </span>
  );
}

interface StepperProps {
  noun: string;
  at: number;
  length: number;
  /** Milliseconds between steps while playing. */
  pace: number;
  onChange: (at: number) => void;
}

export function Stepper({ noun, at, length, pace, onChange }: StepperProps) {
  const [playing, setPlaying] = useState(false);
  const last = at === length - 1;
  useEffect(() => {
    if (!playing) return;
    if (last) return setPlaying(false);
    const timer = setTimeout(() => onChange(at + 1), pace);
    return () => clearTimeout(timer);
  }, [playing, at]);

  function play() {
    if (last) onChange(0);
    setPlaying(!playing);
  }

  return (
    <span class="wg-field">
      <Button label={`Previous ${noun}`} disabled={at === 0} onClick={() => onChange(at - 1)}>
        ‹
      </Button>
      <Button label={`Next ${noun}`} disabled={last} onClick={() => onChange(at + 1)}>
        ›
      </Button>
      <Button pressed={playing} onClick={play}>
        Play
      </Button>
    </span>
  );
}
