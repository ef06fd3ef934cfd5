// Starts the first worker, on the page's own WebAssembly module, which is its first message.

import instantiate, { Responder } from "./page.js";
import { serve } from "./serve.ts";

self.onmessage = ({ data }: MessageEvent<WebAssembly.Module>): void => {
  const ready = instantiate({ module_or_path: data }).then(() => new Responder());
  ready.catch(reportError);
  serve(async (request, attachment) => (await ready).answer(request, attachment));
};
