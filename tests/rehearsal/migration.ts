// A generated migration, run as its runbook says.
import assert from "node:assert/strict";
import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Project } from "./project.ts";

interface Step {
  text: string;
  command: string | null;
  run: string | null;
}

interface Phase {
  id: string;
  title: string;
  is_runnable: boolean;
  needs: string[];
  steps: Step[];
  rollback: Step[];
}

export type Plan = Record<"blue_green" | "in_place", Phase[]>;

const FOLDER = "migration";

export class Migration {
  readonly folder: string;
  readonly #project: Project;
  readonly #phases: Phase[];
  /** What the commands have printed, as far as they succeeded. */
  output = "";

  private constructor(project: Project) {
    [this.#project, this.folder] = [project, join(project.folder, FOLDER)];
    const plan = JSON.parse(readFileSync(join(this.folder, "plan.json"), "utf8")) as Plan;
    this.#phases = [...plan.blue_green, ...plan.in_place];
  }

  static async plan(project: Project, options = "--blue blue --green green"): Promise<Migration> {
    await project.run("twinform", ["migrate", ...options.split(" "), "--tool", project.tool, "--out", FOLDER]);
    return new Migration(project);
  }

  /** Each phase must be one that the plan calls runnable. */
  async run(...ids: string[]): Promise<void> {
    for (const phase of ids.map((id) => this.#phase(id))) {
      assert.ok(phase.is_runnable, `${phase.id} is not runnable: ${phase.needs.join(" ")}`);
      await this.#follow(phase.steps);
    }
  }

  /** The commands of phases that also have things to do by hand. */
  async runCommands(...ids: string[]): Promise<void> {
    for (const phase of ids.map((id) => this.#phase(id))) {
      assert.deepEqual(phase.needs, []);
      await this.#follow(phase.steps);
    }
  }

  /** Runs the one step of a phase whose command has this text. */
  async runStep(id: string, text: string): Promise<void> {
    const steps = this.#phase(id).steps.filter((step) => step.command?.includes(text));
    assert.equal(steps.length, 1, `${id} must have one command with ${text}`);
    await this.#follow(steps);
  }

  /**
   * For `assert.rejects`: whether a command of the phase was refused by one of its guards.
   * A guard is named by a part of its test. Its message is taken from the command, so the wording does not matter.
   */
  refusedBy(id: string, ...tests: string[]): (error: Error) => boolean {
    const commands = this.#phase(id).steps.flatMap((step) => step.command ?? []);
    const rests = tests.flatMap((test) => commands.flatMap((command) => command.split(test).slice(1)));
    const messages = rests.flatMap((rest) => /\|\| \{ echo '([^']*)' >&2; false; \}; \}/.exec(rest)?.[1] ?? []);
    assert.ok(messages.length > 0, `${id} has no guard with ${tests.join(" or ")}`);
    return (error) => error.message.split("\n").some((line) => messages.includes(line));
  }

  async rollBack(...ids: string[]): Promise<void> {
    for (const { id, rollback } of ids.map((id) => this.#phase(id))) {
      assert.ok(rollback.length > 0 && rollback.every((step) => step.command), `${id} has no commands that undo it`);
      await this.#follow(rollback);
    }
  }

  assertEmptyPlan(root: string): Promise<void> {
    return this.#project.assertEmptyPlan(join(FOLDER, root));
  }

  objects(root: string): ReturnType<Project["objects"]> {
    return this.#project.objects(join(FOLDER, root));
  }

  #phase(id: string): Phase {
    const ids = this.#phases.map((phase) => phase.id).join(", ");
    return this.#phases.find((phase) => phase.id === id) ?? assert.fail(`there is no phase ${id} among ${ids}`);
  }

  async #follow(steps: Step[]): Promise<void> {
    for (const { text, command } of steps) {
      if (!command) continue;
      const printed = await this.#project.run("sh", ["-c", command], FOLDER);
      appendFileSync(join(this.#project.folder, "commands.log"), `# ${text}\n${printed}\n`);
      this.output += printed;
    }
  }
}
