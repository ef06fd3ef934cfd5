/** Whether an exact version meets one of Terraform's version constraints. */
export function meets(version: string, constraint: string): boolean {
  if (!/^\d+\.\d+\.\d+$/.test(version)) return false;
  const numbers = version.split(".").map(Number);
  return constraint.split(",").every((term) => meetsTerm(numbers, term));
}

function meetsTerm(version: number[], term: string): boolean {
  const [, operator = "=", text] = /^\s*(~>|[<>!]?=|[<>])?\s*v?([\d.]+)/.exec(term) ?? [];
  if (text === undefined) return false;
  const bound = text.split(".").map(Number);
  const order = version.map((number, index) => number - (bound[index] ?? 0)).find((gap) => gap !== 0) ?? 0;
  if (operator === "~>") return order >= 0 && bound.slice(0, -1).every((number, index) => number === version[index]);
  if (operator === "!=") return order !== 0;
  return operator.includes(order === 0 ? "=" : order > 0 ? ">" : "<");
}
