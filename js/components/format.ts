// Numbers in the page read as they do in the charts: see whyglass/charts/scales.py.

const DIGITS = new Intl.NumberFormat("en-US", {
  minimumSignificantDigits: 3,
  maximumSignificantDigits: 3,
});
const WHOLE = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });

/** Three significant digits, or all whole digits. */
export function number(value: number): string {
  const size = Math.abs(value);
  if (size < 1e-12) return "0";
  const extreme = size < 1e-4 || size >= 1e12;
  const text = extreme ? size.toExponential(2) : (size >= 1e3 ? WHOLE : DIGITS).format(size);
  return value < 0 ? `−${text}` : text;
}

export const signed = (value: number) => (value >= 1e-12 ? "+" : "") + number(value);

export const count = (value: number) => WHOLE.format(value);

/** A probability, which reads as certain only when it is. */
export function percent(value: number): string {
  if (value > 0 && value < 1e-4) return "<0.01%";
  if (value < 1 && value > 0.9994) return ">99.9%";
  return `${Number((value * 100).toPrecision(3))}%`;
}

/** A prediction of an output of this kind. */
export const reading = (value: number, kind: string) =>
  kind === "probability" ? percent(value) : number(value);

/** A typed number, or null for anything else. */
export function typedNumber(text: string): number | null {
  const value = Number(text.trim().replace("−", "-") || Number.NaN);
  return Number.isFinite(value) ? value : null;
}

/** What to call each scale other than the prediction's own. */
export const SCALE_NAMES: Record<string, string> = {
  "log-odds": "log-odds",
  log: "log scale",
  raw: "raw score",
};
