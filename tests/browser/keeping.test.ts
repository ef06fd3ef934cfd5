import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

import { address } from "./host.ts";
import { Playground } from "./playground.ts";
import { visit } from "./site.ts";

const STATE = '{"version": 4, "terraform_version": "1.9.0", "lineage": "x", "resources": []}';

function output(name: string): string {
  return `output "${name}" { value = 1 }`;
}

function frozen(name: string): string {
  return readFileSync(new URL(`fixtures/stored/${name}`, import.meta.url), "utf8").trim();
}

async function type(playground: Playground, name: string): Promise<void> {
  await playground.paste(output(name));
  await playground.shows(name);
}

async function reload(playground: Playground, shown: string): Promise<void> {
  await playground.page.reload();
  await playground.shows(shown);
}

async function newTab(playground: Playground, link = address): Promise<Playground> {
  const tab = new Playground(await playground.page.context().newPage(), link);
  await tab.goto();
  return tab;
}

async function copiedLink(playground: Playground): Promise<string> {
  await playground.notices.getByText("Copied a link.").waitFor();
  return playground.page.evaluate(() => navigator.clipboard.readText());
}

visit("a reload keeps the last key, the view and the earlier sources, and no state", async (playground) => {
  await playground.load();
  await type(playground, "first");
  await playground.choose("Examples", "A deployment (Kubernetes)");
  await playground.shows("storefront");
  await playground.pick({ "terraform.tfstate": STATE });
  await playground.page.getByRole("tab", { name: "Graph", selected: true }).waitFor();
  await playground.show("Python");
  await playground.paste(output("second"));
  await reload(playground, "def __init__");
  assert.equal(await playground.source.innerText(), output("second"));
  await playground.notices.getByText("Missing: terraform.tfstate.").waitFor();
  await playground.choose("Earlier", "1. main.tf");
  await playground.shows("first");
});

visit("two tabs keep their own work, and offer each other's", async (left) => {
  await left.load();
  await type(left, "common");
  await reload(left, "common");
  const right = await newTab(left);
  await right.shows("common");
  await type(right, "theirs");
  await left.page.getByRole("combobox", { name: "Earlier" }).waitFor();
  await reload(left, "common");
  await type(left, "ours");
  await reload(right, "theirs");
  await reload(left, "ours");
  await right.page.close();
  await left.choose("Earlier", "1. main.tf (another tab)");
  await left.shows("theirs");

  await left.choose("Earlier", "Forget these…");
  await left.button("Forget").click();
  await reload(left, "theirs");
  assert.equal(await left.page.getByRole("combobox", { name: "Earlier" }).count(), 0);
});

visit("a link opens beside the visitor's own work, and only once", async (playground) => {
  await playground.load();
  await type(playground, "shared");
  await playground.show("Python");
  await playground.button("Share").click();
  const link = await copiedLink(playground);
  await playground.show("TypeScript");
  await type(playground, "own");

  await playground.page.goto(link);
  await playground.shows("def __init__");
  await playground.shows("shared");
  assert.equal(playground.page.url(), address);
  await type(playground, "edited");
  await reload(playground, "edited");
  await playground.choose("Earlier", "1. main.tf");
  await playground.shows('"own"');
});

visit("a link with a possible secret needs consent, for the files as they are", async (playground) => {
  await playground.load();
  await playground.page.evaluate(() => navigator.clipboard.writeText(""));
  await playground.paste('locals {\n  db_password = "hunter2"\n}');
  await playground.button("Share").click();
  await playground.notices.getByText("there may be a secret at main.tf:2.").waitFor();
  assert.doesNotMatch(await playground.page.evaluate(() => navigator.clipboard.readText()), /#1:/);
  await playground.source.press("Enter");
  await playground.button("Share anyway").waitFor({ state: "detached" });
  await playground.button("Share").click();
  await playground.button("Share anyway").click();
  await (await newTab(playground, await copiedLink(playground))).shows("hunter2");
});

visit("a link that was cut short, or is of a later release, says so and changes nothing", async (playground) => {
  await playground.load();
  await type(playground, "own");
  await playground.page.goto(`${address}#${frozen("link-1.txt").slice(0, 80)}`);
  await playground.notices.getByText("Could not open the link: it is cut short or damaged.").waitFor();
  await playground.page.goto(`${address}#99:abc`);
  await playground.notices.getByText("a newer release of Twinform wrote it").waitFor();
  assert.equal(await playground.source.innerText(), output("own"));
});

visit("a link of version 1 opens whole", async (playground) => {
  const tab = await newTab(playground, `${address}#${frozen("link-1.txt")}`);
  await tab.shows("from cdktf import");
  assert.deepEqual(await tab.fileNames(), ["main.tf", "outputs.tf"]);
  assert.match(await tab.source.innerText(), /output "größe"/);
  await tab.button("4 files").waitFor();
});

visit("saved work of version 1 opens whole", async (playground) => {
  await playground.page.goto(`${address}icon.svg`);
  const entries = JSON.parse(frozen("storage-1.json")) as Record<string, string>;
  await playground.page.evaluate((entries) => Object.assign(localStorage, entries), entries);
  await playground.goto();
  await playground.shows("from cdktf import");
  assert.deepEqual(await playground.fileNames(), ["main.tf", "outputs.tf"]);
  await playground.button("4 files").waitFor();
  await playground.choose("Earlier", "1. main.tf");
  await playground.shows("earlier");
});

visit("full storage is reported, and the page goes on", async (playground) => {
  await playground.page.addInitScript(() => {
    Storage.prototype.setItem = (): never => {
      throw new DOMException("full", "QuotaExceededError");
    };
  });
  await playground.load();
  await type(playground, "own");
  await playground.notices.getByText("will not survive a reload: the browser's storage is full").waitFor();
});
