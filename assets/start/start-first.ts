// Starts the first worker, on the page's own WebAssembly module, which is its first message.

import instantiate, { Responder } from "./page.js";
import { serve } from "./serve.ts";

self.onmessage = ({ data }: MessageEvent<WebAssembly.Module>): void =>
  serve(instantiate({ module_or_path: data }).then(() => new Responder()));
