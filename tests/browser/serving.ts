// Serves the built site, and any other folder, under a sub-path.

import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";

import { ROOT } from "../conformance/harness/folders.ts";

const SUB_PATH = "/some/sub-path/";
const CONTENT_TYPES: Record<string, string> = {
  ".css": "text/css",
  ".html": "text/html",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
  ".xml": "application/xml",
};

/** Changes a page or a script as it is served. */
type Rewrite = (text: string) => string;

/** What a test may change about every host. A replacement is text to serve in place of a file. */
export const hosting = { isDown: false, replacements: new Map<string, string>() };

const servers: Server[] = [];
export const address = await host(join(ROOT, "dist"));

/** The address of a folder, on an origin of its own. */
export async function host(folder: string, rewrite?: Rewrite): Promise<string> {
  const server = createServer((request, response) => serve(folder, request, response, rewrite)).listen(0, "127.0.0.1");
  servers.push(server);
  await once(server, "listening");
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}${SUB_PATH}`;
}

export function stopServing(): void {
  for (const server of servers) server.close();
}

async function serve(
  folder: string,
  request: IncomingMessage,
  response: ServerResponse,
  rewrite?: Rewrite,
): Promise<void> {
  const { pathname } = new URL(request.url ?? "", address);
  const file = pathname.replace(/\/$/, "/index.html").slice(SUB_PATH.length);
  if (hosting.isDown) return void response.destroy();
  const body =
    pathname.startsWith(SUB_PATH) &&
    (hosting.replacements.get(file) ?? (await readFile(join(folder, file)).catch(() => false as const)));
  response.writeHead(body ? 200 : 404, {
    "content-type": CONTENT_TYPES[extname(file)] ?? "application/octet-stream",
    // As GitHub Pages does.
    "access-control-allow-origin": "*",
  });
  response.end(body && rewrite && /\.(html|js|xml)$/.test(file) ? rewrite(body.toString()) : body || undefined);
}
