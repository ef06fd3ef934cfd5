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
  const stack = 'variable "size" {}\nresource "aws_instance" "web" { instance_type = var.size }';
  const sized = { "old/main.tf": stack, "new/main.tf": stack, "a.tfvars": 'size = "a"', "b.tfvars": 'size = "b"' };
  const options = { blue: "old", green: "new", varFiles: ["b.tfvars"] };
  assert.doesNotMatch((await twinform.migrate(sized, options)).runbook ?? "instance_type", /instance_type/);
  assert.match(
    (await twinform.migrate(sized, { ...options, blueVarFiles: ["a.tfvars"] })).runbook ?? "",
    /instance_type/,
  );
  assert.equal(
    (await twinform.convert(example("leaving-cdktf"), { path: "leaving-cdktf", to: "hcl", stack: "staging" })).text,
    commandLine("convert", "leaving-cdktf", "--to=hcl", "--stack=staging"),
  );
});

test("diff compares two sources, and never says that they are the same if it cannot read one", async () => {
  const hcl = 'resource "aws_sqs_queue" "jobs" {\n  delay_seconds = 5\n}\n';
  const code = (await twinform.convert(hcl, { to: "python" })).text ?? "";
  const unchanged = await twinform.diff(hcl, code);
  assert.deepEqual([unchanged.same, unchanged.differences], [true, []]);

  const changed = await twinform.diff(hcl, { "new/main.tf": hcl.replace("5", "6") }, { secondPath: "new" });
  assert.equal(changed.same, false);
  assert.deepEqual(changed.differences, [
    {
      subject: "aws_sqs_queue.jobs.delay_seconds",
      first: { text: "5", file: "main.tf", line: 2, column: 19 },
      second: { text: "6", file: "new/main.tf", line: 2, column: 19 },
    },
  ]);

  const broken = await twinform.diff(hcl, "resource {");
  assert.deepEqual([broken.same, broken.problems[0]?.severity], [false, "error"]);
});

test("verify holds a real plan to the run that a migration expects", async () => {
  const queue = (delay: number): string => `resource "aws_sqs_queue" "jobs" {\n  delay_seconds = ${delay}\n}\n`;
  const sides = { "old/main.tf": queue(1), "new/main.tf": queue(2) };
  const { plan, files } = await twinform.migrate(sides, { blue: "old", green: "new" });
  const phases = plan?.["in_place"] as { steps: { run: string | null; expected: unknown[] }[] }[];
  const run = phases.flatMap(({ steps }) => steps).find((step) => step.run && step.expected.length > 0)?.run ?? "";
  const verify = (actions: string[]): Promise<Library.Verification> => {
    const change = { actions, before: { delay_seconds: 1 }, after: { delay_seconds: 2 } };
    const resource = { address: "aws_sqs_queue.jobs", mode: "managed", type: "aws_sqs_queue", name: "jobs", change };
    const shown = JSON.stringify({ format_version: "1.2", planned_values: {}, resource_changes: [resource] });
    return twinform.verify({ ...files, "shown.json": shown }, { path: "shown.json", run });
  };
  const [updating, replacing] = [await verify(["update"]), await verify(["delete", "create"])];
  assert.deepEqual([updating.asExpected, updating.surprises], [true, []]);
  assert.equal(replacing.asExpected, false);
  assert.match(replacing.surprises[0] ?? "", /aws_sqs_queue\.jobs/);

  const unreadable = await twinform.verify({ ...files, "shown.json": "" }, { path: "shown.json", run });
  assert.deepEqual([unreadable.asExpected, unreadable.problems[0]?.severity], [false, "error"]);
});

test("bad input is a result with a place, and a wrong call is an error", async () => {
  const { text, problems } = await twinform.convert('locals {\n  a = "x\n}', { to: "json" });
  assert.deepEqual([text, problems.map(({ file, line, column }) => [file, line, column])], [null, [["main.tf", 2, 7]]]);
  await assert.rejects(twinform.graph("", { formt: "dot" } as Library.GraphOptions), /unknown field `formt`/);
  await assert.rejects(twinform.check({ "../main.tf": "" }), /leads out of the files/);
});

test("a state or a plan is drawn from one text, as it is from its file", async () => {
  const instance = { schema_version: 0, attributes: { id: "calm-ox" } };
  const provider = 'provider["registry.terraform.io/hashicorp/random"]';
  const resources = [{ mode: "managed", type: "random_pet", name: "server", provider, instances: [instance] }];
  const state = JSON.stringify({ version: 4, terraform_version: "1.9.0", serial: 1, lineage: "a", resources });
  const plan = readFileSync(join(EXAMPLES, "drift/plan.json"), "utf8");
  for (const [path, text] of Object.entries({ "terraform.tfstate": state, "plan.json": plan })) {
    const { text: picture } = await twinform.graph({ [path]: text }, { path, format: "dot" });
    assert.match(picture ?? "", /random_pet|aws_/);
    assert.equal((await twinform.graph(text, { format: "dot" })).text, picture);
  }
});

test("a link keeps the playground's address, whole or relative, and replaces its fragment", async () => {
  const text = 'resource "random_pet" "name" {}';
  const { hash } = new URL(await twinform.link(text, new URL("https://example.com/")));
  assert.match(hash, /^#\d+:./);
  for (const page of ["/twinform/", "../play/?a=1", "//example.com/t/", "", "https://example.com/twinform/"]) {
    assert.equal(await twinform.link(text, `${page}#old`), page + hash);
  }
  await assert.rejects(twinform.link(text, undefined as never), /playground must be a string or a URL/);
});

test("a link says which view to open, and refuses one that there is not", async () => {
  const views = ["typescript", "python", "json", "graph"] as const;
  const links = await Promise.all(views.map((view) => twinform.link("locals {}", "/", { view })));
  assert.equal(new Set(links).size, views.length);
  await assert.rejects(twinform.link("locals {}", "/", { view: "go" as never }), /go/);
});
