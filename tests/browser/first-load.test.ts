import assert from "node:assert/strict";

import type { Route } from "playwright-core";

import { FIRST_LOAD, FULL_WORKER } from "../../tools/first-load.ts";
import { address } from "./host.ts";
import { visit } from "./site.ts";

visit(
  "the page converts with only the files that the build counts, and checks once the rest is there",
  async (playground) => {
    const held = new Promise<Route>((resolve) => void playground.page.context().route("**/start-worker.js", resolve));
    await playground.load();
    await playground.shows("new Vpc(");
    await playground.paste('resource "aws_sqs_queue" "early" {}\n');
    await playground.shows('new SqsQueue(this, "early"');
    await playground.page.getByText("Loading the checks…").waitFor();
    assert.equal(await playground.page.getByText("Round trip").count(), 0);

    const rest = await held;
    const uncounted = playground.requests.map((url) => url.slice(address.length) || "index.html");
    for (const file of FIRST_LOAD) if (uncounted.includes(file)) uncounted.splice(uncounted.indexOf(file), 1);
    assert.deepEqual(uncounted, ["start-worker.js"]);

    await rest.continue();
    assert.equal(await playground.verdict(), "Round trip verified");
    assert.deepEqual(playground.downloadedSchemas(), ["aws"]);
    const later = playground.requests.map((url) => url.slice(address.length) || "index.html");
    assert.deepEqual(later.filter((file) => !FIRST_LOAD.includes(file)).sort(), FULL_WORKER.toSorted());
  },
);

visit("the Python parser is loaded once, when there is Python to read", async (playground) => {
  const loads = (): number => playground.requests.filter((url) => url.endsWith("python.wasm.xz")).length;
  await playground.load();
  await playground.read("JSON");
  assert.equal(loads(), 0);
  await playground.show("Python");
  assert.equal(await playground.verdict(), "Round trip verified");
  await playground.swap("HCL");
  assert.equal(await playground.verdict(), "Round trip verified");
  assert.equal(loads(), 1);
});

visit("a Python parser that does not load is reported, and can be tried again", async (playground) => {
  await playground.page.context().route("**/python.wasm.xz", (route) => route.abort(), { times: 1 });
  await playground.load();
  await playground.settle();
  await playground.show("Python");
  await playground.button("Try again").click();
  playground.uncaughtErrors = [];
  assert.match(await playground.read("Python"), /Vpc\(/);
  assert.equal(await playground.verdict(), "Round trip verified");
});

visit("a graph that is asked for early shows when the rest is there", async (playground) => {
  const held = new Promise<Route>((resolve) => void playground.page.context().route("**/worker.wasm.xz", resolve));
  await playground.load();
  await playground.show("Graph");
  await (await held).continue();
  await playground.page.getByRole("application").getByText("aws_vpc").first().waitFor({ state: "attached" });
});

visit(
  "what the first worker says as the whole one takes over is not taken for the whole one's answer",
  async (playground) => {
    await playground.page.addInitScript(() => {
      const workers: Worker[] = [];
      globalThis.Worker = class extends Worker {
        constructor(...settings: ConstructorParameters<typeof Worker>) {
          super(...settings);
          workers.push(this);
          // Both messages in one task, as on a busy page.
          this.addEventListener("message", (event) => {
            if (event.data !== null || !event.isTrusted) return;
            event.stopImmediatePropagation();
            this.dispatchEvent(new MessageEvent("message", { data: null }));
            workers[0]?.dispatchEvent(new MessageEvent("message", { data: "Stored" }));
          });
        }
      };
    });
    await playground.load();
    assert.equal(await playground.verdict(), "Round trip verified");
  },
);
