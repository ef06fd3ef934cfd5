import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";

import type { BrowserContextOptions } from "playwright-core";

import { address, browser, close } from "./host.ts";
import { Playground } from "./playground.ts";

const FAILURES = join(process.env["CARGO_TARGET_DIR"] ?? "target", "failed-pages");

after(close);

/** A test with a browser profile of its own. It also fails if the page throws or asks for anything outside the site. */
export function visit(
  name: string,
  steps: (playground: Playground) => Promise<void>,
  options: BrowserContextOptions = {},
): void {
  test(name, async (t) => {
    const permissions = ["clipboard-read", "clipboard-write"];
    // A service worker would fetch every file, and hide from a test what the page itself asks for.
    const context = await browser.newContext({ permissions, serviceWorkers: "block", ...options });
    t.after(() => context.close());
    const playground = new Playground(await context.newPage(), address);
    await steps(playground).catch(async (error: unknown) => {
      const path = join(FAILURES, `${name.replaceAll(/\W+/g, "-")}.png`);
      await playground.page.screenshot({ path }).then(
        () => t.diagnostic(`What the page showed is in ${path}`),
        () => {},
      );
      throw error;
    });
    assert.deepEqual(playground.uncaughtErrors, []);
    assert.deepEqual(
      playground.requests.filter((url) => !url.startsWith(address) && !url.startsWith("blob:")),
      [],
    );
  });
}
