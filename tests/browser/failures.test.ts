import assert from "node:assert/strict";

import type { Route } from "playwright-core";

import { visit } from "./site.ts";

const failedDownloads: Record<string, (route: Route) => Promise<void>> = {
  "the connection failed": (route) => route.abort(),
  "the server answered 503": (route) => route.fulfill({ status: 503 }),
  "the file is damaged": (route) => route.fulfill({ body: "<!doctype html>" }),
};

for (const [reason, fail] of Object.entries(failedDownloads)) {
  visit(`a schema can be downloaded again after ${reason}`, async (playground) => {
    await playground.page.route("**/schemas/aws.bin", fail, { times: 1 });
    await playground.load();
    await playground.notices.getByText(`Could not download the aws schema: ${reason}.`).waitFor();
    assert.doesNotMatch(await playground.output.innerText(), /\bVpc\b/);

    await playground.button("Try again").click();
    assert.match(await playground.read("TypeScript"), /new Vpc\(/);
    assert.equal(await playground.notices.innerText(), "");
  });
}

visit("edits made during a slow download all reach the result", async (playground) => {
  const held = new Promise<Route>((resolve) => void playground.page.route("**/schemas/aws.bin", resolve));
  await playground.goto();
  await playground.page.getByText("Loading types for aws…").waitFor();
  await playground.source.pressSequentially('output "late" { value = 123 }\n');
  await (await held).continue();
  assert.equal(JSON.parse(await playground.read("JSON")).output.late.value, 123);
  assert.deepEqual(playground.downloadedSchemas(), ["aws"]);
});

visit("a worker that fails is reported, and another takes its place", async (playground) => {
  await playground.page.context().route("**/worker.wasm.xz", (route) => route.abort(), { times: 1 });
  await playground.goto();
  await playground.notices.getByText("The converter could not load").waitFor();
  playground.uncaughtErrors = [];

  await playground.button("Try again").click();
  assert.match(await playground.read("TypeScript"), /new Vpc\(/);
});
