import { Chart } from "../../components/chart";
import { Notice } from "../../components/controls";
import { useInfo } from "../../explorer/state";
import { type Drawn, Figure, portion, useDrawn } from "./parts";
import { Surface } from "./surface";

interface Props {
  pair: number[];
  onChoose: (a: number, b: number) => void;
}

/** The heat map of a pair of columns, and the matrix from which to choose another. */
export function Pairs({ pair, onChoose }: Props) {
  const { columns } = useInfo();
  const answer = useDrawn<Drawn & { trees: boolean; units: string }>("strengths", {});
  return (
    <div class="wg-effects-split wg-effects-pairs">
      <Surface pair={pair} />
      <Figure title="Which pairs act together?" answer={answer}>
        {({ trees, spec, data, rows, total, units }) =>
          trees ? (
            <>
              <Chart
                label="Interaction strengths"
                {...{ spec, data }}
                dimmed={answer.stale}
                onClick={({ a, b }) => typeof a === "number" && onChoose(a, b as number)}
              />
              <p class="wg-legend">
                {`Mean size of each pair's joint effect on ${units}, over ${portion(rows, total, "row")}. `}
                {data.rows.length + 1 < columns.length &&
                  `The ${portion(data.rows.length + 1, columns.length, "column")} with the strongest pairs. `}
                Click a cell to open that pair.
              </p>
            </>
          ) : (
            <Notice>
              Interaction strengths need a tree model. The heat map works for any model: choose its
              two columns above.
            </Notice>
          )
        }
      </Figure>
    </div>
  );
}
