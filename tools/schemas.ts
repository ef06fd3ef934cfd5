// Regenerates assets/schemas/ from the real providers and their prebuilt packages, and assets/cdk/ from the real
// libraries. Arguments name the providers to do; by default, all.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { basename } from "node:path";
import { describeGenerator, describeLibrary } from "./library.ts";
import { describePackages } from "./packages.ts";
import { PROVIDERS, readSchema } from "./providers.ts";

writeTable("assets/cdk/library.json", describeLibrary());
writeTable("assets/cdk/generator.json", describeGenerator());

const named = process.argv.slice(2);
for (const source of PROVIDERS.filter((source) => named.length === 0 || named.includes(basename(source)))) {
  const { name, version, json } = readSchema(source);
  const input = JSON.stringify({ version, schema: json, packages: describePackages(source) });
  const compact = execFileSync("cargo", ["run", "--quiet", "--example", "compact_schema"], {
    input,
    stdio: ["pipe", "pipe", "inherit"],
  });
  writeFileSync(`assets/schemas/${name}.bin`, compact);
  console.log(`${source} ${version}: ${String(compact.length)} bytes`);
}

/** One entry to a line, so that a new library version gives a readable diff. */
function writeTable(path: string, table: Record<string, object>): void {
  const sections = Object.entries(table).map(([name, entries]) => {
    const isList = Array.isArray(entries);
    const lines = Object.entries(entries).map(([key, value]) => (isList ? "" : `"${key}": `) + JSON.stringify(value));
    const [open, close] = isList ? ["[", "]"] : ["{", "}"];
    return `  "${name}": ${open}\n    ${lines.join(",\n    ")}\n  ${close}`;
  });
  writeFileSync(path, `{\n${sections.join(",\n")}\n}\n`);
}
