// The widget in a real mdBook, which is served from another origin than the widget.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";

import type { BrowserContextOptions, Locator, Page } from "playwright-core";

import { violations } from "./axe.ts";
import { makeFolder } from "./folders.ts";
import { address, browser, close, host } from "./host.ts";
import { Playground } from "./playground.ts";

const folder = makeFolder("book", { "theme/head.hbs": `<script src="${address}widget.js?auto" defer></script>` });
cpSync(join(import.meta.dirname, "fixtures/book"), folder, { recursive: true });
execFileSync("mdbook", ["build"], { cwd: folder, stdio: "pipe" });
const book = await host(join(folder, "book"));
after(close);

function read(
  name: string,
  steps: (page: Page, requests: string[]) => Promise<void>,
  options: BrowserContextOptions = {},
): void {
  test(name, async (t) => {
    const context = await browser.newContext({ serviceWorkers: "block", ...options });
    t.after(() => context.close());
    const requests: string[] = [];
    context.on("request", (request) => requests.push(request.url()));
    await steps(await context.newPage(), requests);
    assert.deepEqual(
      requests.filter((url) => ![address, book, "blob:"].some((start) => url.startsWith(start))),
      [],
    );
  });
}

function shows(place: Page | Locator, text: string): Promise<void> {
  return place.locator(".cm-content:visible", { hasText: text }).waitFor();
}

read("every HCL block that converts gets tabs, with one language and one worker", async (page) => {
  await page.goto(`${book}queues.html`);
  const [queue, pet] = [page.locator(".snippet").first(), page.locator(".snippet").nth(1)];
  await shows(page, "random_pet");
  await shows(page, "aws_sqs_queue_policy");
  assert.deepEqual(await queue.getByRole("tab").allInnerTexts(), ["HCL", "TypeScript", "Python", "JSON", "Graph"]);
  assert.ok(await page.locator("pre", { hasText: "delay_seconds" }).isVisible());

  await queue.getByRole("tab", { name: "TypeScript" }).click();
  await shows(queue, 'name: "<img src=x onerror=alert(1)>"');
  await shows(pet, 'new Pet(this, "name"');
  await page.keyboard.press("ArrowRight");
  await shows(pet, 'Pet(self, "name"');
  await queue.getByRole("tab", { name: "Graph" }).click();
  await queue.locator(".edge").waitFor({ state: "attached" });
  await shows(pet, 'Pet(self, "name"');
  assert.equal(await page.locator(".snippet :is(img, b)").count(), 0);
  assert.equal(page.workers().length, 1);
  assert.deepEqual(await violations(page, "twinform-snippet"), []);

  await page.goto(`${book}elements.html`);
  await shows(page, 'Pet(self, "name"');
});

read(
  "an element chooses its tabs and theme, ignores the page's styles, and opens its edits in the playground",
  async (page) => {
    await page.goto(`${book}elements.html`);
    const python = page.getByRole("tab", { name: "Python" });
    await python.waitFor();
    assert.deepEqual(await page.getByRole("tab").allInnerTexts(), ["HCL", "Python"]);
    const style = await python.evaluate((tab) => ({ ...getComputedStyle(tab) }));
    assert.deepEqual([style.fontSize, style.letterSpacing, style.colorScheme], ["13px", "normal", "dark"]);

    await page.getByRole("textbox", { name: "HCL" }).fill('resource "random_id" "edited" {');
    await page.getByText('Line 1: This "{" is never closed.').waitFor();
    await page.keyboard.insertText(" byte_length = 4 }");
    await python.click();
    await shows(page, 'Id(self, "edited", byte_length=4)');

    await page.locator("[role=tabpanel][aria-busy=false]").waitFor();
    const [opened] = await Promise.all([
      page.context().waitForEvent("page"),
      page.getByText("Open in playground").click(),
    ]);
    await new Playground(opened, address).shows('new Id(this, "edited"');
  },
);

read("only the small script loads until a block nears the viewport", async (page, requests) => {
  await page.goto(`${book}far.html`, { waitUntil: "networkidle" });
  assert.deepEqual(
    requests.filter((url) => url.startsWith(address)),
    [`${address}widget.js?auto`],
  );
  await page.locator("twinform-snippet").scrollIntoViewIfNeeded();
  await shows(page, "random_pet");
});

read(
  "without scripts the block shows",
  async (page) => {
    await page.goto(`${book}elements.html`);
    assert.ok(await page.locator("pre", { hasText: "random_pet" }).isVisible());
  },
  { javaScriptEnabled: false },
);

for (const [file, message] of [
  ["worker.js", "The converter stopped, or could not load."],
  ["schemas/random.bin", "Twinform could not load schemas/random.bin: the server answered 503"],
] as const) {
  read(`a failed download of ${file} is reported beside the HCL, and can be tried again`, async (page) => {
    await page
      .context()
      .route(
        address + file,
        (route) => route.fulfill({ status: 503, headers: { "access-control-allow-origin": "*" } }),
        { times: 1 },
      );
    await page.goto(`${book}elements.html`);
    await page.getByText(message).waitFor();
    await shows(page, "random_pet");
    await page.getByRole("button", { name: "Try again" }).click();
    await page.getByRole("tab", { name: "Python" }).click();
    await shows(page, 'Pet(self, "name"');
  });
}
