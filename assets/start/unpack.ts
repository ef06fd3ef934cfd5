// The WebAssembly modules come as xz, which is a quarter smaller than the gzip that static hosts offer.

import { XzReadableStream } from "xz-decompress";

/** The module in a download of an `.xz` file. The browser compiles it while it arrives. */
export function unpack({ ok, status, body }: Response): Response {
  if (!ok || !body) throw new Error(`the server answered ${status}`);
  return new Response(new XzReadableStream(body), { headers: { "content-type": "application/wasm" } });
}
