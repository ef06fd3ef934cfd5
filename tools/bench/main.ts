// Measures what docs/performance.md reports. `./dev bench [PART...]` builds for release first.
import { cpus } from "node:os";

const PARTS = ["parsing", "rivals", "scaling", "memory", "refusals", "page"];

const chosen = process.argv.length > 2 ? process.argv.slice(2) : PARTS;
const unknown = chosen.find((part) => !PARTS.includes(part));
if (unknown) throw new Error(`There is no part "${unknown}". The parts are: ${PARTS.join(", ")}.`);
console.log(`${cpus().length} cores of ${cpus()[0]?.model ?? "an unknown processor"}`);
for (const part of chosen) await import(`./${part}.ts`);
