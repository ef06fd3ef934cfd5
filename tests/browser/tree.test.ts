import assert from "node:assert/strict";

import { makeFolder } from "./folders.ts";
import type { Playground } from "./playground.ts";
import { visit } from "./site.ts";

const FILES = {
  "main.tf": 'module "net" {\n  source = "./modules/net"\n}\n',
  "modules/net/main.tf": 'resource "terraform_data" "inner" {}\n',
};

async function open(playground: Playground): Promise<void> {
  await playground.load();
  await playground.pickFolder(makeFolder("shop", FILES));
  await playground.button("2 files").click();
}

async function rename(playground: Playground, from: string, to: string): Promise<void> {
  await playground.button(`Rename or move ${from}`).click();
  await playground.page.getByRole("textbox", { name: "File name" }).fill(to);
  await playground.page.keyboard.press("Enter");
}

visit("a file added to a nested module is part of that module", async (playground) => {
  await open(playground);
  await playground.button("Add a file to shop/modules/net").click();
  await playground.button("3 files").waitFor();
  await playground.paste('resource "terraform_data" "added" {}\n');
  await playground.show("Graph");
  await playground.page.getByText("module.net.terraform_data.added").waitFor({ state: "attached" });
});

visit("a folder can be moved and deleted, and Undo brings it back", async (playground) => {
  await open(playground);
  const missing = playground.problem("missing-module", "./modules/net");
  await rename(playground, "shop/modules/net", "shop/lib/net");
  await missing.waitFor();
  await rename(playground, "shop/lib", "shop/modules");
  await missing.waitFor({ state: "detached" });

  await playground.button("Delete shop/modules").click();
  await missing.waitFor();
  await playground.notices.getByRole("button", { name: "Undo" }).last().click();
  await missing.waitFor({ state: "detached" });
});

visit("a move never overwrites a file or leaves the workspace", async (playground) => {
  await open(playground);
  const field = playground.page.getByRole("textbox", { name: "File name" });
  for (const [to, message] of [
    ["shop/main.tf", "Another file or folder has this name."],
    ["../main.tf", "Use a path such as modules/network/main.tf."],
  ] as const) {
    await rename(playground, "shop/modules/net/main.tf", to);
    assert.equal(await field.evaluate((input: HTMLInputElement) => input.validationMessage), message);
    await field.press("Escape");
  }
});
