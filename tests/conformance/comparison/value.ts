// The meaning of a configuration in either syntax: JSON data, with an Operation wherever Terraform computes something.
export type Scalar = string | number | boolean;
export type Value = null | Scalar | Value[] | Fields | Operation;
export interface Fields {
  [key: string]: Value;
}

export class Operation {
  readonly name: string;
  readonly operands: Value[];

  constructor(name: string, ...operands: Value[]) {
    this.name = name;
    this.operands = operands;
  }
}

export function isOperation(value: unknown, name: string): value is Operation {
  return value instanceof Operation && value.name === name;
}

export function isFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !(value instanceof Operation) && !Array.isArray(value);
}

export function isScalar(value: unknown): value is Scalar {
  return ["string", "number", "boolean"].includes(typeof value);
}

/** JSON may give one block as an object or as a list of one. */
export function asList(value: Value): Value[] {
  return Array.isArray(value) ? value : [value];
}

/** The members of one or several bodies, without JSON's comments. */
export function members(bodies: Value): [string, Value][] {
  return asList(bodies)
    .filter(isFields)
    .flatMap((body) => Object.entries(body))
    .filter(([key]) => key !== "//");
}

/** Equal values, and only those, have equal text. */
export function show(value: Value | undefined): string {
  if (value === undefined) return "(absent)";
  if (value instanceof Operation) return `${value.name}(${value.operands.map(show).join(", ")})`;
  if (Array.isArray(value)) return `[${value.map(show).join(", ")}]`;
  if (!isFields(value)) return JSON.stringify(value);
  const keys = Object.keys(value).sort();
  return `{${keys.map((key) => `${JSON.stringify(key)}: ${show(value[key])}`).join(", ")}}`;
}
