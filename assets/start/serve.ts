// Passes the page's requests to a worker's WebAssembly module, and answers them in order.

type Answer = (request: Uint8Array, attachment: Blob | undefined) => Promise<Uint8Array | undefined>;

export function serve(answer: Answer): void {
  let previous = Promise.resolve();
  self.onmessage = ({ data: [request, attachment] }: MessageEvent<Parameters<Answer>>): void => {
    // A rejected promise would never reach the page. `reportError` does, as the worker's error event.
    previous = previous.then(async () => self.postMessage(await answer(request, attachment))).catch(reportError);
  };
}
