import assert from "node:assert/strict";

import type { Route } from "playwright-core";

import { FIRST_LOAD } from "../../tools/first-load.ts";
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
  },
);

visit("a graph that is asked for early shows when the rest is there", async (playground) => {
  const held = new Promise<Route>((resolve) => void playground.page.context().route("**/worker_bg.wasm", resolve));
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
