import assert from "node:assert/strict";

import { visit } from "./site.ts";

visit("a type, an argument and a reference are completed, and Enter stays a line break", async (playground) => {
  const { keyboard } = playground.page;
  async function complete(typed: string, option: RegExp): Promise<void> {
    await keyboard.type(typed);
    await playground.page.getByRole("listbox").getByRole("option").first().filter({ hasText: option }).waitFor();
    // CodeMirror ignores keys for a moment after a list opens.
    await playground.page.waitForTimeout(100);
    await keyboard.press("Tab");
  }
  await playground.load();
  await playground.paste('resource "aws_vpc" "main" {}\n');
  await complete('resource "aws_subne', /^aws_subnet.*hashicorp\/aws/);
  await keyboard.type('" "a" {\n');
  await complete("vpc_", /^vpc_id.*string, required/);
  await complete(" = aws_vpc.", /^main/);
  await keyboard.type(".i");
  await playground.page.getByRole("listbox").waitFor();
  await keyboard.type("\n#");
  assert.equal(
    await playground.copy("main.tf"),
    'resource "aws_vpc" "main" {}\nresource "aws_subnet" "a" {\n  vpc_id = aws_vpc.main.i\n  #\n}',
  );
});

visit("hovering over an argument gives its type", async (playground) => {
  await playground.load();
  await playground.paste('resource "aws_vpc" "main" {\ntags = {}\n}\n');
  await playground.settle();
  await playground.source
    .locator(".cm-line")
    .nth(1)
    .hover({ position: { x: 20, y: 8 } });
  await playground.page.getByText("tags: map(string), optional").waitFor();
});

visit("formatting is one step of the history, and leaves broken text alone", async (playground) => {
  const untidy = 'locals {\na="x" # why\n      long_name = [1,2]\n}\n';
  await playground.load();
  await playground.paste(untidy);
  await playground.source.press("Shift+Alt+F");
  await playground.source.getByText("[1, 2]").waitFor();
  assert.equal(await playground.copy("main.tf"), 'locals {\n  a         = "x" # why\n  long_name = [1, 2]\n}\n');
  await playground.source.press("ControlOrMeta+z");
  await playground.source.getByText("[1,2]").waitFor();

  await playground.paste('locals {\na="x\n}');
  await playground.button("Format (Shift+Alt+F)").click();
  await playground.notices.getByText("Nothing was formatted.").waitFor();
});
