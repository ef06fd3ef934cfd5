// Starts the page. Its program comes as xz, which is a quarter smaller than the gzip that static hosts offer.

import { XzReadableStream } from "xz-decompress";

import { Editor } from "../editor/editor.ts";
import instantiate from "./page.js";

// Not an import of the page's module, which the first worker runs too.
Object.assign(globalThis, { Editor });

try {
  const { ok, status, body } = await fetch("./page.wasm.xz");
  if (!ok || !body) throw new Error(`the server answered ${status}`);
  const unpacked = new Response(new XzReadableStream(body), { headers: { "content-type": "application/wasm" } });
  await instantiate({ module_or_path: unpacked });
} catch (error) {
  const message = `Twinform could not load: ${(error as Error).message}. Your saved work is untouched. Reload to try again.`;
  document.querySelector(".loading")?.replaceChildren(message);
}
