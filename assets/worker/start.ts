// Starts the worker's WebAssembly module and passes it the page's requests.

import instantiate, { Responder } from "./worker.js";

const responder: Promise<Responder> = instantiate().then(() => new Responder());

self.onmessage = async ({ data: [request, attachment] }: MessageEvent<[unknown, Blob | undefined]>): Promise<void> => {
  try {
    self.postMessage((await responder).answer(request, attachment));
  } catch (error) {
    // A rejected promise would never reach the page; this does, as the worker's error event.
    reportError(error);
  }
};
