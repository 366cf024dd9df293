// The answer to ShapleyGame.solve. A coalition is a number whose bits are its players.

export interface Order {
  number: number;
  order: number[];
  path: number[];
  /** By player. */
  gains: number[];
}

export interface Solved {
  values: number[];
  orders: Order[];
  current: Order;
  player: number;
  joins: { coalition: number; gain: number; orders: number }[];
  ends: [number, number];
  reach: [number, number];
  twins: [number, number][];
  dummies: number[];
  parts: [number, number];
}

/** With enough digits to check the arithmetic by hand. */
export const exact = (value: number) =>
  Math.abs(value) < 1e-12
    ? "0"
    : String(Math.abs(value) >= 1e5 ? Math.round(value) : Number(value.toPrecision(5))).replace(
        "-",
        "−",
      );

export const gain = (value: number) => (value >= 1e-12 ? "+" : "") + exact(value);

export const members = (players: string[], coalition: number) =>
  players.filter((_, k) => (coalition >> k) & 1);

export const named = (players: string[], coalition: number) =>
  members(players, coalition).join(" + ") || "nobody";
