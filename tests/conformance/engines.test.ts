// Compares the lowest versions that `twinform check` gives for a module with what the real binaries accept.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { describe, test } from "node:test";
import { ROOT, TWINFORM } from "./harness/folders.ts";
import { run } from "./harness/process.ts";
import { scratch } from "./harness/scratch.ts";

type Needs = Record<string, string | null>;

const features = sections(readFileSync(join(ROOT, "tests/graph/features.txt"), "utf8"), "==");

for (const binary of ["terraform", "tofu", ...(process.env["TWINFORM_ENGINES"]?.split(":") ?? [])]) {
  const [, engine = "", release = ""] = /^(\w+) v(\d+\.\d+)/.exec(await run(binary, ["version"], ROOT)) ?? [];
  await describe(`${engine} ${release}`, { concurrency: availableParallelism() }, () => {
    for (const [name, text] of features) {
      test(name, async () => {
        const files = { "child/main.tf": "locals {}", ...Object.fromEntries(sections(`-- main.tf\n${text}`, "--")) };
        const folder = scratch(`engines/${engine}-${release}/${name}`, files);
        const report = JSON.parse(await run(TWINFORM, ["check", ".", "--format", "json"], folder)) as {
          stacks: Needs[];
        };
        const lowest = report.stacks[0]?.[engine.toLowerCase()];
        const refusal = await run(binary, ["init", `-backend=${text.includes("backend")}`, "-no-color"], folder)
          .then(() => run(binary, ["validate", "-no-color"], folder))
          .then(() => "", String);
        const isPromised = typeof lowest === "string" && lowest.localeCompare(release, "en", { numeric: true }) <= 0;
        assert.equal(refusal === "", isPromised, `Twinform says ${lowest}. ${refusal}`);
      });
    }
  });
}

/** Splits a text into titles and bodies. A title's line starts with `mark`. */
function sections(text: string, mark: string): [string, string][] {
  const parts = text.split(new RegExp(`^${mark} `, "m")).slice(1);
  return parts.map((part) => [part.slice(0, part.indexOf("\n")), part.slice(part.indexOf("\n") + 1)]);
}
