// Serves the built site under a sub-path, and starts Chromium.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { extname } from "node:path";

import { chromium } from "playwright-core";

const SUB_PATH = "/some/sub-path/";
const DIST = new URL("../../dist/", import.meta.url);
const CONTENT_TYPES: Record<string, string> = {
  ".css": "text/css",
  ".html": "text/html",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/** Text to serve in place of a file. With "*", the host drops every connection. */
export const replacements = new Map<string, string | null>();

const executablePath = process.env["TWINFORM_CHROMIUM"];
assert.ok(executablePath, "Run these tests with ./dev test browser.");
export const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
const server = createServer(serve).listen(0, "127.0.0.1");
await once(server, "listening");
export const address = `http://127.0.0.1:${(server.address() as AddressInfo).port}${SUB_PATH}`;

export async function close(): Promise<void> {
  await browser.close();
  server.close();
}

async function serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
  const { pathname } = new URL(request.url ?? "", address);
  const file = pathname.slice(SUB_PATH.length) || "index.html";
  if (replacements.has("*")) return void response.destroy();
  const body =
    pathname.startsWith(SUB_PATH) &&
    (replacements.get(file) ?? (await readFile(new URL(`./${file}`, DIST)).catch(() => false as const)));
  response.writeHead(body ? 200 : 404, { "content-type": CONTENT_TYPES[extname(file)] ?? "application/octet-stream" });
  response.end(body || undefined);
}
