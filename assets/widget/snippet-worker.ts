// Calls the library for the snippets, away from the page's thread.

import * as library from "../library/index.ts";
import type { Answer, Call } from "./connection.ts";

self.onmessage = async ({ data: { name, parameters, answerTo } }: MessageEvent<Call>): Promise<void> => {
  try {
    answerTo.postMessage({ result: await Reflect.apply(library[name], null, parameters) } satisfies Answer);
  } catch (error) {
    // After a trap or an overflow the module's memory cannot be trusted, and the page replaces this worker.
    if (error instanceof WebAssembly.RuntimeError || error instanceof RangeError) reportError(error);
    else answerTo.postMessage({ error: (error as Error).message } satisfies Answer);
  }
};
