import assert from "node:assert/strict";

import type { Locator } from "playwright-core";

import { GraphView } from "./graph.ts";
import type { Playground } from "./playground.ts";
import { visit } from "./site.ts";

function line(editor: Locator, text: string): Locator {
  return editor.locator(".cm-line", { hasText: text }).first();
}

/** Waits until the lit block starts with this text. */
function lights(editor: Locator, text: string): Promise<void> {
  return editor.locator(".lit").first().filter({ hasText: text }).waitFor();
}

async function open(playground: Playground): Promise<void> {
  await playground.load();
  await playground.settle();
}

visit("the block under the caret is lit in the code, the JSON and the graph", async (playground) => {
  await open(playground);
  await line(playground.source, "cidrsubnet").click();
  await lights(playground.source, 'resource "aws_subnet" "app"');
  assert.equal(await playground.source.locator(".lit").count(), 4);
  await lights(playground.output, 'new Subnet(this, "app"');
  await playground.show("Python");
  await lights(playground.output, "Subnet(");
  await playground.show("JSON");
  await lights(playground.output, '"app": {');
  await playground.show("Graph");
  assert.deepEqual(await new GraphView(playground).addresses("[data-mark=selected]"), ["aws_subnet.app"]);
});

visit("the caret in the output lights its source, in whichever file, and a node lights both", async (playground) => {
  await open(playground);
  await line(playground.output, "new TerraformVariable(").click();
  await lights(playground.source, 'variable "environment"');

  await playground.show("Graph");
  await new GraphView(playground).node("aws_instance.web").click();
  await lights(playground.source, 'resource "aws_instance" "web"');
  await playground.show("TypeScript");
  await lights(playground.output, 'new Instance(this, "web"');
});

visit("a program's construct is lit in its HCL, and a line between blocks lights nothing", async (playground) => {
  await open(playground);
  await playground.swap("HCL");
  await playground.settle();
  await line(playground.source, "cidrBlock:").click();
  await lights(playground.output, 'resource "aws_vpc" "main"');
  await playground.source.press("ControlOrMeta+Home");
  await playground.output.locator(".lit").first().waitFor({ state: "detached" });
});
