import assert from "node:assert/strict";

import { convertOnCommandLine, makeFolder, unzip } from "./folders.ts";
import { visit } from "./site.ts";
import { OUTPUT_FOLDER, PET, synthesized } from "./stacks.ts";

visit("a pasted cdk.tf.json becomes verified HCL, with its own names or readable ones", async (playground) => {
  await playground.load();
  await playground.paste(synthesized("dev", 1));
  await playground.shows(`resource "random_pet" "${PET}"`);
  assert.deepEqual(await playground.fileNames(), ["cdk.tf.json"]);
  assert.equal(await playground.verdict(), "Round trip verified");

  await playground.choose("Names", "readable, with moved blocks");
  const renamed = await playground.read("HCL");
  assert.match(renamed, /resource "random_pet" "\w*dog"/);
  assert.match(renamed, new RegExp(`moved \\{\\n  from = random_pet\\.${PET}\\n`));
  assert.equal(await playground.verdict(), "Round trip verified");
});

visit("a cdktf.out folder is shown a stack at a time, and downloaded whole", async (playground) => {
  const folder = makeFolder("cdktf.out", OUTPUT_FOLDER);
  await playground.load();
  await playground.pickFolder(folder);
  await playground.shows("length = 1");
  assert.deepEqual(await playground.fileNames(), ["dev", "prod"]);
  assert.deepEqual(await unzip(await playground.download()), convertOnCommandLine(folder, "--to", "hcl"));

  await playground.choose("Stack", "prod");
  await playground.shows("length = 2");
  assert.equal(await playground.read("JSON"), OUTPUT_FOLDER["stacks/prod/cdk.tf.json"]);
  assert.equal(await playground.page.getByRole("combobox", { name: "Library" }).count(), 0);
});

visit("readable names reach every stack of the download", async (playground) => {
  const folder = makeFolder("cdktf.out", OUTPUT_FOLDER);
  await playground.load();
  await playground.pickFolder(folder);
  await playground.choose("Names", "readable, with moved blocks");
  await playground.shows("moved {");
  const files = await unzip(await playground.download());
  assert.deepEqual(files, convertOnCommandLine(folder, "--to", "hcl", "--rename"));
  for (const stack of ["dev", "prod"]) assert.match(String(files[`${stack}/moved.tf`]), new RegExp(PET));
});

visit("the stack on the right and the tab on the left follow each other", async (playground) => {
  await playground.load();
  await playground.pickFolder(makeFolder("cdktf.out", OUTPUT_FOLDER));
  await playground.shows("length = 1");
  await playground.button("prod").click();
  await playground.shows("length = 2");
  await playground.paste(synthesized("prod", 3));
  await playground.shows("length = 3");

  await playground.choose("Stack", "dev");
  await playground.shows("length = 1");
  assert.equal(await playground.copy("stacks/dev/cdk.tf.json"), synthesized("dev", 1));
});

visit("the cdktf.out inside an opened project can be chosen", async (playground) => {
  const output = Object.entries(OUTPUT_FOLDER).map(([path, text]) => [`cdktf.out/${path}`, text]);
  const project = { "cdktf.json": "{}", "main.ts": 'import { App } from "cdktf";\n', ...Object.fromEntries(output) };
  await playground.load();
  await playground.pickFolder(makeFolder("app", project));
  await playground.choose("Folder", "app/cdktf.out");
  await playground.shows(`resource "random_pet" "${PET}"`);
  assert.equal(await playground.verdict(), "Round trip verified");
});

visit("the synthesized example converts cleanly, and makes way for a pasted stack", async (playground) => {
  await playground.load();
  // The second time, the source is the same and still has to be shown.
  for (let time = 0; time < 2; time++) {
    await playground.choose("Examples", "Two stacks (cdktf.out)");
    await playground.shows('"production-alerts"');
    assert.equal(await playground.verdict(), "Round trip verified");
  }
  // Hints are about the example's infrastructure, not about its conversion.
  await playground.problems.getByLabel("Hints").uncheck();
  await playground.problems.getByText("Problems (0)").waitFor();
  assert.deepEqual(await playground.fileNames(), ["production", "staging"]);

  await playground.paste(synthesized("dev", 1));
  await playground.shows("random_pet");
  assert.deepEqual(await playground.fileNames(), ["cdk.tf.json"]);
});

visit("a source with errors is not shown beside the result of the source before it", async (playground) => {
  await playground.load();
  await playground.paste(synthesized("dev", 1).replace('"length":1', '"length":1,,'));
  await playground.problem("json-syntax").waitFor();
  await playground.problems.getByText("Problems (1)").waitFor();
  await playground.page.getByText("The HCL appears once the errors are fixed.").waitFor();
  assert.equal((await playground.output.innerText()).trim(), "");
  assert.equal(await playground.verdict(), undefined);
});
