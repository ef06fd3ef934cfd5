// Starts the page.

import { Editor } from "../editor/editor.ts";
import { Store } from "../storage/store.ts";
import instantiate from "./page.js";
import { unpack } from "./unpack.ts";

// Not imports of the page's module, which the first worker runs too.
Object.assign(globalThis, { Editor, Store });

// start-early.ts shows an error that is thrown here.
await instantiate({ module_or_path: unpack(await fetch("./page.wasm.xz")) });
