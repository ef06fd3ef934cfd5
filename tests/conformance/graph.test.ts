// Compares the graph with OpenTofu's and Terragrunt's, and reads real states and plans.
import assert from "node:assert/strict";
import { readdirSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { basename, join, relative } from "node:path";
import { describe, test } from "node:test";
import { FIXTURES } from "./harness/fixtures.ts";
import { ROOT, TWINFORM } from "./harness/folders.ts";
import { edgesOfDot, type Graph, graphOf, reachability } from "./harness/graph.ts";
import { run } from "./harness/process.ts";
import { scratch } from "./harness/scratch.ts";

const STACKS = join(ROOT, "tests/graph/stacks");
const concurrency = availableParallelism();

describe("each resource reaches the same resources as in tofu graph", { concurrency }, () => {
  const own = readdirSync(STACKS).map((name) => ({ name, path: join(STACKS, name), module: join(STACKS, name) }));
  for (const { name, path, module } of [...own, ...FIXTURES.filter(({ group }) => group === "applied")]) {
    test(name, async () => {
      const folder = join(scratch(`graph/edges/${name}`, {}, path), relative(path, module));
      await tofu(folder, "init");
      const graph = await graphOf(folder, ".");
      const resources = new Set(resourcesOf(graph));
      const chosen = (node: string): string | undefined =>
        [node.replace(/ \(expand\)$/, "")].find((address) => resources.has(address));
      const real = edgesOfDot(await tofu(folder, "graph"));
      assert.deepEqual(reachability(graph.edges, chosen), reachability(real, chosen));
    });
  }
});

describe("the instances are those of the plan", { concurrency }, () => {
  for (const name of readdirSync(STACKS)) {
    const files = readdirSync(join(STACKS, name)).filter((file) => /^\w+\.tfvars$/.test(file));
    for (const file of [undefined, ...files]) {
      test(`${name} with ${file ?? "defaults"}`, async () => {
        const workspace = basename(file ?? "default", ".tfvars");
        const folder = scratch(`graph/instances/${name}/${workspace}`, {}, join(STACKS, name));
        await tofu(folder, "init");
        await tofu(folder, "workspace", "select", "-or-create", workspace);
        const planned = (await plan(folder, ...(file ? [`-var-file=${file}`] : []))).map(({ address }) => address);
        const options = ["--instances", "--show-keys", "--workspace", workspace];
        options.push(...(file ? ["--var-file", file] : []));
        assert.deepEqual(resourcesOf(await graphOf(folder, ".", ...options)), planned.sort());
        assert.deepEqual(resourcesOf(await graphOf(folder, "plan.json", "--instances")), planned);
      });
    }
  }
});

test("a state, in both its forms, has the instances and the order of its configuration", async () => {
  const folder = scratch("graph/state", {}, join(STACKS, "values"));
  await tofu(folder, "init");
  await tofu(folder, "apply", "-auto-approve");
  writeFileSync(join(folder, "shown.json"), await tofu(folder, "show", "-json"));
  const instances = resourcesOf(await graphOf(folder, ".", "--instances"));
  const blocks = new Set(instances.map((address) => address.replace(/\[.*/, "")));
  const chosen = (node: string): string | undefined => (blocks.has(node) ? node : undefined);
  const written = reachability((await graphOf(folder, ".")).edges, chosen);
  for (const file of ["terraform.tfstate", "shown.json"]) {
    assert.deepEqual(resourcesOf(await graphOf(folder, file, "--instances")), instances);
    assert.deepEqual(reachability((await graphOf(folder, file)).edges, chosen), written);
  }
});

test("a plan gives each action and drift, and no graph shows a value of the plan or the state", async () => {
  const stack = (version: number): string => `
    variable "token" {
      default   = "hunter${version}-token"
      sensitive = true
    }
    resource "random_password" "kept" { length = 24 }
    resource "random_pet" "replaced" { length = ${version} }
    resource "terraform_data" "updated" { input = { (var.token) = random_password.kept.result } }
    resource "terraform_data" "only_in_${version}" { input = "hunter-plain" }
    resource "local_file" "drifted" {
      filename = "note.txt"
      content  = var.token
    }
    output "password" {
      value     = random_password.kept.result
      sensitive = true
    }`;
  const folder = scratch("graph/plan", { "main.tf": stack(1) });
  await tofu(folder, "init");
  await tofu(folder, "apply", "-auto-approve");
  const password = await tofu(folder, "output", "-raw", "password");
  writeFileSync(join(folder, "main.tf"), stack(2));
  rmSync(join(folder, "note.txt"));
  await plan(folder);

  for (const input of [["plan.json"], [".", "--plan", "plan.json"]]) {
    const changes = (await graphOf(folder, ...input)).nodes.flatMap((node) => node.changes ?? []);
    const rows = changes.map((change) => [
      change.address,
      change.action,
      change.drift,
      change.forces_replacement.join(),
    ]);
    assert.deepEqual(rows.sort(), [
      ["local_file.drifted", "create", "delete", ""],
      ["random_pet.replaced", "replace", null, "length"],
      ["terraform_data.only_in_1", "delete", null, ""],
      ["terraform_data.only_in_2", "create", null, ""],
      ["terraform_data.updated", "update", null, ""],
    ]);
  }
  for (const input of [["plan.json"], ["terraform.tfstate"], [".", "--plan", "plan.json"], ["."]]) {
    for (const format of ["json", "dot", "mermaid", "svg"]) {
      const text = await run(TWINFORM, ["graph", ...input, "--format", format, "--values", "--instances"], folder);
      assert.ok(
        text.includes("kept") && !text.includes("hunter") && !text.includes(password),
        `${format} of ${input[0]}`,
      );
    }
  }
});

test("the order of a plan has each operation of its apply, and none before one that it waits for", async () => {
  const stack = (version: number, more: string): string => `
    resource "terraform_data" "network" { triggers_replace = ${version} }
    resource "terraform_data" "subnet" { triggers_replace = terraform_data.network.id }
    ${more}`;
  const server = 'resource "terraform_data" "server" { input = terraform_data.subnet.id }';
  const folder = scratch("graph/order", { "main.tf": stack(1, server) });
  await tofu(folder, "init");
  await tofu(folder, "apply", "-auto-approve");
  writeFileSync(join(folder, "main.tf"), stack(2, ""));
  await plan(folder);
  const { apply, operations } = JSON.parse(await run(TWINFORM, ["graph", ".", "--plan", "plan.json"], folder)) as {
    apply: string[][];
    operations: string[][][];
  };
  const log = await tofu(folder, "apply", "-no-color", "plan");
  const real = [...log.matchAll(/^(\S+): (Creating|Destroying)\.\.\./gm)];
  assert.equal(real.length, 5);
  assert.deepEqual(
    apply.map((wave, index) => [wave.join(), operations[index]?.join()]),
    real.map(([, address, verb]) => [address, verb === "Creating" ? "create" : "delete"]),
  );
});

test("the units are those of terragrunt dag graph", async () => {
  const folder = scratch("graph/units", {}, join(ROOT, "tests/graph/units"));
  const real = edgesOfDot(await run("terragrunt", ["dag", "graph"], folder, { TG_NON_INTERACTIVE: "true" }));
  const graph = await graphOf(folder, ".");
  const listed = (edges: Graph["edges"]): string[] => edges.map(({ from, to }) => `${from} -> ${to}`).sort();
  assert.ok(real.length > 0);
  assert.deepEqual(listed(graph.edges), listed(real));
});

function resourcesOf(graph: Graph): string[] {
  const resources = graph.nodes.filter(({ kind }) => kind === "resource" || kind === "data");
  return resources.map(({ address }) => address).sort();
}

/** Returns the planned changes, and also writes `plan.json`. */
async function plan(folder: string, ...options: string[]): Promise<{ address: string }[]> {
  await tofu(folder, "plan", "-out=plan", ...options);
  const shown = await tofu(folder, "show", "-json", "plan");
  writeFileSync(join(folder, "plan.json"), shown);
  return (JSON.parse(shown) as { resource_changes: { address: string }[] }).resource_changes;
}

function tofu(folder: string, ...args: string[]): Promise<string> {
  return run("tofu", args, folder, { TF_INPUT: "0" });
}
