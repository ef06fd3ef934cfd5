// Node's `assert`.

export function ok(value: unknown, message: string | Error = "an assertion has failed"): void {
  if (!value) throw message instanceof Error ? message : new Error(message);
}

export const __call__ = ok;
export const fail = (message?: string): void => ok(false, message);
export const equal = (actual: unknown, expected: unknown, message?: string): void => ok(actual == expected, message);
export const notEqual = (actual: unknown, other: unknown, message?: string): void => ok(actual != other, message);
export const match = (text: string, pattern: RegExp, message?: string): void => ok(pattern.test(text), message);

export function strictEqual(actual: unknown, expected: unknown, message?: string): void {
  ok(Object.is(actual, expected), message);
}

export function notStrictEqual(actual: unknown, other: unknown, message?: string): void {
  ok(!Object.is(actual, other), message);
}
