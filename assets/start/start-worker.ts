// Starts the whole worker, and says with `null` when it is ready to take over from the first.

import { serve } from "./serve.ts";
import instantiate, { Responder } from "./worker.js";

serve(
  instantiate().then(() => {
    self.postMessage(null);
    return new Responder();
  }),
);
