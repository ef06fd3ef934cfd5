// The modules, classes and properties that the core expects are those of the real generator, for every bundled provider.
import assert from "node:assert/strict";
import { globSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { it } from "node:test";
import { PROVIDERS } from "../../tools/providers.ts";
import { bundledBindings } from "./harness/bindings.ts";
import { ROOT, TWINFORM } from "./harness/folders.ts";
import { run } from "./harness/process.ts";

for (const source of PROVIDERS) {
  it(`${source} has the generator's names`, async () => {
    const schema = join(ROOT, "assets/schemas", `${basename(source)}.bin`);
    const listed = await run(join(dirname(TWINFORM), "examples/binding_names"), [schema], ROOT);
    const ours = new Set(listed.trim().split("\n"));
    const theirs = new Set(generatedNames(await bundledBindings(source, "cdktn")));

    const invented = [...ours].filter((name) => !theirs.has(name));
    // The generator also declares structs that no property takes, so only a construct's own properties count.
    const missed = [...theirs].filter((name) => !name.includes(" struct ") && !ours.has(name));
    assert.deepEqual({ invented, missed }, { invented: [], missed: [] });
  });
}

/** The names in the bindings, in the form that cli/examples/binding_names.rs prints. */
function generatedNames(bindings: string): string[] {
  return globSync("*/**/*.ts", { cwd: bindings }).flatMap((file) => {
    const [module] = file.split("/");
    const code = readFileSync(join(bindings, file), "utf8");
    const [, construct, config] =
      /^export class (\w+) extends cdktn\.Terraform[^]*?, config\??: (\w+)/m.exec(code) ?? [];
    const properties = [...code.matchAll(/^export interface (\w+)[^]*?^\}/gm)].flatMap(([body, name]) => {
      const owner = name === config ? `class ${construct}` : `struct ${name}`;
      return [...body.matchAll(/^ {2}readonly (\w+)\??:/gm)].map(([, property]) => `${module} ${owner}.${property}`);
    });
    return construct ? [`${module} class ${construct}`, ...properties] : properties;
  });
}
