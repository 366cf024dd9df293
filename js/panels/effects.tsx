import "./effects.css";
import { useLayoutEffect } from "preact/hooks";
import { Notice, Segmented } from "../components/controls";
import { ColumnChoice } from "../explorer/choices";
import { useKept } from "../explorer/kept";
import type { Panel } from "../explorer/panel";
import { useActions, useInfo, useScenario, useShared } from "../explorer/state";
import { useRequest } from "../host/hooks";
import { Curves } from "./effects/curves";
import { Dependence } from "./effects/dependence";
import { Multiples } from "./effects/multiples";
import { Pairs } from "./effects/pairs";

type Mode = "one" | "two" | "all";

function Effects() {
  const [{ columns }, scenario, feature] = [useInfo(), useScenario(), useShared("_feature")];
  const { selectColumn } = useActions();
  const [mode, setMode] = useKept<Mode>("effects.mode", "one");
  const [chosen, setChosen] = useKept<number | undefined>("effects.second", undefined);
  const paired = chosen === feature ? undefined : chosen;
  const lacking = feature === null || (mode === "two" && paired === undefined);
  const strongest = useRequest<number[]>("effects.strongest", lacking ? scenario : null);
  useLayoutEffect(() => {
    if (!lacking || strongest.stale || !strongest.value) return;
    if (feature === null) selectColumn(strongest.value[0]);
    else setChosen(strongest.value.find((column) => column !== feature));
  }, [lacking, feature, strongest.value, strongest.stale]);
  // A row that the model refuses has no strongest columns, and any will do.
  const column = feature ?? (strongest.error ? 0 : undefined);
  const other = paired ?? (strongest.error ? Number(column === 0) : undefined);

  const modes: [Mode, string][] = [
    ["one", "One column"],
    ["two", "Two columns"],
    ["all", "All columns"],
  ];
  return (
    <div class="wg-effects">
      <div class="wg-caption">
        <span class="wg-field">
          How does the prediction change with
          {mode === "all" || column === undefined ? (
            " each column"
          ) : (
            <ColumnChoice label="Plotted column" value={column} onChange={selectColumn} />
          )}
          {mode === "two" && other !== undefined && (
            <>
              and
              <ColumnChoice label="Second column" value={other} but={column} onChange={setChosen} />
            </>
          )}
          ?
        </span>
        {columns.length > 1 && (
          <Segmented label="Effects of" value={mode} options={modes} onChange={setMode} />
        )}
      </div>
      <Notice error>{strongest.error}</Notice>
      {mode === "all" ? (
        <Multiples
          onChoose={(column) => {
            selectColumn(column);
            setMode("one");
          }}
        />
      ) : column === undefined || (mode === "two" && other === undefined) ? (
        <div class="wg-skeleton" />
      ) : mode === "one" ? (
        <>
          <Curves column={column} />
          <Dependence column={column} />
        </>
      ) : (
        <Pairs
          pair={[column, other as number]}
          onChoose={(a, b) => {
            // The selected column stays selected if it is one of the two.
            if (b !== column) selectColumn(a);
            setChosen(b === column ? a : b);
          }}
        />
      )}
    </div>
  );
}

export default { title: "Effects", order: 30, View: Effects } satisfies Panel;
