import assert from "node:assert/strict";

import type { Locator } from "playwright-core";

import { GraphView } from "./graph.ts";
import type { Playground } from "./playground.ts";
import { visit } from "./site.ts";

function line(editor: Locator, text: string): Locator {
  return editor.locator(".cm-line", { hasText: text }).first();
}

/** Waits until the highlighted block starts with this text. */
function highlights(editor: Locator, text: string): Promise<void> {
  return editor.locator(".lit").first().filter({ hasText: text }).waitFor();
}

async function open(playground: Playground): Promise<void> {
  await playground.load();
  await playground.settle();
}

visit("the block under the caret is highlighted in the code, the JSON and the graph", async (playground) => {
  await open(playground);
  await line(playground.source, "cidrsubnet").click();
  await highlights(playground.source, 'resource "aws_subnet" "app"');
  assert.equal(await playground.source.locator(".lit").count(), 4);
  await highlights(playground.output, 'new Subnet(this, "app"');
  await playground.show("Python");
  await highlights(playground.output, "Subnet(");
  await playground.show("JSON");
  await highlights(playground.output, '"app": {');
  await playground.show("Graph");
  assert.deepEqual(await new GraphView(playground).addresses("[data-mark=selected]"), ["aws_subnet.app"]);
});

visit(
  "the caret in the output highlights its source, in whichever file, and a node highlights both",
  async (playground) => {
    await open(playground);
    await line(playground.output, "new TerraformVariable(").click();
    await highlights(playground.source, 'variable "environment"');

    await playground.show("Graph");
    await new GraphView(playground).node("aws_instance.web").click();
    await highlights(playground.source, 'resource "aws_instance" "web"');
    await playground.show("TypeScript");
    await highlights(playground.output, 'new Instance(this, "web"');
  },
);

visit(
  "a program's construct is highlighted in its HCL, and a line between blocks highlights nothing",
  async (playground) => {
    await open(playground);
    await playground.swap("HCL");
    await playground.settle();
    await line(playground.source, "cidrBlock:").click();
    await highlights(playground.output, 'resource "aws_vpc" "main"');
    await playground.source.press("ControlOrMeta+Home");
    await playground.output.locator(".lit").first().waitFor({ state: "detached" });
  },
);
