import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";

import { visit } from "./site.ts";

visit("each view has its own verdict, which explains itself when pressed", async (playground) => {
  await playground.load();
  await playground.show("JSON");
  assert.equal(await playground.verdict(), "Round trip verified");

  await playground.show("TypeScript");
  await playground.choose("Shape", "construct");
  assert.equal(await playground.verdict(), "Round trip not checked");
  const reason = playground.page.locator(".explanation", { hasText: /\S+ round-trip-not-checked$/ });
  assert.equal(await reason.isVisible(), false);
  await playground.button("Round trip not checked").press("Enter");
  await reason.waitFor();
});

visit("a bug in a writer is shown as a difference, in its view alone", async (playground) => {
  // The core is not known to get any input wrong, so its HCL writer is made to spell `list` as `list(map)`.
  let patches = 0;
  await playground.page.context().route("**/worker.wasm.xz", async (route) => {
    const xz = (input: Buffer, ...options: string[]): Buffer =>
      execFileSync("xz", options, { input, maxBuffer: 2 ** 28 });
    const parts = xz(await (await route.fetch()).body(), "--decompress")
      .toString("latin1")
      .split("(any)");
    patches = parts.length - 1;
    await route.fulfill({ body: xz(Buffer.from(parts.join("(map)"), "latin1"), "-0", "--check=crc32", "--threads=1") });
  });
  await playground.load();
  await playground.settle();
  assert.equal(patches, 1, "The writer's text is no longer where this test patches it.");
  await playground.pick({ "main.tf": 'variable "zones" {\n  type = list\n}\n' });
  await playground.show("HCL");
  await playground.shows("list(map)");
  assert.equal(await playground.verdict(), "Round trip differs");
  assert.match(
    await playground.problem("round-trip-differs").innerText(),
    /main\.tf:2:\d+ var\.zones\.type\b.*\bany\b.*\bmap\b/,
  );

  await playground.show("JSON");
  assert.equal(await playground.verdict(), "Round trip verified");
});

visit("what is typed shows before it is checked, and has no verdict until typing pauses", async (playground) => {
  const { page } = playground;
  await playground.loadEmpty();
  await playground.paste('resource "aws_sqs_queue" "first" {}');
  assert.equal(await playground.verdict(), "Round trip verified");
  // The pause lasts until the test ends it.
  const pauses = await page.evaluateHandle(() => {
    const [held, wait] = [[] as (() => void)[], setTimeout];
    const holding = (run: () => void, time: number): unknown => (time === 300 ? -held.push(run) : wait(run, time));
    Object.assign(globalThis, { setTimeout: holding });
    return held;
  });
  await playground.paste('resource "aws_sqs_queue" "typed" {}');
  await playground.shows('"typed"');
  await page.getByText("Checking…").waitFor();
  assert.equal(await page.getByRole("banner").getByText("Round trip").count(), 0);
  await pauses.evaluate((held) => held.at(-1)?.());
  assert.equal(await playground.verdict(), "Round trip verified");
});
