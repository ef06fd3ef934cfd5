import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

import { visit } from "./site.ts";

function zip(name: string): Record<string, Buffer> {
  return { [name]: readFileSync(new URL(`fixtures/zips/${name}`, import.meta.url)) };
}

visit("a downloaded project opens again", async (playground) => {
  await playground.load();
  const download = await playground.download();
  await playground.pick({ [download.suggestedFilename()]: readFileSync(await download.path()) });
  await playground.shows('resource "aws_instance"');
  assert.ok((await playground.fileNames()).includes("main.ts"));
});

visit("a zip opens without its caches, macOS's metadata and paths that lead outside", async (playground) => {
  await playground.load();
  await playground.pick(zip("loose-files.zip"));
  await playground.shows("zipped");
  assert.deepEqual(await playground.fileNames(), ["main.tf"]);
  await playground.button("2 files").waitFor();
});

visit("a zip with only a plan shows its graph, and nothing of it is stored", async (playground) => {
  await playground.load();
  await playground.pick(zip("plan.zip"));
  await playground.page.getByRole("application").getByText("zipped").first().waitFor({ state: "attached" });
  assert.doesNotMatch(await playground.stored(), /hunter2|plan\.zip/);
});

visit("a zip of a function's code stays a file, and a broken or huge one is refused", async (playground) => {
  await playground.load();
  await playground.pick(zip("function.zip"));
  await playground.notices.getByText("Added function.zip.").waitFor();
  await playground.pick({ "cut.zip": "PK" });
  await playground.notices.getByText("Could not open cut.zip: it is not a zip, or is cut short.").waitFor();
  await playground.pick(zip("65-mib.zip"));
  await playground.notices.getByText("it unpacks to more than 64 MiB").waitFor();
});
