// What the graph's pane shows of plans and large graphs, and on small screens.

import assert from "node:assert/strict";

import { GraphView } from "./graph.ts";
import { visit } from "./site.ts";

const STACK = `variable "region" { default = "north" }
resource "terraform_data" "a" { count = 2 }
resource "terraform_data" "b" { input = terraform_data.a[0].id }
resource "terraform_data" "apart" {}
`;

function plan(...changes: object[]): string {
  return JSON.stringify({
    format_version: "1.2",
    terraform_version: "1.9.0",
    planned_values: {},
    resource_changes: changes,
  });
}

visit("a plan's deletes, imports and moves are marked and played", async (playground) => {
  const graph = await GraphView.ofText(playground, STACK);
  const text = plan(
    { address: "terraform_data.gone", change: { actions: ["delete"] } },
    { address: "terraform_data.b", change: { actions: ["no-op"], importing: { id: "1" } } },
    { address: "terraform_data.apart", previous_address: "terraform_data.old", change: { actions: ["no-op"] } },
  );
  await playground.drop("plan.json", text);
  await graph.canvas.locator(".node.import").waitFor();
  assert.deepEqual(await graph.addresses(".node.move"), ["terraform_data.apart"]);
  await playground.page.getByRole("tab", { name: "Order" }).click();
  await graph.answer.getByText("3 operations").waitFor();
  await graph.answer.getByText("terraform_data.gone delete").waitFor();
  await playground.page.getByRole("tab", { name: "Legend" }).click();
  await graph.answer.getByText("Has a new address").waitFor();
});

visit("another stack's plan is said not to match, and the source keeps its problems", async (playground) => {
  const graph = await GraphView.ofText(playground, `${STACK}output "a" { value = lenght([]) }`);
  await playground.drop("plan.json", plan({ address: "terraform_data.other", change: { actions: ["create"] } }));
  await graph.node("terraform_data.other").waitFor();
  await playground.problem("state-or-plan-mismatch", "plan.json").waitFor();
  await playground.problem("unknown-function", "lenght").first().waitFor();
});

visit("a focus holds for instances, and a search shows what is switched off", async (playground) => {
  const graph = await GraphView.ofText(playground, STACK);
  const search = playground.page.getByRole("searchbox", { name: "Find a node" });
  await search.fill("region");
  assert.deepEqual(await graph.addresses("[data-mark=found]"), ["var.region"]);
  await search.fill("a[1]");
  assert.deepEqual(await graph.addresses("[data-mark=found]"), ["terraform_data.a[1]"]);
  await search.fill("");
  await graph.node("terraform_data.a").click();
  await playground.button("Focus").click();
  await graph.tick("Instances");
  assert.deepEqual(await graph.addresses(), ["terraform_data.a[0]", "terraform_data.a[1]", "terraform_data.b"]);
});

visit("a large graph opens with names that can be read", async (playground) => {
  const needing = (index: number): string => `resource "terraform_data" "r${index}" { input = terraform_data.a.id }\n`;
  const others = Array.from({ length: 100 }, (_, index) => needing(index)).join("");
  const graph = await GraphView.ofText(playground, `resource "terraform_data" "a" {}\n${others}`);
  const root = (await graph.node("terraform_data.a").boundingBox()) ?? assert.fail();
  const canvas = (await graph.canvas.boundingBox()) ?? assert.fail();
  assert.ok(root.width > 110, `${root.width} px`);
  assert.ok(root.x >= canvas.x && root.x < canvas.x + canvas.width);
  assert.ok(root.y >= canvas.y && root.y < canvas.y + canvas.height);
});

visit("the picture has room on a small screen, and an empty panel takes none", async (playground) => {
  const graph = await GraphView.ofText(playground, STACK);
  for (const size of [
    { width: 844, height: 340 },
    { width: 667, height: 331 },
    { width: 390, height: 720 },
  ]) {
    await playground.page.setViewportSize(size);
    await playground.show("Graph");
    assert.ok(await graph.answer.isHidden());
    await playground.page.getByRole("tab", { name: "Legend" }).click();
    await graph.answer.waitFor();
    const { width, height } = (await graph.canvas.boundingBox()) ?? assert.fail();
    assert.ok(width >= 300 && height >= size.height / 2, `${width} × ${height} of ${size.width} × ${size.height}`);
    await playground.button("Close the panel").click();
    await graph.answer.waitFor({ state: "hidden" });
  }
});
