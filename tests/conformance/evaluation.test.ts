// Compares the value of each expression in tests/graph/expressions.txt with what `tofu console` gives.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ROOT } from "./harness/folders.ts";
import { graphOf } from "./harness/graph.ts";
import { scratch } from "./harness/scratch.ts";

const FIXTURES = join(ROOT, "tests/graph");
const lines = readFileSync(join(FIXTURES, "expressions.txt"), "utf8").match(/^[^#\n].*/gm) ?? [];

// The values are compared as JSON text, so that no digit is lost.
const locals = lines.map((line, index) => `e${index} = try(jsonencode(${line.replace(/^\? /, "")}), "fails")`);
const folder = scratch("evaluation", { "main.tf": `locals {\n${locals.join("\n")}\n}\n` }, FIXTURES);
const input = `base64encode(jsonencode([${lines.map((line, index) => (line[0] === "?" ? "null" : `local.e${index}`)).join()}]))`;
const printed = execFileSync("tofu", ["console"], { cwd: folder, input, encoding: "utf8" });
const real = JSON.parse(Buffer.from(printed, "base64").toString()) as (string | null)[];
const values = new Map((await graphOf(folder, "main.tf")).nodes.map(({ address, value }) => [address, value ?? null]));

for (const [index, line] of lines.entries()) test(line, () => assert.equal(values.get(`local.e${index}`), real[index]));
