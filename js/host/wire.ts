// Reads back what whyglass/widgets/core/wire.py writes.

const ARRAYS = {
  float64: Float64Array,
  float32: Float32Array,
  int32: Int32Array,
  uint8: Uint8Array,
};

export function decode(value: unknown, buffers: DataView[]): unknown {
  if (value === null || typeof value !== "object") return value;
  if (Array.isArray(value)) return value.map((item) => decode(item, buffers));
  if ("$buffer" in value) {
    const { $buffer, dtype } = value as { $buffer: number; dtype: keyof typeof ARRAYS };
    // A received view may start anywhere in its buffer, and a typed array must be aligned.
    const { buffer, byteOffset, byteLength } = buffers[$buffer];
    return new ARRAYS[dtype](buffer.slice(byteOffset, byteOffset + byteLength) as ArrayBuffer);
  }
  if ("$frame" in value) return records(decode(value.$frame, buffers) as Columns);
  return Object.fromEntries(Object.entries(value).map(([k, item]) => [k, decode(item, buffers)]));
}

type Columns = Record<string, ArrayLike<unknown>>;

function records(columns: Columns) {
  const entries = Object.entries(columns);
  return Array.from({ length: entries[0]?.[1].length ?? 0 }, (_, row) => {
    const record: Record<string, unknown> = {};
    for (const [name, values] of entries) {
      record[name] = Number.isNaN(values[row]) ? null : values[row];
    }
    return record;
  });
}
