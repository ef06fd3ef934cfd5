import { readFileSync } from "node:fs";
import { join } from "node:path";

export function render(name: string, values: Record<string, string>): string {
  const template = readFileSync(join(__dirname, "..", "templates", `${name}.tpl`), "utf8");
  return template.replace(/\{\{ (\w+) \}\}/g, (_, key) => values[key]);
}
