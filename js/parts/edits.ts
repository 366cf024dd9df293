/** How many items two sequences share at their start, and how many of the rest at their end. */
export function sharedEnds<T>(a: ArrayLike<T>, b: ArrayLike<T>): [number, number] {
  const most = Math.min(a.length, b.length);
  let [head, tail] = [0, 0];
  while (head < most && a[head] === b[head]) head++;
  while (head + tail < most && a[a.length - 1 - tail] === b[b.length - 1 - tail]) tail++;
  return [head, tail];
}

/** A text as a text area holds it, with a line feed for every kind of line break. */
export const asTyped = (text: string) => text.replace(/\r\n?/g, "\n");

/** `text` with the change that was typed into it, and its own line breaks everywhere else. */
export function edited(text: string, typed: string): string {
  const units = text.match(/\r\n|./gs) ?? [];
  const [head, tail] = sharedEnds(asTyped(text), typed);
  const middle = typed.slice(head, typed.length - tail);
  const spliced = [...units.slice(0, head), middle, ...units.slice(units.length - tail)].join("");
  // A carriage return and a new line feed after it would merge into one break.
  const whole = asTyped(spliced) === typed ? spliced : typed;
  // Half of a surrogate pair cannot be sent as UTF-8.
  return whole.replace(/\p{Surrogate}/gu, "\uFFFD");
}
