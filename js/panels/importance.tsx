import "./importance.css";
import { Notice, Segmented, Select } from "../components/controls";
import { useKept } from "../explorer/kept";
import type { Panel } from "../explorer/panel";
import { useCohort, useInfo, useShared } from "../explorer/state";
import { useRequest } from "../host/hooks";
import { Elimination } from "./importance/elimination";
import { Ranking, Swarm } from "./importance/rankings";

const MEASURES = {
  swarm: ["SHAP", "Which columns move the output most, and which way?"],
  permutation: ["Permutation", "How much does shuffling a column hurt?"],
  compared: ["Side by side", "Do the measures agree on which columns matter?"],
  elimination: ["Elimination", "How few columns does the model need?"],
} as const;
type Measure = keyof typeof MEASURES;

function Importance() {
  const { truth } = useInfo();
  const [target, scale, cohort] = [useShared("target"), useShared("scale"), useCohort()];
  const [measure, setMeasure] = useKept<Measure>("importance.measure", "swarm");
  const [scoring, setScoring] = useKept<string | null>("importance.scoring", null);
  const scored = truth && measure !== "swarm";
  const scorers = useRequest<[string, string][]>("importance.scorers", scored ? {} : null).value;
  const [title, question] = MEASURES[measure];

  function body() {
    if (measure === "swarm") return <Swarm params={{ target, scale, cohort }} />;
    if (measure === "compared")
      return (
        <Ranking
          key={measure}
          name={measure}
          label="Rankings side by side"
          params={{ target, scale, cohort, scoring }}
          hint="Each cell: rank and value. Orange: far from that column's median rank."
        />
      );
    if (!truth)
      return (
        <Notice>{`${title} needs the true values. Pass y along with the model and X.`}</Notice>
      );
    const params = { target, cohort, scoring };
    if (measure === "elimination") return <Elimination params={params} />;
    return <Ranking key={measure} name={measure} label="Permutation importance" params={params} />;
  }

  return (
    <div class="wg-importance">
      <div class="wg-caption">
        <Segmented<Measure>
          label="Measure"
          value={measure}
          options={Object.entries(MEASURES).map(([name, [text]]) => [name as Measure, text])}
          onChange={setMeasure}
        />
        <span class="wg-question">{question}</span>
        {scored && scorers && (
          <span class="wg-field">
            Score
            <Select
              label="Score"
              value={scoring ?? scorers[0][0]}
              options={scorers}
              onChange={setScoring}
            />
          </span>
        )}
      </div>
      {body()}
    </div>
  );
}

export default { title: "Importance", order: 20, View: Importance } satisfies Panel;
