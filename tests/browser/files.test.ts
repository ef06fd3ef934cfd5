import assert from "node:assert/strict";

import { visit } from "./site.ts";

visit("a file can be added, renamed, closed, deleted and brought back", async (playground) => {
  const { keyboard } = playground.page;
  await playground.load();
  await playground.button("Add a file").click();
  await keyboard.type("extra\n");
  await keyboard.type('output "extra" { value = 1 }');
  assert.equal(JSON.parse(await playground.read("JSON")).output.extra.value, 1);

  await playground.button("Rename this file").click();
  await keyboard.type("more\n");
  assert.deepEqual(await playground.fileNames(), ["main.tf", "variables.tf", "outputs.tf", "more.tf"]);

  await playground.button("Close more.tf").click();
  await playground.button("4 files").click();
  assert.equal(JSON.parse(await playground.read("JSON")).output.extra.value, 1);
  await playground.button("Delete more.tf").click();
  assert.equal(JSON.parse(await playground.read("JSON")).output.extra, undefined);
  await playground.undo("Deleted more.tf.");
  assert.equal(await playground.source.innerText(), 'output "extra" { value = 1 }');
});

visit("a name that is taken is refused, and Escape keeps the old one", async (playground) => {
  await playground.load();
  await playground.button("variables.tf").dblclick();
  await playground.page.keyboard.type("outputs\n");
  const field = playground.page.getByLabel("File name");
  assert.equal(
    await field.evaluate((input: HTMLInputElement) => input.validationMessage),
    "Another file or folder has this name.",
  );
  await field.press("Escape");
  assert.deepEqual(await playground.fileNames(), ["main.tf", "variables.tf", "outputs.tf"]);
});

visit("each file has its own undo history", async (playground) => {
  await playground.load();
  await playground.paste("# first");
  await playground.button("outputs.tf").click();
  await playground.paste("# second");

  await playground.button("main.tf").click();
  await playground.source.press("ControlOrMeta+z");
  assert.match(await playground.source.innerText(), /provider "aws"/);
  await playground.button("outputs.tf").click();
  assert.equal(await playground.source.innerText(), "# second");
});

visit("a file keeps its caret when the keyboard returns to it", async (playground) => {
  await playground.load();
  await playground.paste("# one\n# two");
  await playground.button("outputs.tf").click();
  await playground.source.click();
  await playground.button("main.tf").click();
  await playground.button("Copy main.tf").press("Tab");
  await playground.page.keyboard.type("!");
  assert.equal(await playground.copy("main.tf"), "# one\n# two!");
});

visit("opened files are decoded, and those that cannot be are named", async (playground) => {
  await playground.load();
  await playground.pick({
    "wide.tf": Buffer.from('\ufeffoutput "a" { value = "héllo" }', "utf16le"),
    "more.tf.json": '{ "output": { "b": { "value": 2 } } }',
    "binary.tf": Buffer.from([0xc3, 0x28, 0]),
    "photo.png": "",
  });
  await playground.shows("héllo");
  assert.deepEqual(await playground.fileNames(), ["more.tf.json", "wide.tf"]);
  assert.equal(JSON.parse(await playground.read("JSON")).output.b.value, 2);
  assert.match(await playground.notices.innerText(), /binary\.tf: it is not UTF-8 text/);
});

visit("editing a dropped file keeps its line endings", async (playground) => {
  await playground.load();
  await playground.drop("windows.tf", "# one\r\n# two");
  await playground.button("windows.tf").waitFor();
  await playground.source.pressSequentially("# zero\n");
  assert.equal(await playground.copy("windows.tf"), "# zero\r\n# one\r\n# two");
});

visit("a dropped schema gives types to its provider", async (playground) => {
  const attributes = { tooth_count: { type: "number", optional: true } };
  const provider = { provider: { block: {} }, resource_schemas: { acme_gear: { block: { attributes } } } };
  const schema = { format_version: "1.0", provider_schemas: { "registry.terraform.io/hashicorp/acme": provider } };
  await playground.loadEmpty();
  await playground.paste('resource "acme_gear" "small" {\n  tooth_count = 12\n}\n');
  await playground.shows("tooth_count");

  await playground.drop("schema.json", JSON.stringify(schema));
  await playground.shows("toothCount: 12");
  assert.match(await playground.notices.innerText(), /Using schema\.json as the schema of .*acme/);

  await playground.drop("other.json", "[1, 2");
  await playground.notices.getByText("Added other.json.").waitFor();
  await playground.drop("cut.json", JSON.stringify(schema).slice(0, 80));
  await playground.notices.getByText("Could not open cut.json").waitFor();
});

visit(
  "a dropped file replaces the file of the same name on screen, and each drop can be undone",
  async (playground) => {
    await playground.loadEmpty();
    await playground.paste('output "a" { value = file("init.tpl") }');
    await playground.drop("init.tpl", "one");
    await playground.button("2 files").click();
    await playground.button("init.tpl").click();
    await playground.drop("init.tpl", "two");
    await playground.source.getByText("two").waitFor();
    await playground.drop("main.tf", 'output "b" { value = 1 }');
    await playground.shows('"b"');
    await playground.undo("Replaced init.tpl.");
    await playground.source.getByText("one").waitFor();
    await playground.undo("Replaced main.tf.");
    await playground.shows("init.tpl");
  },
);

visit("undoing the paste of a program brings the whole module back", async (playground) => {
  await playground.load();
  await playground.paste('import { App } from "cdktf";\nnew App().synth();\n');
  await playground.button("1 file").waitFor();
  await playground.source.press("ControlOrMeta+z");
  await playground.shows("new Vpc(");
  assert.deepEqual(await playground.fileNames(), ["main.tf", "variables.tf", "outputs.tf"]);
});

visit("lines that an input method inserts at the end of a long file change nothing else", async (playground) => {
  const text = Array.from({ length: 400 }, (_, line) => `# line ${line}\n`).join("");
  await playground.loadEmpty();
  await playground.drop("main.tf", text);
  await playground.source.getByText("# line 0").click();
  await playground.source.press("ControlOrMeta+End");
  await playground.page.keyboard.insertText("# one\n\n# two\n");
  assert.equal(await playground.copy("main.tf"), `${text}# one\n\n# two\n`);
});
