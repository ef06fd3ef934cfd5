// Starts the full worker, and says with `null` when it is ready to take over from the first.

import instantiatePython, { parse } from "./python.js";
import { serve } from "./serve.ts";
import { unpack } from "./unpack.ts";
import instantiate, { Responder } from "./worker.js";

const ready = start();
ready.catch(reportError);
serve(async (request, attachment) => {
  const responder = await ready;
  for (;;) {
    const answer = responder.answer(request, attachment);
    if (answer) return answer;
    await instantiatePython({ module_or_path: unpack(await fetch("./python.wasm.xz")) });
    responder.setPythonParser(parse);
  }
});

async function start(): Promise<Responder> {
  await instantiate({ module_or_path: unpack(await fetch("./worker.wasm.xz")) });
  self.postMessage(null);
  return new Responder();
}
