// A conversion copies the local states, so the first plan is empty in each workspace without any manual step.
import assert from "node:assert/strict";
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import type { Fixture } from "./harness/fixtures.ts";
import { TWINFORM } from "./harness/folders.ts";
import { run } from "./harness/process.ts";
import { Project } from "./harness/project.ts";
import { scratch } from "./harness/scratch.ts";
import { typescript } from "./targets/typescript.ts";

const MODULE = {
  "main.tf": `
variable "size" { default = 1 }
resource "terraform_data" "database" { input = [var.size, terraform.workspace, file("\${terraform.workspace}.txt")] }
output "id" { value = terraform_data.database.id }
`,
  "terraform.tfvars": "size = 2",
  "default.txt": "a",
  "prod.txt": "b",
};

const tofu = (folder: string, ...args: string[]): Promise<string> =>
  run("tofu", args, folder, { TF_INPUT: "0", TF_CLI_ARGS: "-no-color" });

/** The plan of each workspace must match. The workspace that was last used must still be the selected one. */
async function assertPlans(stack: string, expected: RegExp): Promise<void> {
  await tofu(stack, "init");
  assert.equal((await tofu(stack, "workspace", "show")).trim(), "prod");
  assert.match(await tofu(stack, "plan"), expected);
  await tofu(stack, "workspace", "select", "default");
  assert.match(await tofu(stack, "plan"), expected);
}

describe("a module with local states", { concurrency: 2 }, async () => {
  const module = scratch("states/module", MODULE);
  await tofu(module, "apply", "-auto-approve");
  await tofu(module, "workspace", "new", "prod");
  await tofu(module, "apply", "-auto-approve");
  const project = (name: string, options: string[]): Project =>
    new Project(
      { name, group: "applied", path: module, module, equivalent: module, schema: undefined },
      typescript("cdktn"),
      options,
    );

  it("plans no change as JSON, as code and as HCL again", async () => {
    const code = project("states", []);
    await assertPlans(await code.preview(), /No changes/);
    const back = join(code.work, "back");
    await run(TWINFORM, ["convert", code.folder, "--to", "hcl", "--out", back], module);
    await assertPlans(await code.stack(), /No changes/);
    rmSync(code.folder, { recursive: true });
    await assertPlans(back, /No changes/);
  });

  it("plans only a move as a class", async () => {
    const stack = await project("states-class", ["--as", "construct"]).stack();
    await assertPlans(stack, /has moved to[^]*Plan: 0 to add, 0 to change, 0 to destroy\.\s+─/);
  });
});

it("the first state of a project outlives cdktf.out", async () => {
  const backend = 'terraform {\n  backend "local" { path = "kept/live.tfstate" }\n}\n';
  const module = scratch("states/new", { "main.tf": `${backend}resource "terraform_data" "database" {}` });
  const fixture: Fixture = {
    name: "states-new",
    group: "applied",
    path: module,
    module,
    equivalent: module,
    schema: undefined,
  };
  const project = new Project(fixture, typescript("cdktn"));
  const stack = await project.stack();
  await tofu(stack, "init");
  await tofu(stack, "apply", "-auto-approve");
  assert.ok(existsSync(join(project.folder, "kept/live.tfstate")));
});
