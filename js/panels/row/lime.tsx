// LIME beside SHAP. The fits at all kernel widths are fetched, so its slider needs no kernel.

import { useMemo, useState } from "preact/hooks";
import { Notice } from "../../components/controls";
import { count, number, reading } from "../../components/format";
import { Slider } from "../../components/slider";
import { type Scenario, useInfo, useShared } from "../../explorer/state";
import { useLast, useStream } from "../../host/hooks";
import { useBusy } from "../../host/root";
import { scenarioKey } from "./answers";
import { Amount } from "./columns";
import { type Span, sum } from "./frame";

/** What all the fits to one neighbourhood share. Their numbers are in the order of `columns`. */
interface Setting {
  widths: Float64Array;
  samples: number;
  columns: Float64Array;
  conditions: string[];
}

interface Fit {
  step: number;
  weights: Float64Array;
  stderr: Float64Array;
  fidelity: number;
  local: number;
  caution: string | null;
  /** It comes with the first fit, which is that of the default width. */
  setting?: Setting;
}

/** `hidden` are the columns without a line, whose weights are shown as one. */
export function useLime(scenario: Scenario, on: boolean, moving: boolean, hidden: number[]) {
  const { row, edits, target } = scenario;
  const params = on ? { row, edits, target } : null;
  const fits = useMemo<Fit[]>(() => [], [on, scenarioKey({ ...scenario, scale: "auto" })]);
  const { busy, error } = useStream<Fit>("row.lime", params, (fit) => fits.push(fit));
  useBusy(busy);
  const [chosen, choose] = useState<number>();
  const [scrubbing, setScrubbing] = useState(false);
  const fresh = fits.find(({ step }) => step === (chosen ?? fits[0].step));
  const last = useLast(fresh && { fit: fresh, setting: fits[0].setting as Setting });
  const shown = on && !error ? last : undefined;

  const folded = new Set(hidden);
  const rest = ({ weights }: Fit) =>
    sum(
      Array.from(weights, (weight, k) =>
        folded.has(shown?.setting.columns[k] ?? -1) ? weight : 0,
      ),
    );
  // While the width is dragged, the bars' scale reaches every fit.
  const reached = shown ? [shown.fit, ...(scrubbing ? fits : [])] : [];
  const ends = reached.flatMap((fit) => {
    const spread = (sign: number) =>
      fit.weights.map((w, k) => w + (scrubbing ? 0 : sign * fit.stderr[k]));
    return [Math.min(...spread(-1)), Math.max(...spread(1)), rest(fit)];
  });
  const span: Span = [Math.min(0, ...ends), Math.max(0, ...ends)];
  return {
    ...shown,
    error,
    step: chosen ?? shown?.fit.step,
    rest: shown && hidden.length ? rest(shown.fit) : undefined,
    size: { span, largest: 0, dimmed: moving || !fresh },
    choose(step: number, held: boolean) {
      choose(step);
      setScrubbing(held);
    },
  };
}

type Lime = ReturnType<typeof useLime>;

export function LimeCaption() {
  const { name } = useInfo().outputs[useShared("target")];
  return (
    <div class="wg-caption wg-lime-caption">
      <span>Which conditions matter nearby?</span>
      <span>LIME, on {name}</span>
    </div>
  );
}

/** A column's condition and weight; without a column, the sum for those that have no line. */
export function LimeWeight({ lime, column }: { lime: Lime; column?: number }) {
  const { fit, setting, size } = lime;
  const k = column === undefined ? -1 : (setting?.columns.indexOf(column) ?? -1);
  const condition = setting?.conditions[k];
  return (
    <span class="wg-lime">
      <span class="wg-condition" title={condition} data-dimmed={size.dimmed}>
        {condition}
      </span>
      <Amount
        method="lime"
        {...size}
        value={column === undefined ? lime.rest : fit?.weights[k]}
        stderr={fit?.stderr[k]}
      />
    </span>
  );
}

/** The kernel's width, and how well the surrogate fits at it. */
export function LimeFit({ lime }: { lime: Lime }) {
  const { fit, setting, step, size, error } = lime;
  const { kind } = useInfo();
  const stops = Array.from(setting?.widths ?? [], (width, k) => ({
    key: String(k),
    text: number(width),
    x: width,
  }));
  if (error) return <Notice error>{`LIME could not be fitted. ${error}`}</Notice>;
  if (!fit || !setting || step === undefined) return <div class="wg-fit">Sampling…</div>;
  return (
    <div class="wg-fit">
      <span class="wg-field">
        Kernel width
        <Slider
          label="Kernel width"
          logarithmic
          stops={stops}
          value={stops[step]}
          onInput={({ key }) => lime.choose(Number(key), true)}
          onCommit={({ key }) => lime.choose(Number(key), false)}
        />
        <b>{stops[step].text}</b>
      </span>
      <p data-dimmed={size.dimmed}>
        Fidelity <b data-fidelity={fit.fidelity}>{fit.fidelity.toFixed(2)}</b>. The surrogate gives{" "}
        <b>{reading(fit.local, kind)}</b>, from {count(setting.samples)} samples. Whiskers: ± 1 s.e.
      </p>
      {fit.caution && (
        <p class="wg-odd" role="note" data-dimmed={size.dimmed}>
          {fit.caution}
        </p>
      )}
    </div>
  );
}
