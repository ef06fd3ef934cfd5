import assert from "node:assert/strict";

import { convertOnCommandLine, makeFolder, unzip } from "./folders.ts";
import { visit } from "./site.ts";

const PET = "pets_dog_5E4E8A1C";

function synthesized(stackName: string, length: number): string {
  return JSON.stringify({
    "//": { metadata: { backend: "local", stackName, version: "0.21.0" } },
    output: { name: { value: `\${random_pet.${PET}.id}` } },
    resource: {
      random_pet: { [PET]: { "//": { metadata: { path: `${stackName}/pets/dog`, uniqueId: PET } }, length } },
    },
    terraform: { required_providers: { random: { source: "hashicorp/random", version: "3.7.2" } } },
  });
}

const OUTPUT_FOLDER = {
  "manifest.json": JSON.stringify({ stacks: { dev: {}, prod: {} } }),
  "stacks/dev/cdk.tf.json": synthesized("dev", 1),
  "stacks/prod/cdk.tf.json": synthesized("prod", 2),
};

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
  assert.deepEqual(await playground.fileNames(), ["stacks/dev/cdk.tf.json", "stacks/prod/cdk.tf.json"]);
  assert.deepEqual(await unzip(await playground.download()), convertOnCommandLine(folder, "--to", "hcl"));

  await playground.choose("Stack", "prod");
  await playground.shows("length = 2");
  assert.equal(JSON.parse(await playground.read("JSON")).resource.random_pet[PET].length, 2);
});

visit("a swap opens the stack on screen, and brings the others along", async (playground) => {
  await playground.load();
  await playground.pickFolder(makeFolder("cdktf.out", OUTPUT_FOLDER));
  await playground.choose("Stack", "prod");
  await playground.swap("JSON");
  assert.match(await playground.copy("main.tf"), /length = 2/);
  await playground.choose("Folder", "dev");
  await playground.source.filter({ hasText: "length = 1" }).waitFor();
});

visit("swapping back gives the user's own text, and after an edit it is kept under Earlier", async (playground) => {
  const mine = '# Mine.\noutput "a" {   value = "first"   }\n';
  await playground.load();
  await playground.paste(mine);
  await playground.show("JSON");
  await playground.shows('"first"');
  await playground.swap("HCL");
  assert.deepEqual(await playground.fileNames(), ["cdk.tf.json"]);
  await playground.swap("JSON");
  assert.equal(await playground.copy("main.tf"), mine);

  await playground.swap("HCL");
  await playground.paste((await playground.copy("cdk.tf.json")).replace("first", "second"));
  await playground.shows('"second"');
  await playground.swap("JSON");
  assert.match(await playground.read("JSON"), /"second"/);
  await playground.choose("Earlier", "1. main.tf");
  assert.equal(await playground.copy("main.tf"), mine);
  await playground.choose("Earlier", "1. cdk.tf.json");
  await playground.shows('"second"');
});

visit("errors stop a swap", async (playground) => {
  await playground.load();
  await playground.paste("output {");
  await playground.staleMark.waitFor();
  await playground.button("Swap the sides").click();
  await playground.notices.getByText("The sides were not swapped. Fix the errors").waitFor();
  assert.match(await playground.source.innerText(), /^output \{/);
  assert.equal(await playground.verdict(), undefined);
});

visit("a round trip that differs is not called verified", async (playground) => {
  // The core is not known to get any input wrong, so its verdict is changed on the way to the page.
  await playground.page.context().route("**/start-worker.js", async (route) => {
    const tampering = `const post = self.postMessage.bind(self);
      self.postMessage = (it) => post(it.Converted ? { Converted: { ...it.Converted, round_trip: { Differs: [] } } } : it);`;
    await route.fulfill({ contentType: "text/javascript", body: tampering + (await (await route.fetch()).text()) });
  });
  await playground.load();
  assert.equal(await playground.verdict(), "Round trip differs");
});
