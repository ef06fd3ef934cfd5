export const results: string[] = [];

export function record(...values: unknown[]): void {
  results.push(...values.map(describe));
}

/** Records the name of the error that the work throws. */
export function fails(work: () => unknown): void {
  try {
    record("no error", work());
  } catch (error) {
    record((error as Error).name);
  }
}

// JSON alone would hide undefined, NaN and negative zero.
function describe(value: unknown): string {
  if (Array.isArray(value)) return `[${Array.from(value, describe).join(", ")}]`;
  if (value instanceof Map || value instanceof Set)
    return `${value instanceof Map ? "Map" : "Set"}${describe([...value])}`;
  if (typeof value === "object" && value !== null) return `{${describe(Object.entries(value))}}`;
  return typeof value === "string" ? JSON.stringify(value) : Object.is(value, -0) ? "-0" : String(value);
}
