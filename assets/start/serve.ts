// Passes the page's requests to a worker's WebAssembly module.

import type { Responder } from "./worker.js";

export function serve(responder: Promise<Responder>): void {
  // A rejected promise would never reach the page; this does, as the worker's error event.
  responder.catch(reportError);
  self.onmessage = ({ data: [request, attachment] }: MessageEvent<[Uint8Array, Blob | undefined]>): void =>
    void responder.then((ready) => self.postMessage(ready.answer(request, attachment))).catch(reportError);
}
