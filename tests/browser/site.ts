// Serves the built site under a sub-path, and opens it in Chromium.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { extname } from "node:path";
import { after, test } from "node:test";

import { type BrowserContextOptions, chromium } from "playwright-core";

import { Playground } from "./playground.ts";

const SUB_PATH = "/some/sub-path/";
const DIST = new URL("../../dist/", import.meta.url);
const CONTENT_TYPES: Record<string, string> = {
  ".css": "text/css",
  ".html": "text/html",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

const executablePath = process.env["TWINFORM_CHROMIUM"];
assert.ok(executablePath, "Run these tests with ./dev test browser.");
const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
const server = createServer(serve).listen(0, "127.0.0.1");
await once(server, "listening");
const address = `http://127.0.0.1:${(server.address() as AddressInfo).port}${SUB_PATH}`;

after(async () => {
  await browser.close();
  server.close();
});

/** A test with a browser profile of its own. It also fails if the page throws or asks for anything outside the site. */
export function visit(
  name: string,
  steps: (playground: Playground) => Promise<void>,
  options: BrowserContextOptions = {},
): void {
  test(name, async (t) => {
    const context = await browser.newContext({ permissions: ["clipboard-read", "clipboard-write"], ...options });
    t.after(() => context.close());
    const playground = new Playground(await context.newPage(), address);
    await steps(playground);
    assert.deepEqual(playground.uncaughtErrors, []);
    assert.deepEqual(
      playground.requests.filter((url) => !url.startsWith(address)),
      [],
    );
  });
}

async function serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
  const { pathname } = new URL(request.url ?? "", address);
  const file = pathname.slice(SUB_PATH.length) || "index.html";
  const body =
    pathname.startsWith(SUB_PATH) && (await readFile(new URL(`./${file}`, DIST)).catch(() => false as const));
  response.writeHead(body ? 200 : 404, { "content-type": CONTENT_TYPES[extname(file)] ?? "application/octet-stream" });
  response.end(body || undefined);
}
