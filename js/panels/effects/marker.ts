// The row's place on a heat map. Its prediction at every cell is fetched before any drag.

import { useMemo, useRef } from "preact/hooks";
import type { Cell } from "../../components/slider";
import { useActions, useScenario, withEdit } from "../../explorer/state";
import { useLast, useRedraw, useStream } from "../../host/hooks";
import { useBusy } from "../../host/root";

interface Side {
  /** The first `size` are the heat map's own. `x` is null off the map. */
  stops: { cell: Cell; x: number | null }[];
  size: number;
  original: number;
}

interface Own {
  sides: Side[];
  /** The first side's stops by the second's. */
  predictions: Float64Array;
}

/** `pair` is the columns across and down. A place is the position of a stop on each side. */
export function useMarker(pair: number[] = []) {
  const [scenario, { set }, redraw] = [useScenario(), useActions(), useRedraw()];
  const { row, target, edits } = scenario;
  const others = edits.filter(({ column }) => !pair.includes(column));
  const slot = useMemo<{ own?: Own; asked?: object; held?: number[] }>(
    () => ({}),
    [JSON.stringify([row, target, others, pair])],
  );
  const { own } = slot;
  const committed = own?.sides.map(({ stops, original }, side) => {
    const edit = edits.find(({ column }) => column === pair[side]);
    return edit ? stops.findIndex(({ cell }) => cell.key === edit.key) : original;
  });
  const known = committed?.every((stop) => stop >= 0);
  // An edit that is among the stops asks for nothing.
  if (!known && pair.length) slot.asked = { ...scenario, pair };
  const { busy, error } = useStream<Own>("effects.own_surface", slot.asked ?? null, (part) => {
    slot.own = part;
  });
  useBusy(busy);

  function commit(place: number[]) {
    if (!own) return;
    const edited = own.sides.reduce(
      (all, { stops, original }, side) =>
        withEdit(all, pair[side], place[side] === original ? undefined : stops[place[side]].cell),
      latest.current,
    );
    set({ edits: edited });
  }
  const latest = useRef(edits);
  latest.current = edits;

  const place = slot.held ?? (known ? committed : undefined);
  const shown = useMemo(() => own && place && describe(own, place), [own, place?.join()]);
  const last = useLast(shown && { pair: pair.join(), shown });
  return {
    ...(shown ?? (!error && last?.pair === pair.join() ? last.shown : undefined)),
    stale: !shown,
    error,
    moved: others.length < edits.length,
    reset: () => set({ edits: others }),
    drag(to: number[]) {
      if (own) slot.held = to;
      redraw();
    },
    release() {
      if (slot.held) commit(slot.held);
      slot.held = undefined;
      redraw();
    },
    step(side: number, direction: number) {
      if (!own || !place) return;
      const { stops, size, original } = own.sides[side];
      const from = stops[place[side]].x;
      const ahead = [...stops.keys()]
        .filter((k) => (k < size || k === original) && stops[k].x !== null)
        .map((k) => ({ k, gap: from === null ? 1 : ((stops[k].x as number) - from) * direction }))
        .filter(({ gap }) => gap > 0)
        .sort((a, b) => a.gap - b.gap);
      if (ahead.length) commit(place.map((stop, k) => (k === side ? ahead[0].k : stop)));
    },
  };
}

function describe({ sides, predictions }: Own, place: number[]) {
  const point = (at: number[]) => {
    const [x, y] = sides.map(({ stops }, side) => stops[at[side]].x);
    return x === null || y === null ? undefined : [{ x, y }];
  };
  return {
    prediction: predictions[place[0] * sides[1].stops.length + place[1]],
    cells: sides.map(({ stops }, side) => stops[place[side]].cell),
    at: point(place),
    was: point(sides.map(({ original }) => original)),
  };
}
