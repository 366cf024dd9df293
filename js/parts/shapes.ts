export interface Shape {
  /** An SVG path that covers the segment's pixels. */
  area: string;
  /** An SVG path along its border. */
  border: string;
}

/** Each segment's shape, from the segment of each pixel, row by row. */
export function shapesOf(numbers: ArrayLike<number>, width: number, count: number): Shape[] {
  const height = numbers.length / width;
  const shapes = Array.from({ length: count }, () => ({ area: "", border: "" }));
  const at = (x: number, y: number) =>
    x < 0 || x >= width || y < 0 || y >= height ? -1 : numbers[y * width + x];

  for (let y = 0; y < height; y++) {
    for (const [part, x, length] of runs(width, (x) => at(x, y))) {
      shapes[part].area += `M${x} ${y}h${length}v1h${-length}z`;
    }
  }
  for (const side of [0, 1]) {
    const unlike = (own: number, neighbour: number) => (own === neighbour ? -1 : own);
    const step = 2 * side - 1;
    for (let y = 0; y < height; y++) {
      for (const [part, x, length] of runs(width, (x) => unlike(at(x, y), at(x, y + step)))) {
        shapes[part].border += `M${x} ${y + side}h${length}`;
      }
    }
    for (let x = 0; x < width; x++) {
      for (const [part, y, length] of runs(height, (y) => unlike(at(x, y), at(x + step, y)))) {
        shapes[part].border += `M${x + side} ${y}v${length}`;
      }
    }
  }
  return shapes;
}

/** The value, start and length of each run of equal values, except runs of -1. */
function* runs(length: number, value: (place: number) => number) {
  for (let start = 0, end = 1; start < length; start = end++) {
    const own = value(start);
    while (end < length && value(end) === own) end++;
    if (own >= 0) yield [own, start, end - start];
  }
}
