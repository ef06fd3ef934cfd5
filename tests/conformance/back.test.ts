// Converts stacks back to HCL, and has Terraform's formatter and OpenTofu check the result.
import assert from "node:assert/strict";
import { cpSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, it } from "node:test";
import { FIXTURES, type Fixture } from "./harness/fixtures.ts";
import { ROOT, TWINFORM, WORK } from "./harness/folders.ts";
import { run } from "./harness/process.ts";
import { attachProviders, stopProviders } from "./harness/providers.ts";
import type { ResourceChange } from "./harness/tofu.ts";

const FOLDER = join(WORK, "back");
/** The app's stacks, in the order in which they are deployed. */
const STACKS = ["base", "web"];
/** Fixtures and their providers. Together they cover each way in which a schema tells a block from an attribute. */
const VALIDATED: Record<string, string[]> = {
  "validated/attributes-as-blocks": ["aws", "azurerm"],
  "realistic/kubernetes-and-helm": ["kubernetes"],
};

interface Plan {
  resource_changes: ResourceChange[];
  output_changes?: Record<string, { actions: string[] }>;
}

before(() => rmSync(FOLDER, { recursive: true, force: true }));
after(stopProviders);

describe("fixtures, converted to JSON and back", () => {
  const returned = (fixture: Fixture): string => join(FOLDER, fixture.name, "hcl");
  before(async () => {
    for (const fixture of FIXTURES) {
      const [json, schema] = [join(FOLDER, fixture.name, "json"), fixture.schema ? ["--schema", fixture.schema] : []];
      await run(TWINFORM, ["convert", fixture.module, "--to", "json", "--out", json, ...schema], ROOT);
      await run(TWINFORM, ["convert", json, "--to", "hcl", "--out", returned(fixture), ...schema], ROOT);
    }
  });

  it("are formatted", () => assertFormatted(FIXTURES.map(returned)));
  for (const [name, providers] of Object.entries(VALIDATED)) {
    it(`${name} is valid`, async () => {
      const [folder, environment] = [join(FOLDER, name, "hcl"), await attachProviders(providers)];
      // The prebuilt bindings' versions are not in the mirror.
      rmSync(join(folder, "versions.tf"));
      await tofu(folder, ["init"], environment);
      await tofu(folder, ["validate"], environment);
    });
  }
});

describe("an app that the real library synthesized and OpenTofu applied", () => {
  const project = join(FOLDER, "app");
  before(async () => {
    mkdirSync(project, { recursive: true });
    cpSync(join(import.meta.dirname, "stacks/greeter"), join(project, "greeter"), { recursive: true });
    await run(process.execPath, [join(import.meta.dirname, "stacks/app.ts")], project);
    for (const name of STACKS) {
      await tofu(join(project, "cdktf.out/stacks", name), ["init"]);
      await tofu(join(project, "cdktf.out/stacks", name), ["apply", "-auto-approve"]);
    }
  });

  /** OpenTofu must find the state from the HCL alone. */
  async function planAsHcl(out: string, options: string[]): Promise<ResourceChange[]> {
    await run(TWINFORM, ["convert", "cdktf.out", "--to", "hcl", "--out", out, ...options], project);
    await run(TWINFORM, ["diff", "cdktf.out", out], project);
    const [folders, changes] = [STACKS.map((name) => join(project, out, name)), [] as ResourceChange[]];
    await assertFormatted(folders);
    for (const folder of folders) {
      await tofu(folder, ["init"]);
      await tofu(folder, ["plan", "-out=plan"]);
      const plan = JSON.parse(await tofu(folder, ["show", "-json", "plan"])) as Plan;
      const all = [...plan.resource_changes.map(({ change }) => change), ...Object.values(plan.output_changes ?? {})];
      assert.deepEqual([...new Set(all.flatMap(({ actions }) => actions))], ["no-op"], folder);
      changes.push(...plan.resource_changes);
    }
    assert.equal(changes.length, 7);
    return changes;
  }

  it("plans no change as HCL", async () => {
    const moved = (await planAsHcl("kept", [])).filter((change) => change.previous_address);
    assert.deepEqual(moved, []);
    assert.match(readFileSync(join(project, "kept/base/outputs.tf"), "utf8"), /<<-EOT[^]*<<EOT/);
  });

  it("plans nothing but moves with --rename", async () => {
    for (const change of await planAsHcl("renamed", ["--rename"])) {
      assert.match(change.previous_address ?? "", /_[0-9A-F]{8}\b/);
    }
  });
});

async function assertFormatted(folders: string[]): Promise<void> {
  await run("terraform", ["fmt", "-check", "-diff", "-no-color", ...folders], ROOT);
}

function tofu(folder: string, args: string[], environment: NodeJS.ProcessEnv = {}): Promise<string> {
  const [command = "", ...rest] = args;
  return run("tofu", [command, "-no-color", ...rest], folder, { ...environment, TF_INPUT: "0" });
}
