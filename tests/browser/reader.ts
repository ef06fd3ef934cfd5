// A docs page with the widget, as its reader sees it.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import type { BrowserContextOptions, Locator, Page } from "playwright-core";

import { address, browser, close } from "./host.ts";

export const PHONE = { viewport: { width: 390, height: 720 }, isMobile: true, hasTouch: true };

after(close);

/** A test with a browser profile of its own. It also fails if the page throws or asks for anything outside the sites. */
export function read(
  name: string,
  site: string,
  steps: (page: Page, requests: string[]) => Promise<void>,
  options: BrowserContextOptions = {},
): void {
  test(name, async (t) => {
    const permissions = ["clipboard-read", "clipboard-write"];
    const context = await browser.newContext({ permissions, serviceWorkers: "block", ...options });
    context.setDefaultTimeout(60_000);
    t.after(() => context.close());
    const [requests, errors]: [string[], string[]] = [[], []];
    context.on("request", (request) => requests.push(request.url()));
    context.on("weberror", (error) => errors.push(error.error().message));
    // React and Vue recover from a page that is not as they left it, and only say so.
    context.on("console", (message) => /hydrat|React/i.test(message.text()) && errors.push(message.text()));
    await steps(await context.newPage(), requests);
    assert.deepEqual(errors, []);
    assert.deepEqual(
      requests.filter((url) => ![address, site, "blob:"].some((start) => url.startsWith(start))),
      [],
    );
  });
}

/** Waits for text in code that the widget draws. */
export function shows(place: Page | Locator, text: string): Promise<void> {
  return place.locator(":is(.listing, .cm-content):visible", { hasText: text }).first().waitFor();
}

/** The snippet whose HCL, shown or not, has this text. */
export function snippetOf(page: Page, text: string): Locator {
  return page.locator("twinform-snippet", { has: page.locator(":is(.listing, .cm-content)", { hasText: text }) });
}

export async function choose(snippet: Locator, tab: string): Promise<void> {
  await snippet.getByRole("tab", { name: tab }).click();
  await snippet.locator("[role=tabpanel][aria-busy=false]").waitFor({ state: "attached" });
}

export async function copy(snippet: Locator): Promise<string> {
  await snippet
    .locator(".bar")
    .getByRole("button", { name: /^Cop(y|ied)$/ })
    .click();
  await snippet.getByRole("button", { name: "Copied", exact: true }).waitFor();
  return snippet.page().evaluate(() => navigator.clipboard.readText());
}

export function topOf(element: Locator): Promise<number> {
  return element.evaluate((element) => element.getBoundingClientRect().top);
}

/** A page scrolls by whole pixels. */
export async function assertStays(element: Locator, top: number): Promise<void> {
  const now = await topOf(element);
  assert.ok(Math.abs(now - top) <= 2, `It moved from ${top} to ${now}.`);
}
