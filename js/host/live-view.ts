import { type Item, parse, View } from "vega";
import { compile, type TopLevelSpec } from "vega-lite";
import type { Datum } from "./types";

export type Spec = Record<string, unknown>;

export interface Drawing {
  data: Record<string, readonly Datum[]>;
  signals: Record<string, unknown>;
  width: number;
  height?: number;
  /** Whether to keep the margins as they are, whatever the labels now need. */
  still?: boolean;
}

const PERIODS = [86_400_000, 3_600_000, 60_000, 1000];

/** A long-lived Vega view, in which only the data sets and signals that changed are replaced. */
export class LiveView {
  readonly view: View;
  private readonly fitted: boolean;
  private readonly names: { data: Set<string>; signals: Set<string> };
  private drawn: Drawing = { data: {}, signals: {}, width: 0 };
  private wanted?: Drawing;
  private running?: Promise<void>;

  constructor(container: HTMLElement, spec: Spec, renderer: "canvas" | "svg") {
    // Vega cannot fit a chart of several plots, or of cells of a set size, to a width.
    this.fitted = ("layer" in spec || "mark" in spec) && typeof spec.width !== "object";
    const autosize = this.fitted ? { autosize: { type: "fit-x", contains: "padding" } } : {};
    const compiled = compile({ ...spec, ...autosize } as TopLevelSpec).spec;
    this.names = {
      data: new Set(compiled.data?.map(({ name }) => name)),
      signals: new Set(compiled.signals?.map(({ name }) => name)),
    };
    this.view = new View(parse(compiled), { container, renderer, hover: true });
    // Browser tests find a mark's place through this.
    Object.assign(container, { live: this });
  }

  /** Resolves once this drawing, or a newer one, is on screen. */
  draw(drawing: Drawing): Promise<void> {
    this.wanted = drawing;
    this.running ??= this.run();
    return this.running;
  }

  /** The listener gets the record of the mark under the pointer. Axes and legends have none. */
  on(type: "click" | "pointermove", listener: (datum?: Datum) => void) {
    this.view.addEventListener(type, (_, item?: Item | null) =>
      listener(item?.mark.role === "mark" ? item.datum : undefined),
    );
  }

  /** The plotting area, in the window's pixels. */
  area() {
    const { view } = this;
    const picture = view.container()?.firstElementChild?.getBoundingClientRect();
    const [padding, [x, y]] = [view.padding() as { left: number; top: number }, view.origin()];
    const [left, top] = [(picture?.left ?? 0) + padding.left, (picture?.top ?? 0) + padding.top];
    return { left: left + x, top: top + y, width: view.width(), height: view.height() };
  }

  /** Pixels along a continuous scale as values, low to high, with no more digits than they have. */
  invert(channel: string, pixels: number[]): number[] {
    const scale = this.view.scale(channel);
    const size = channel === "x" ? this.view.width() : this.view.height();
    const values = pixels.map((at) => {
      // Rounding must not leave out a point that lies on the very edge.
      const pixel = at <= 0 ? -1 : at >= size ? size + 1 : at;
      const value = Number(scale.invert(pixel));
      const step = Math.abs(scale.invert(pixel + 1) - value);
      const period = scale.type === "utc" && PERIODS.find((length) => length <= 2 * step);
      if (period) return Math.round(value / period) * period;
      const digits = -Math.floor(Math.log10(step));
      if (!Number.isFinite(digits)) return value;
      if (digits > 0) return Number(value.toFixed(Math.min(digits, 100)));
      return Math.round(value / 10 ** -digits) * 10 ** -digits;
    });
    return values.sort((a, b) => a - b);
  }

  close() {
    this.wanted = undefined;
    this.view.finalize();
  }

  private async run() {
    await undefined;
    try {
      while (this.wanted) {
        const drawing = this.wanted;
        this.wanted = undefined;
        if (!this.apply(drawing)) continue;
        await this.view.runAsync();
        // A label that follows its mark has moved with the fit, and may stick out again.
        for (let tries = 0; tries < 3 && !drawing.still && this.overflows(); tries++) {
          await this.view.resize().runAsync();
        }
      }
    } finally {
      this.running = undefined;
    }
  }

  private overflows(): boolean {
    const { root } = this.view.scenegraph() as unknown as { root: { bounds: { x2: number } } };
    return this.fitted && this.view.origin()[0] + root.bounds.x2 > this.drawn.width - 8;
  }

  private apply(next: Drawing): boolean {
    const { view, drawn, names } = this;
    const changes = <T>(now: Record<string, T>, before: Record<string, T>, known: Set<string>) =>
      Object.entries(now).filter(([name, value]) => known.has(name) && value !== before[name]);
    const data = changes(next.data, drawn.data, names.data);
    const signals = changes(next.signals, drawn.signals, names.signals);
    const resized = this.fitted && (next.width !== drawn.width || next.height !== drawn.height);
    // Vega writes into the records that it is given.
    for (const [name, records] of data)
      view.data(
        name,
        records.map((record) => ({ ...record })),
      );
    for (const [name, value] of signals) view.signal(name, value);
    if (resized) view.width(next.width);
    if (resized && next.height) view.height(next.height);
    this.drawn = next;
    const changed = resized || data.length + signals.length > 0;
    if (resized || (changed && !next.still)) view.resize();
    return changed;
  }
}
