import assert from "node:assert/strict";

import { makeFolder } from "./folders.ts";
import { visit } from "./site.ts";
import { OUTPUT_FOLDER } from "./stacks.ts";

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
  await playground.page.reload();
  await playground.shows('"first"');
  await playground.swap("JSON");
  assert.equal(await playground.copy("main.tf"), mine);

  await playground.swap("HCL");
  await playground.paste((await playground.copy("cdk.tf.json")).replace("first", "second"));
  await playground.shows('"second"');
  await playground.swap("JSON");
  assert.match(await playground.read("JSON"), /"second"/);
  await playground.returnTo("# Mine.");
  assert.equal(await playground.copy("main.tf"), mine);
  await playground.returnTo('{ "//"');
  await playground.shows('"second"');
});

visit("errors stop a swap, and leave no result of the example in sight", async (playground) => {
  await playground.load();
  await playground.paste("output {");
  await playground.page.getByText("The TypeScript appears once the errors are fixed.").waitFor();
  await playground.button("Swap the sides").click();
  await playground.notices.getByText("The sides were not swapped. Fix the errors").waitFor();
  assert.match(await playground.source.innerText(), /^output \{/);
  assert.equal(await playground.verdict(), undefined);
});
