// A reusable class, and a stack split into files, take over a state that the HCL made.
import assert from "node:assert/strict";
import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { describe, it } from "node:test";
import type { Fixture } from "./harness/fixtures.ts";
import { ROOT, WORK } from "./harness/folders.ts";
import { Project } from "./harness/project.ts";
import { appliedState, assertEmptyPlan, plannedChanges } from "./harness/tofu.ts";
import { python } from "./targets/python.ts";
import { typescript } from "./targets/typescript.ts";

for (const target of [typescript("cdktn"), python("cdktn"), typescript("cdktf"), python("cdktf")]) {
  describe(target.name, { concurrency: 2 }, () => {
    it("moves a module's resources to its class with nothing to create, update or delete", async () => {
      const project = new Project(fixture("machine", join(ROOT, "tests/modules/machine")), target, [
        "--as",
        "construct",
        "--name",
        "web",
      ]);
      await assertClean(project);
      const stack = await project.stack();
      const state = await appliedState(fixture("caller", caller(project.work)), stack);

      const changes = await plannedChanges(stack, state, { name: "shop" });
      assert.equal(changes.length, 7);
      for (const { previous_address, change } of changes) {
        assert.match(previous_address ?? "", /^module\.web\./);
        assert.deepEqual(change.actions, ["no-op"], previous_address);
      }
      await assert.rejects(plannedChanges(stack, state, { name: "Shop" }), /Use lower case, not "Shop"/);
    });

    it("splits a large module along its files, with no change in the plan", async () => {
      const project = new Project(fixture("large", largeModule(join(WORK, target.name, "large-module"))), target);
      await assertClean(project);
      const stems = target.codeFiles(project.folder).map((file) => basename(file).replace(/\..*/, ""));
      // pets.tf and tags.tf need each other, so they share a file.
      assert.deepEqual(stems.sort(), ["class_part", "main", "outputs", "pets", "variables"]);
      const stack = await project.stack();
      await assertEmptyPlan(stack, await appliedState(project.fixture, stack));
    });
  });
}

async function assertClean(project: Project): Promise<void> {
  for (const code of await project.code()) assert.equal(code, await project.target.format(code));
  assert.deepEqual((await project.target.typeErrors([project.folder])).get(project.folder), []);
}

function fixture(name: string, path: string): Fixture {
  return { name, group: "applied", path, module: path, equivalent: path, schema: undefined };
}

/** A root module that calls the machine module as `web`. */
function caller(work: string): string {
  const folder = join(work, "caller");
  cpSync(join(ROOT, "tests/modules/machine"), join(folder, "machine"), { recursive: true });
  writeFileSync(join(folder, "main.tf"), readFileSync(join(ROOT, "tests/modules/caller.tf")));
  return folder;
}

function largeModule(folder: string): string {
  const numbered = (block: (index: number) => string): string =>
    Array.from({ length: 60 }, (_, index) => block(index)).join("\n");
  const files = {
    "variables.tf": numbered((index) => `variable "word_${index}" {\n  default = "w${index}"\n}\n`),
    "pets.tf": numbered(
      (index) => `resource "random_pet" "pet_${index}" {\n  prefix = "\${var.word_${index}}-\${local.tag}"\n}\n`,
    ),
    "tags.tf": "locals {\n  tag   = terraform.workspace\n  first = random_pet.pet_0.id\n}\n",
    "class.tf": 'resource "terraform_data" "stack" {\n  input = [local.first, terraform.workspace]\n}\n',
    "outputs.tf": numbered(
      (index) => `output "pet_${index}" {\n  value = [random_pet.pet_${index}.id, terraform_data.stack.id]\n}\n`,
    ),
  };
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  return folder;
}
