// Loaded into jsii's Node process, which would otherwise read every module of a prebuilt package: for aws, a gigabyte.
import { existsSync } from "node:fs";
import { registerHooks } from "node:module";
import { isAbsolute, join } from "node:path";

registerHooks({
  resolve(specifier, context, nextResolve) {
    const lazyIndex = join(specifier, "lib/lazy-index.js");
    return nextResolve(isAbsolute(specifier) && existsSync(lazyIndex) ? lazyIndex : specifier, context);
  },
});
