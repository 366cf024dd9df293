import { useState } from "preact/hooks";
import { number, signed } from "../components/format";
import { clamp } from "../components/slider";
import type { Parts, Weighed } from "./state";

const STEPS: Record<string, number> = {
  ArrowRight: 1,
  ArrowDown: 1,
  ArrowLeft: -1,
  ArrowUp: -1,
  End: Infinity,
  Home: -Infinity,
};

/** A part's weight and its standard error, in words. */
export const weightText = ({ weights, stderr }: Weighed, part: number) =>
  signed(weights[part]) + (stderr[part] ? ` ± ${number(stderr[part])}` : "");

/** Attributes that make sibling elements the parts' switches: one tab stop, then the arrows. */
export function useToggles({ hidden, toggle }: Parts, count: number) {
  const [focused, setFocused] = useState(0);
  const pressed = new Set(hidden);
  return (part: number) => ({
    role: "button" as const,
    tabindex: part === Math.min(focused, count - 1) ? 0 : -1,
    "aria-pressed": pressed.has(part),
    "data-part": part,
    onClick() {
      setFocused(part);
      toggle(part);
    },
    onKeyDown(event: KeyboardEvent) {
      if (event.key === "Enter" || event.key === " ") toggle(part);
      else if (Object.hasOwn(STEPS, event.key)) {
        const next = clamp(part + STEPS[event.key], 0, count - 1);
        const group = (event.currentTarget as Element).parentElement;
        group?.querySelector<HTMLElement>(`[data-part="${next}"]`)?.focus();
        setFocused(next);
      } else return;
      event.preventDefault();
    },
  });
}
