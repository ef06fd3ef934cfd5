// Compares the functions that `twinform check` knows, and their numbers of arguments, with what the binaries list.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { ROOT, TWINFORM } from "./harness/folders.ts";
import { run } from "./harness/process.ts";
import { scratch } from "./harness/scratch.ts";

interface Signature {
  parameters?: unknown[];
  variadic_parameter?: unknown;
}

for (const binary of ["terraform", "tofu"]) {
  test(`the functions of ${binary}`, async () => {
    const listing = JSON.parse(await run(binary, ["metadata", "functions", "-json"], ROOT)) as {
      function_signatures: Record<string, Signature>;
    };
    const calls = Object.entries(listing.function_signatures).flatMap(([name, signature]) => {
      const fixed = signature.parameters?.length ?? 0;
      const call = (count: number, isRefused: boolean): { text: string; isRefused: boolean } => ({
        text: `${name}(${Array<string>(count).fill("var.any").join(", ")})`,
        isRefused,
      });
      // The listing does not say how many values a variadic parameter needs, but `setproduct` alone needs two.
      const fitting = signature.variadic_parameter
        ? [call(fixed + (name.endsWith("setproduct") ? 2 : 1), false)]
        : [call(fixed, false), call(fixed + 1, true)];
      return fixed > 0 ? [...fitting, call(fixed - 1, true)] : fitting;
    });
    const folder = scratch(`functions/${binary}`, {
      "main.tf": calls.map(({ text }, index) => `locals { call_${index} = ${text} }\n`).join(""),
      "variables.tf": 'variable "any" {}',
    });
    const { stdout } = spawnSync(TWINFORM, ["check", ".", "--format", "json"], { cwd: folder, encoding: "utf8" });
    const { problems } = JSON.parse(stdout) as { problems: { severity: string; line: number }[] };
    assert.notEqual(calls.length, 0);
    assert.deepEqual(
      problems.filter(({ severity }) => severity === "error").map(({ line }) => calls[line - 1]?.text),
      calls.filter(({ isRefused }) => isRefused).map(({ text }) => text),
    );
  });
}
