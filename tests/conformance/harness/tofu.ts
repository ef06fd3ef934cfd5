// Runs OpenTofu on a synthesized stack. It uses only the local mirror and the local backend.
import { cpSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, join, relative } from "node:path";
import type { Fixture } from "./fixtures.ts";
import { WORK } from "./folders.ts";
import { run } from "./process.ts";
import { attachProviders } from "./providers.ts";

const states = new Map<string, Promise<string>>();

export async function validate(stack: string): Promise<void> {
  const environment = await providersOf(stack);
  await tofu(stack, environment, ["init", "-backend=false"]);
  await tofu(stack, environment, ["validate"]);
}

/** The path of the state that the fixture's own HCL makes. Plans only read it, so every target shares one. */
export function appliedState(fixture: Fixture, stack: string): Promise<string> {
  const state = states.get(fixture.name) ?? apply(fixture, stack);
  states.set(fixture.name, state);
  return state;
}

async function apply(fixture: Fixture, stack: string): Promise<string> {
  const folder = join(WORK, "originals", fixture.name);
  rmSync(folder, { recursive: true, force: true });
  const isFolder = statSync(fixture.path).isDirectory();
  cpSync(fixture.path, isFolder ? folder : join(folder, basename(fixture.path)), { recursive: true });
  const [module, state] = [join(folder, relative(fixture.path, fixture.module)), join(folder, "applied.tfstate")];
  const environment = await providersOf(stack);
  await tofu(module, environment, ["init"]);
  await tofu(module, environment, ["apply", "-auto-approve", `-state=${state}`]);
  return state;
}

/** Fails with the plan, if it changes a resource or an output. */
export async function assertEmptyPlan(stack: string, state: string): Promise<void> {
  await plan(stack, state, ["-detailed-exitcode"]);
}

export interface ResourceChange {
  previous_address?: string;
  change: { actions: string[] };
}

export async function plannedChanges(
  stack: string,
  state: string,
  variables: Record<string, string>,
): Promise<ResourceChange[]> {
  const values = Object.entries(variables).map(([name, value]) => `-var=${name}=${value}`);
  await plan(stack, state, ["-out=plan", ...values]);
  const shown = await run("tofu", ["show", "-json", "plan"], stack, await providersOf(stack));
  return (JSON.parse(shown) as { resource_changes: ResourceChange[] }).resource_changes;
}

async function plan(stack: string, state: string, options: string[]): Promise<void> {
  const environment = await providersOf(stack);
  useMirroredVersions(stack);
  await tofu(stack, environment, ["init"]);
  // A refresh would miss the files that were written beside the original.
  await tofu(stack, environment, ["plan", "-refresh=false", `-state=${state}`, ...options]);
}

/** Prebuilt bindings pin versions that the mirror lacks. Only OpenTofu reads this override file. */
function useMirroredVersions(stack: string): void {
  const { terraform } = JSON.parse(readFileSync(join(stack, "cdk.tf.json"), "utf8")) as {
    terraform: { required_providers?: Record<string, { source?: string }> };
  };
  const unpinned = Object.entries(terraform.required_providers ?? {}).map(([name, { source }]) => [name, { source }]);
  const settings = { terraform: { required_providers: Object.fromEntries(unpinned) as object } };
  writeFileSync(join(stack, "override.tofu.json"), JSON.stringify(settings));
}

function providersOf(stack: string): Promise<NodeJS.ProcessEnv> {
  const { provider = {} } = JSON.parse(readFileSync(join(stack, "cdk.tf.json"), "utf8")) as { provider?: object };
  return attachProviders(Object.keys(provider));
}

function tofu(folder: string, providers: NodeJS.ProcessEnv, args: string[]): Promise<string> {
  return run("tofu", [...args, "-no-color"], folder, { ...providers, TF_INPUT: "0", TF_IN_AUTOMATION: "1" });
}
