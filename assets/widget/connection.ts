// The worker that all snippets share. If it fails, it is replaced at the next request.

import type * as Library from "../library/index.ts";

type Functions = typeof Library;
export type Call = { name: keyof Functions; parameters: unknown[]; answerTo: MessagePort };
export type Answer = { result: unknown } | { error: string };

const waiting = new Set<(error: Error) => void>();
let worker: Worker | undefined;

export function ask<Name extends keyof Functions>(
  name: Name,
  ...parameters: Parameters<Functions[Name]>
): Promise<Awaited<ReturnType<Functions[Name]>>> {
  return new Promise((resolve, reject) => {
    const { port1, port2 } = new MessageChannel();
    worker ??= start();
    waiting.add(reject);
    port1.onmessage = ({ data }: MessageEvent<Answer>): void => {
      waiting.delete(reject);
      port1.close();
      if ("error" in data) reject(new Error(data.error));
      else resolve(data.result as Awaited<ReturnType<Functions[Name]>>);
    };
    worker.postMessage({ name, parameters, answerTo: port2 } satisfies Call, [port2]);
  });
}

function start(): Worker {
  const script = new URL("snippet-worker.js", import.meta.url);
  // A worker's script must be of the page's origin, but may import one that is not.
  const importer = new Blob([`import ${JSON.stringify(script)};`], { type: "text/javascript" });
  const started = new Worker(script.origin === origin ? script : URL.createObjectURL(importer), { type: "module" });
  started.onerror = (event): void => {
    event.preventDefault();
    started.terminate();
    worker = undefined;
    for (const reject of waiting) reject(new Error("The converter stopped, or could not load."));
    waiting.clear();
  };
  return started;
}
