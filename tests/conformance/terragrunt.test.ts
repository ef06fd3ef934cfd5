// Compares the edges between units with Terragrunt's, before and after Terragrunt generates its stacks.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { ROOT } from "./harness/folders.ts";
import { edgesOfDot, type Graph, graphOf } from "./harness/graph.ts";
import { run } from "./harness/process.ts";
import { scratch } from "./harness/scratch.ts";

const ENVIRONMENT = { TG_NON_INTERACTIVE: "true", TG_EXPERIMENT: "stack-dependencies" };

test("includes, flags, functions and stacks give the edges of terragrunt dag graph", async () => {
  const folder = join(scratch("graph/terragrunt", {}, join(ROOT, "tests/graph/terragrunt")), "live");
  const before = await graphOf(folder, ".");
  await run("terragrunt", ["stack", "generate"], folder, ENVIRONMENT);
  const real = listed(edgesOfDot(await run("terragrunt", ["dag", "graph"], folder, ENVIRONMENT)));
  assert.ok(real.includes("shop/.terragrunt-stack/reader -> shop/.terragrunt-stack/audit"));
  // Terragrunt does not print what a unit outside the folder needs.
  const expected = [...real, "../outside/vault -> keys"].sort();
  assert.deepEqual(listed(before.edges), expected);
  assert.deepEqual(listed((await graphOf(folder, ".")).edges), expected);
});

function listed(edges: Graph["edges"]): string[] {
  return edges.map(({ from, to }) => `${from} -> ${to}`).sort();
}
