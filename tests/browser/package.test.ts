// The npm tarball, installed in an empty folder.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { globSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join, relative } from "node:path";
import { test } from "node:test";

import type * as Library from "../../assets/library/index.ts";
import { ROOT, TWINFORM } from "../conformance/harness/folders.ts";
import { convertOnCommandLine, makeFolder } from "./folders.ts";

const EXAMPLES = join(ROOT, "assets/examples");
const folder = makeFolder("docs", { "package.json": '{ "type": "module" }' });
execFileSync(process.execPath, ["tools/package.ts", folder], { cwd: ROOT });
execFileSync("npm", ["install", "--offline", "--no-audit", ...globSync(join(folder, "*.tgz"))], { cwd: folder });
const twinform: typeof Library = await import(createRequire(`${folder}/`).resolve("twinform"));

function example(name: string): Library.Files {
  const top = join(EXAMPLES, name);
  const files = globSync(join(top, "**/*.*"));
  return Object.fromEntries(files.map((file) => [`${name}/${relative(top, file)}`, readFileSync(file)]));
}

function commandLine(...args: string[]): string {
  return execFileSync(TWINFORM, args, { cwd: EXAMPLES, encoding: "utf8", stdio: "pipe" });
}

test("a typed script converts a file, and a wrong option does not compile", () => {
  const script = `import { convert } from "twinform";
    // @ts-expect-error
    const wrong = () => convert("", { to: "go" });
    const { text, roundTrip } = await convert('resource "aws_vpc" "main" {}', { to: "python" });
    console.log(roundTrip, text?.split("\\n").find((line) => line.includes("Vpc("))?.trim());`;
  writeFileSync(join(folder, "build.ts"), script);
  execFileSync("tsc", ["--strict", "--module", "nodenext", "build.ts"], { cwd: folder, encoding: "utf8" });
  assert.equal(
    execFileSync(process.execPath, ["build.js"], { cwd: folder, encoding: "utf8" }),
    'verified Vpc(self, "main")\n',
  );
});

test("each function gives what the command line gives", async () => {
  const [path, files] = ["three-tiers", example("three-tiers")];
  const project = await twinform.convert(files, { path, to: "typescript", project: true });
  assert.deepEqual(
    Object.fromEntries(Object.entries(project.files).map(([file, bytes]) => [file, Buffer.from(bytes)])),
    convertOnCommandLine(join(EXAMPLES, path), "--to", "typescript"),
  );
  assert.equal(
    (await twinform.graph(files, { path, format: "dot", instances: true, varFiles: [`${path}/prod.tfvars`] })).text,
    commandLine("graph", path, "--format=dot", "--instances", `--var-file=${path}/prod.tfvars`),
  );
  assert.deepEqual(await twinform.check(files, { path }), JSON.parse(commandLine("check", path, "--format=json")));
  // The library knows no disk, so it cannot point at a local state as the command line does.
  const backend = 'terraform {\n  backend "s3" {\n    bucket = "states"\n    key = "shop"\n  }\n}\n';
  const sides = { ...example("blue-green"), "blue-green/blue/backend.tf": backend };
  const onDisk = join(makeFolder("sides", sides), "blue-green");
  assert.equal(
    (await twinform.migrate(sides, { blue: "blue-green/blue", green: "blue-green" })).runbook,
    commandLine("migrate", `--blue=${onDisk}/blue`, `--green=${onDisk}`),
  );
  assert.equal(
    (await twinform.convert(example("leaving-cdktf"), { path: "leaving-cdktf", to: "hcl", stack: "staging" })).text,
    commandLine("convert", "leaving-cdktf", "--to=hcl", "--stack=staging"),
  );
});

test("bad input is a result with a place, and a wrong call is an error", async () => {
  const { text, problems } = await twinform.convert('locals {\n  a = "x\n}', { to: "json" });
  assert.deepEqual([text, problems.map(({ file, line, column }) => [file, line, column])], [null, [["main.tf", 2, 7]]]);
  await assert.rejects(twinform.graph("", { formt: "dot" } as Library.GraphOptions), /unknown field `formt`/);
  await assert.rejects(twinform.check({ "../main.tf": "" }), /leads out of the files/);
});
