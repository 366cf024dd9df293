import { Button } from "../../components/controls";
import type { Cell } from "../../components/slider";
import { ColumnControl, type Control } from "../../explorer/column-control";
import { useActions, useInfo, useShared } from "../../explorer/state";
import { useLast } from "../../host/hooks";
import { Amount } from "../../panels/row/columns";
import type { Side } from "./models";

/** Each model's SHAP value for these columns together, all on one scale. */
export function Amounts({ sides, columns }: { sides: Side[]; columns: number[] }) {
  const largest = Math.max(...sides.map(({ frame }) => frame?.largest ?? 0));
  return (
    <>
      {sides.map(({ model, explained, current }) => (
        <Amount
          key={model}
          largest={largest}
          dimmed={!current}
          value={explained && columns.reduce((sum, j) => sum + explained.shap.values[j], 0)}
          stderr={columns.length === 1 ? explained?.shap.stderr?.[columns[0]] : undefined}
        />
      ))}
    </>
  );
}

interface Props {
  sides: Side[];
  column: number;
  control?: Control;
  cell: Cell;
  original: Cell;
  onNear: () => void;
  onInput: (cell: Cell) => void;
  onCommit: (cell: Cell) => void;
}

/** A column's name, its one control, and its SHAP value in each model. */
export function Line({ sides, column, control, cell, original, onNear, onInput, onCommit }: Props) {
  const name = useInfo().columns[column];
  const [feature, { selectColumn }] = [useShared("_feature"), useActions()];
  const tried = sides.map((side) => side.answers.peek(side.committed, column)?.answers.get(""));
  const missing = useLast(tried.every(Boolean) ? !tried.some((one) => one?.error) : undefined);
  const edited = cell.key !== original.key;
  return (
    <li
      class="wg-line"
      data-column={column}
      data-edited={edited}
      onPointerEnter={onNear}
      onFocusIn={onNear}
    >
      <button
        type="button"
        class="wg-name"
        aria-pressed={column === feature}
        onClick={() => selectColumn(column)}
      >
        {name}
      </button>
      {control ? (
        <ColumnControl value={cell} {...{ control, original, missing, onInput, onCommit }} />
      ) : (
        <span />
      )}
      <span class="wg-tools">
        {edited && (
          <Button label={`Reset ${name} to ${original.text}`} onClick={() => onCommit(original)}>
            ↺
          </Button>
        )}
      </span>
      <Amounts sides={sides} columns={[column]} />
    </li>
  );
}
