// Each model's answers for the one scenario on screen, fetched as the Row view fetches its own.

import { useMemo } from "preact/hooks";
import type { Info } from "../../explorer/contract";
import type { Scenario } from "../../explorer/state";
import { useLast, useTrait } from "../../host/hooks";
import { useBusy } from "../../host/root";
import { Answers, scenarioKey } from "../../panels/row/answers";
import { frameOf } from "../../panels/row/frame";
import type { Explained } from "../../panels/row/pushes";
import { stopOf, useExplanation } from "../../panels/row/scrubbing";

/** What whyglass/widgets/comparison.py adds to an Explorer's facts. */
interface Compared extends Info {
  /** `places` says where the model has each of the first model's outputs. */
  models: { name: string; places: number[] }[];
  shareScale: boolean;
}

export const useCompared = () => useTrait<Compared>("_info");

/** By the model's position. None is the red or blue that stands for a sign. */
export const COLOURS = ["#14a38b", "#ef8a17", "#8b5cf6", "#d95fb3"];

export interface Hand {
  /** The scenario that the kernel knows of, and the one under the hand. */
  committed: Scenario;
  scenario: Scenario;
  dragging: boolean;
  touched?: number;
}

export type Side = ReturnType<typeof useSide>;

/** One model's part of the view. Its scenarios name the model, and its own place for the target. */
export function useSide(model: number, hand: Hand, feature: number | null) {
  const { models, shareScale } = useCompared();
  const { name, places } = models[model];
  const own = ({ target, scale, ...rest }: Scenario) => ({
    ...{ ...rest, model, target: places[target] },
    scale: shareScale ? scale : ("prediction" as const),
  });
  const [committed, scenario] = [own(hand.committed), own(hand.scenario)];
  const { touched, dragging } = hand;
  const answers = useMemo(() => new Answers(), []);
  const { row, settled, error } = useExplanation(answers, committed, feature, touched);
  const stop = (column?: number | null) =>
    row && column != null ? stopOf(scenario, row, column) : undefined;
  const answer = row && answers.find(scenario, stop(touched));
  const failure = answer?.error ?? error;
  useBusy(dragging && !answer?.shap && !failure);

  const current = useMemo<Explained | undefined>(() => {
    if (!row || !answer?.shap) return undefined;
    const was = scenario.edits.length ? answers.find({ ...scenario, edits: [] })?.shap : undefined;
    const prediction = answer.prediction as number;
    return { scenario, row, prediction, shap: answer.shap, was: was?.output };
  }, [answer?.shap, scenarioKey(scenario)]);
  const explained = useLast(current);
  const anchor = useLast(dragging ? undefined : explained) ?? explained;
  const inHand = dragging && touched !== undefined ? answers.peek(committed, touched) : undefined;
  const frame = useMemo(
    () => anchor && frameOf(anchor.shap, touched, inHand),
    [anchor, inHand, inHand?.version],
  );
  return {
    ...{ model, name, colour: COLOURS[model], answers, committed, scenario, row, settled, stop },
    ...{ answer, failure, explained, frame, current: Boolean(current) },
    lastPrediction: useLast(answer?.prediction),
  };
}
