// A copy of a fixture, and the tool that applies it.
import { delimiter, dirname, join, resolve } from "node:path";
import { test } from "node:test";
import { ROOT, TWINFORM } from "../conformance/harness/folders.ts";
import { run } from "../conformance/harness/process.ts";
import { scratch } from "../conformance/harness/scratch.ts";

export type Tool = "tofu" | "terraform";
export type Attributes = Record<string, unknown>;

interface Module {
  resources?: { address: string; mode: string; values: Attributes }[];
  child_modules?: Module[];
}

export class Project {
  readonly folder: string;
  readonly tool: Tool;

  /** `fixture` is a folder's path from tests/migrations/. */
  constructor(fixture: string, name: string, tool: Tool = "tofu") {
    this.folder = scratch(`rehearsal/${name}-${tool}`, {}, resolve(ROOT, "tests/migrations", fixture));
    this.tool = tool;
  }

  run(program: string, words: string[], folder = "."): Promise<string> {
    return run(program, words, join(this.folder, folder), {
      PATH: [dirname(TWINFORM), process.env["PATH"]].join(delimiter),
      TF_CLI_ARGS: "-no-color",
      REHEARSAL_FOLDER: this.folder,
    });
  }

  async apply(root: string): Promise<void> {
    await this.run(this.tool, ["init"], root);
    await this.run(this.tool, ["apply", "-auto-approve"], root);
  }

  async assertEmptyPlan(root: string): Promise<void> {
    await this.run(this.tool, ["plan", "-detailed-exitcode"], root);
  }

  /** The managed objects of a root's state, by their addresses. */
  async objects(root: string): Promise<Record<string, Attributes>> {
    const shown = JSON.parse(await this.run(this.tool, ["show", "-json"], root)) as {
      values?: { root_module: Module };
    };
    const within = (module: Module): [string, Attributes][] => [
      ...(module.resources ?? [])
        .filter((it) => it.mode === "managed")
        .map((it): [string, Attributes] => [it.address, it.values]),
      ...(module.child_modules ?? []).flatMap(within),
    ];
    return Object.fromEntries(within(shown.values?.root_module ?? {}));
  }
}

/** One test with OpenTofu and one with Terraform, each on its own copy of the fixture. */
export function testWithBothTools(title: string, fixture: string, body: (project: Project) => Promise<void>): void {
  for (const tool of ["tofu", "terraform"] as const)
    test(`${title} (${tool})`, () => body(new Project(fixture, `${fixture}/${title}`, tool)));
}
