import assert from "node:assert/strict";

import { visit } from "./site.ts";

visit("the examples of conversion make the round trip", async (playground) => {
  await playground.load();
  for (const [example, shown] of [
    ["Servers with count (Scaleway)", "scaleway"],
    ["A deployment (Kubernetes)", "new DeploymentV1("],
    ["A VM construct (Python, Proxmox)", '"bpg/proxmox"'],
  ] as const) {
    await playground.choose("Examples", example);
    await playground.shows(shown);
    assert.equal(await playground.verdict(), "Round trip verified", example);
  }
});

visit("the examples of graphs show what they teach", async (playground) => {
  const output = playground.page.getByRole("region", { name: "Output" });
  await playground.load();
  await playground.choose("Examples", "A cycle (graph)");
  await playground.problem("dependency-cycle").waitFor();
  await playground.choose("Examples", "Drift in a plan (graph)");
  await output.locator("svg").getByText("drift").first().waitFor({ state: "attached" });
  await playground.choose("Examples", "A Terragrunt tree (graph)");
  await output.locator("svg").getByText("database", { exact: true }).first().waitFor({ state: "attached" });
  await playground.problems.getByText("Problems (0)").waitFor();
});
