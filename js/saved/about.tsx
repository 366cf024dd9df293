import panels from "all:panels";
import { count } from "../components/format";
import type { Contents } from "./contents";

const counted = (total: number, noun: string) => `${count(total)} ${noun}${total === 1 ? "" : "s"}`;

/** What the file holds and lacks, for whoever sends it and whoever gets it. */
export function About({ contents }: { contents: Contents }) {
  const { traits, cells, columns, outputs, left, crowd } = contents;
  const { _info: info, _pins: pins } = traits;
  const fixed = info.columns.length - columns.length;
  const estimated = outputs.some(({ points }) => points.some(({ stderr }) => stderr));
  const tabs = left.panels
    .flatMap((name) => panels[name] ?? [])
    .sort((a, b) => a.order - b.order)
    .map(({ title }) => title);
  const held = [
    `${count(cells.length)} of the data's ${counted(info.rows, "row")}: every value, the row's ` +
      `label${info.truth ? ", its true outcome" : ""} and the model's prediction.`,
    pins.length > 0 && `${counted(pins.length, "scenario")}, with names and changed values.`,
    `Predictions and ${estimated ? "estimated SHAP values, with their errors," : "exact SHAP values"}` +
      ` at each position of ${counted(columns.length, "control")}.`,
    `Averages and counts of other rows, never of fewer than ${crowd}.`,
  ];
  const absent = [
    "Any other row's values, label or explanation.",
    "Rare levels, extreme values, and single rows' curves.",
    "The model and its background rows.",
  ];
  const off = [
    "Changing several values at once, or typing them.",
    fixed > 0 && `Changing the ${counted(fixed, "weaker column")} that did not fit.`,
    left.outputs > 0 &&
      `The ${count(left.outputs)} other ${info.kind === "value" ? "outputs" : "classes"}.`,
    "LIME, realism, class flips, pinning, sorting and searching.",
    left.scale && "Switching the scale.",
    tabs.length > 0 && `The other tabs: ${tabs.join(", ")}.`,
  ];
  const lists = { "This page contains": held, "It does not contain": absent, "Needs Python": off };
  return (
    <section class="wg-saved-section wg-about" aria-label="What this page contains">
      {Object.entries(lists).map(([title, items]) => (
        <div key={title}>
          <h2>{title}</h2>
          <ul>{items.map((item) => item && <li key={item}>{item}</li>)}</ul>
        </div>
      ))}
    </section>
  );
}
