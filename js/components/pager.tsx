import { Button } from "./controls";
import { count } from "./format";

/** The `rows` of one page, counted from 0, out of `total`. */
export interface Page<Line> {
  rows: Line[];
  page: number;
  size: number;
  total: number;
}

export const NO_PAGE: Page<never> = { rows: [], page: 0, size: 1, total: 0 };

/** "7–12 of 200". */
export const pageText = ({ rows, page, size, total }: Page<unknown>) =>
  `${count(page * size + 1)}–${count(page * size + rows.length)} of ${count(total)}`;

interface Props extends Omit<Page<unknown>, "rows"> {
  /** Gets 1 or -1. */
  turn: (step: number) => void;
}

export function Pager({ page, size, total, turn }: Props) {
  return (
    <span class="wg-field">
      <Button label="Previous page" disabled={page === 0} onClick={() => turn(-1)}>
        ‹
      </Button>
      <Button label="Next page" disabled={(page + 1) * size >= total} onClick={() => turn(1)}>
        ›
      </Button>
    </span>
  );
}
