// A generated migration, run as its runbook says.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { TWINFORM } from "../conformance/harness/folders.ts";
import { run } from "../conformance/harness/process.ts";

interface Step {
  text: string;
  command: string | null;
}

interface Phase {
  id: string;
  is_runnable: boolean;
  steps: Step[];
  rollback: Step[];
}

export class Migration {
  readonly folder: string;
  readonly #phases: Phase[];

  constructor(folder: string) {
    const plan = JSON.parse(readFileSync(join(folder, "plan.json"), "utf8")) as Record<
      "blue_green" | "in_place",
      Phase[]
    >;
    [this.folder, this.#phases] = [folder, [...plan.blue_green, ...plan.in_place]];
  }

  static async plan(folder: string, options: string): Promise<Migration> {
    await run(TWINFORM, ["migrate", ...options.split(" "), "--out", "migration"], folder);
    return new Migration(join(folder, "migration"));
  }

  /** Each phase must be one that the plan calls runnable. */
  async run(...ids: string[]): Promise<void> {
    for (const phase of ids.map((id) => this.#phase(id))) {
      assert.ok(phase.is_runnable, `${phase.id} is not runnable`);
      await this.#follow(phase.steps);
    }
  }

  /** The commands of a phase that also has things to do by hand. */
  async runCommands(id: string): Promise<void> {
    await this.#follow(this.#phase(id).steps);
  }

  async rollBack(...ids: string[]): Promise<void> {
    for (const id of ids) await this.#follow(this.#phase(id).rollback);
  }

  async assertEmptyPlan(root: string): Promise<void> {
    await run("tofu", ["plan", "-detailed-exitcode"], join(this.folder, root));
  }

  #phase(id: string): Phase {
    return this.#phases.find((phase) => phase.id === id) ?? assert.fail(`there is no phase ${id}`);
  }

  async #follow(steps: Step[]): Promise<void> {
    for (const { command } of steps) if (command) await run("sh", ["-c", command], this.folder);
  }
}

export async function apply(folder: string): Promise<void> {
  await run("tofu", ["init"], folder);
  await run("tofu", ["apply", "-auto-approve"], folder);
}
