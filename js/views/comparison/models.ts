// Each model's answers for the one scenario on screen, fetched as the Row view fetches its own.

import { useMemo } from "preact/hooks";
import type { Info } from "../../explorer/contract";
import type { Scenario } from "../../explorer/state";
import { useTrait } from "../../host/hooks";
import { Answers } from "../../panels/row/answers";
import { useFollowing } from "../../panels/row/following";
import { useExplanation } from "../../panels/row/scrubbing";

/** What whyglass/widgets/comparison.py has in place of an Explorer's panels. */
interface Compared extends Omit<Info, "panels"> {
  /** `places` says where the model has each of the first model's outputs. */
  models: { name: string; places: number[] }[];
  shareScale: boolean;
}

export const useCompared = () => useTrait<Compared>("_info");

/** By the model's position. None is the red or blue that stands for a sign. */
export const COLOURS = ["#14a38b", "#ef8a17", "#8b5cf6", "#d95fb3"];

interface Hand {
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
  const explanation = useExplanation(answers, committed, feature, touched);
  const sweep = dragging && touched !== undefined ? answers.peek(committed, touched) : undefined;
  return {
    ...{ model, name, colour: COLOURS[model], answers, committed, scenario },
    ...explanation,
    ...useFollowing(answers, explanation, { scenario, dragging, touched, sweep }),
  };
}
