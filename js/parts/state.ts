// What the views of a text and of an image share: see whyglass/widgets/media/parts.py.

import { useLast, useRequest, useTrait } from "../host/hooks";
import { useSurroundings } from "../host/root";

export interface Info {
  outputs: { label: string; name: string }[];
  kind: string;
  inputs: number;
  longest: number;
}

export interface Weighed {
  output: number;
  weights: Float64Array;
  stderr: Float64Array;
  fidelity: number | null;
  caution: string | null;
}

export interface Estimate<Class extends Weighed = Weighed> {
  samples: number;
  exact: boolean;
  classes: Class[];
}

export const useInfo = () => useTrait<Info>("_info");

/** The outputs in order of their predictions, highest first. */
const ranked = (predictions: Float64Array) =>
  [...predictions.keys()].sort((a, b) => predictions[b] - predictions[a]);

/** The top few outputs, with the target in last place if it is not among them. */
export function leading(predictions: Float64Array, target: number, most: number) {
  const top = ranked(predictions).slice(0, most);
  return top.includes(target) ? top : [...top.slice(0, -1), target];
}

/** The input on screen and its predictions. `names` are those of the widget's traits. */
export function useParts(
  names: { position: string; hidden: string; edit?: string },
  edit?: string,
) {
  const { host } = useSurroundings();
  const { outputs } = useInfo();
  const [position, hidden] = [useTrait<number>(names.position), useTrait<number[]>(names.hidden)];
  const [target, method] = [useTrait<number>("target"), useTrait<string>("method")];
  const changed = edit !== undefined || hidden.length > 0;
  const whole = useRequest<Float64Array>("predict", { position });
  const altered = useRequest<Float64Array>("predict", changed ? { position, edit, hidden } : null);
  const now = changed ? altered : whole;
  const last = useLast(now.stale ? undefined : now.value);
  const original = whole.stale ? undefined : whole.value;
  const restored = { [names.hidden]: [], ...(names.edit && { [names.edit]: null }) };
  return {
    position,
    hidden,
    target,
    method,
    changed,
    /** For the input as it was given. */
    original,
    predictions: now.error ? undefined : last,
    stale: now.stale,
    error: now.error,
    set: host.set,
    restore: () => host.set(restored),
    toggle(part: number) {
      const others = hidden.filter((other) => other !== part);
      const next = others.length < hidden.length ? others : [...others, part];
      host.set({ [names.hidden]: next.sort((a, b) => a - b) });
    },
    /** Among many classes, a view of the predicted one moves on to the next input's. */
    open(position: number, picked?: number) {
      const follows = outputs.length > 2 && original && ranked(original)[0] === target;
      const next = follows ? (picked ?? target) : target;
      host.set({ ...restored, [names.position]: position, target: next });
    },
  };
}

export type Parts = ReturnType<typeof useParts>;
