import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { deflateRawSync, inflateRawSync } from "node:zlib";

import { makeFolder } from "./folders.ts";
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

function unpacked(link: string): string {
  return String(inflateRawSync(Buffer.from(link.split("#1:")[1] ?? "", "base64url")));
}

async function withOldStorage(playground: Playground, entries: Record<string, string>): Promise<void> {
  await playground.page.goto(`${address}icon.svg`);
  await playground.page.evaluate((entries) => Object.assign(localStorage, entries), entries);
  await playground.goto();
}

function oldEntries({ page }: Playground): Promise<string[]> {
  return page.evaluate(() => Object.keys(localStorage).filter((name) => name.startsWith("twinform.work.")));
}

visit("a reload keeps the last key, the view and the earlier workspaces, and no state", async (playground) => {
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
  await playground.settle();
  await playground.button("Download").click();
  await playground.notices.getByText("files that the browser has not saved: terraform.tfstate").waitFor();
  await playground.button("Go on without").click();
  await playground.download();
  await playground.returnTo("first");
  await playground.shows("first");
});

visit("no order of browser tabs loses text, and an idle one does not win", async (left) => {
  await left.load();
  await type(left, "common");
  await reload(left, "common");
  const [right, idle] = [await newTab(left), await newTab(left)];
  await Promise.all([right.shows("common"), idle.shows("common")]);
  await type(right, "theirs");
  await right.page.close({ runBeforeUnload: true });
  await type(left, "ours");
  await reload(left, "ours");
  await idle.show("Python");
  await idle.page.close({ runBeforeUnload: true });

  const next = await newTab(left);
  await next.shows("ours");
  await next.returnTo("theirs");
  await next.shows("theirs");
  await next.button("History").click();
  await next.button("Undo: Replaced the text of main.tf.").click();
  await next.shows("common");
});

visit("workspaces are renamed and deleted one by one, and a deletion can be undone", async (playground) => {
  await playground.load();
  await type(playground, "first");
  await playground.pickFolder(makeFolder("shop", { "main.tf": output("second"), "big.bin": Buffer.alloc(9 << 20) }));
  await playground.shows("second");
  await reload(playground, "second");
  await playground.button("Earlier").click();
  await playground.button("Rename main.tf").click();
  await playground.page.getByRole("textbox", { name: "Workspace name" }).fill("Draft");
  await playground.page.keyboard.press("Enter");
  await playground.button("Delete Draft").click();
  await playground.button("Delete shop").click();
  await playground.button("Undo: Deleted Draft").click();
  await playground.page.reload();
  await playground.button("Earlier").click();
  assert.match(
    await playground.dialog("Earlier").getByRole("list").innerText(),
    /^Draft .*\d.*\s+output "first"[^\n]*$/,
  );
});

visit("a link opens beside the visitor's own work and settings, and only once", async (playground) => {
  await playground.load();
  await type(playground, "shared");
  await playground.show("Python");
  await playground.choose("Shape", "construct");
  await playground.button("Share").click();
  const link = await copiedLink(playground);
  await playground.choose("Shape", "stack");
  await playground.show("TypeScript");
  await type(playground, "own");

  await playground.page.goto(link);
  await playground.shows("(Construct)");
  assert.equal(playground.page.url(), address);
  await playground.undo("is kept under Earlier");
  await playground.shows('"own"');
  assert.equal(await playground.verdict(), "Round trip verified");
  await reload(playground, '"own"');
});

visit("a folder's private and unread files are neither shared nor stored", async (playground) => {
  await playground.load();
  await playground.pickFolder(
    makeFolder("shop", {
      "main.tf": 'locals {\n  db_pass = "sesame"\n  motd = file("motd.txt")\n}\n',
      "motd.txt": "welcome",
      "prod.tfvars": "# in prod",
      "notes.txt": "hunter2",
      ".env": "TOKEN=hunter2",
      "client.p12": "hunter2",
    }),
  );
  await playground.shows("motd.txt");
  await playground.button("Share").click();
  const dialog = playground.dialog("Share");
  await dialog.getByText("There may be a secret at main.tf:2.").waitFor();
  assert.deepEqual(await dialog.locator("label").allInnerTexts(), ["main.tf", "motd.txt", "prod.tfvars"]);
  await playground.button("Copy link").click();
  const [link, stored] = [unpacked(await copiedLink(playground)), await playground.stored()];
  const held = (text: string): string[] =>
    ["sesame", "welcome", "in prod", "hunter2"].filter((it) => text.includes(it));
  assert.deepEqual(
    [held(link), held(stored)],
    [
      ["sesame", "welcome"],
      ["sesame", "welcome", "in prod"],
    ],
  );
});

visit("a state that is pasted with its prompt is known, and not stored", async (playground) => {
  await playground.loadEmpty();
  await playground.paste(`$ terraform state pull\n${STATE.replace('"x"', '"hunter2"')}`);
  await playground.page.getByText("Never saved or shared").waitFor();
  assert.doesNotMatch(await playground.stored(), /hunter2/);
  await playground.button("Share").click();
  await playground.notices.getByText("No link was made.").waitFor();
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
  await withOldStorage(playground, JSON.parse(frozen("storage-1.json")) as Record<string, string>);
  await playground.shows("from cdktf import");
  assert.deepEqual(await oldEntries(playground), []);
  await playground.page.reload();
  await playground.shows("from cdktf import");
  assert.deepEqual(await playground.fileNames(), ["main.tf", "outputs.tf"]);
  await playground.button("4 files").waitFor();
  await playground.returnTo("earlier");
  await playground.shows("earlier");
});

visit("old work stays in local storage until the user has decided about its private files", async (playground) => {
  const work = JSON.parse(unpacked(`#${frozen("link-1.txt")}`));
  work.source.others.push([`${work.source.folder}/.env`, { text: "TOKEN=hunter2" }]);
  const entry = `1:${deflateRawSync(JSON.stringify(work)).toString("base64url")}`;
  await withOldStorage(playground, { "twinform.work.1.1": entry, "twinform.entry": "twinform.work.1.1" });
  await playground.button("5 files").waitFor();
  await playground.page.reload();
  await playground.button("5 files").waitFor();
  assert.doesNotMatch(await playground.stored(), /hunter2/);
  const [download] = await Promise.all([
    playground.page.waitForEvent("download"),
    playground.button("Download them").click(),
  ]);
  assert.equal(readFileSync(await download.path(), "utf8"), "TOKEN=hunter2");
  assert.equal((await oldEntries(playground)).length, 1);
  await playground.button("Remove them").click();
  assert.deepEqual(await oldEntries(playground), []);
});

visit("full storage is reported, the page goes on, and old work stays where it is", async (playground) => {
  await playground.page.addInitScript(() => {
    IDBObjectStore.prototype.put = (): never => {
      throw new DOMException("full", "QuotaExceededError");
    };
  });
  await withOldStorage(playground, JSON.parse(frozen("storage-1.json")) as Record<string, string>);
  await playground.shows("from cdktf import");
  await type(playground, "own");
  await playground.notices.getByText("will not survive a reload: the browser's storage is full").waitFor();
  assert.equal((await oldEntries(playground)).length, 1);
});
