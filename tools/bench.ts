// Times whole runs of the release build. `./dev bench` builds it first.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";

const RUNS = 50;
const LINES = 400;
const SAMPLE = "assets/examples";
const twinform = join(process.env.CARGO_TARGET_DIR ?? "target", "release/twinform");

const folder = mkdtempSync(join(tmpdir(), "twinform-bench-"));
try {
  const module = awsModule();
  writeFileSync(join(folder, "main.tf"), module);
  console.log(
    `${String(module.split("\n").length)} lines of AWS, ${String(RUNS)} runs each, ${cpus()[0]?.model ?? ""}`,
  );
  for (const target of ["typescript", "python", "json"]) report(target);
} finally {
  rmSync(folder, { recursive: true });
}

function report(target: string): void {
  const times = Array.from({ length: RUNS }, () => {
    const start = performance.now();
    execFileSync(twinform, ["convert", folder, "--to", target]);
    return performance.now() - start;
  }).sort((a, b) => a - b);
  const at = (share: number): string => (times[Math.floor(share * (RUNS - 1))] ?? NaN).toFixed(1);
  console.log(`--to ${target}: median ${at(0.5)} ms, 95th percentile ${at(0.95)} ms`);
}

/** The page's example, with its resources and outputs repeated under new names until it is long enough. */
function awsModule(): string {
  const files = readdirSync(SAMPLE, { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".tf"));
  let module = files.map((name) => readFileSync(join(SAMPLE, name), "utf8")).join("\n");
  const blocks = module.match(/^(resource|output) [^]*?^}\n/gm) ?? [];
  for (let copy = 2; blocks.length > 0 && module.split("\n").length < LINES; copy++) {
    module += blocks.map((block) => `\n${block.replace('" {', `_${String(copy)}" {`)}`).join("");
  }
  return module;
}
