// Starts the page. Its program comes as xz, which is a quarter smaller than the gzip that static hosts offer.

import { XzReadableStream } from "xz-decompress";

import { Editor } from "../editor/editor.ts";
import { Store } from "../storage/store.ts";
import instantiate from "./page.js";

// Not imports of the page's module, which the first worker runs too.
Object.assign(globalThis, { Editor, Store });

// start-early.ts shows an error that is thrown here.
const { ok, status, body } = await fetch("./page.wasm.xz");
if (!ok || !body) throw new Error(`the server answered ${status}`);
const unpacked = new Response(new XzReadableStream(body), { headers: { "content-type": "application/wasm" } });
await instantiate({ module_or_path: unpacked });
