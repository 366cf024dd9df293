import { Button } from "./controls";

interface Props {
  /** From 0. */
  page: number;
  size: number;
  total: number;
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
