// Times whole runs of the release build. `./dev bench` builds it first.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { basename, join } from "node:path";

const RUNS = 50;
<<<<<<< HEAD
const MODULE_LINES = 400;
const PROGRAM_LINES = 1000;
const SAMPLE = "assets/examples";
=======
const LINES = 400;
const SAMPLE = "tests/fixtures/realistic/aws-service.tf";
>>>>>>> main
const twinform = join(process.env.CARGO_TARGET_DIR ?? "target", "release/twinform");

const folder = mkdtempSync(join(tmpdir(), "twinform-bench-"));
try {
<<<<<<< HEAD
  console.log(`${String(RUNS)} runs each, ${cpus()[0]?.model ?? ""}`);
  const module = join(folder, "main.tf");
  writeFileSync(module, awsModule(MODULE_LINES));
  for (const target of ["typescript", "python", "json"]) report(module, target);
  for (const [language, name] of Object.entries({ typescript: "main.ts", python: "main.py" })) {
    writeFileSync(join(folder, name), awsProgram(module, language));
    report(join(folder, name), "hcl");
  }
=======
  console.log(`${RUNS} runs each, on ${cpus()[0]?.model ?? "an unknown processor"}`);
  const module = write("main.tf", awsModule());
  for (const target of ["typescript", "python", "json"]) report(module, target);
  report(write("cdk.tf.json", convert(module, "json")), "hcl");
>>>>>>> main
} finally {
  rmSync(folder, { recursive: true });
}

<<<<<<< HEAD
function report(file: string, target: string): void {
  const times = Array.from({ length: RUNS }, () => {
    const start = performance.now();
    execFileSync(twinform, ["convert", file, "--to", target], { stdio: "ignore" });
    return performance.now() - start;
  }).sort((a, b) => a - b);
  const at = (share: number): string => (times[Math.floor(share * (RUNS - 1))] ?? NaN).toFixed(1);
  const input = `${basename(file)} of ${String(readFileSync(file, "utf8").split("\n").length)} lines`;
  console.log(`${input} to ${target}: median ${at(0.5)} ms, 95th percentile ${at(0.95)} ms`);
}

/** The page's example, with its resources and outputs repeated under new names until it is long enough. */
function awsModule(lines: number): string {
  const files = readdirSync(SAMPLE, { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".tf"));
  let module = files.map((name) => readFileSync(join(SAMPLE, name), "utf8")).join("\n");
  const blocks = module.match(/^(resource|output) [^]*?^}\n/gm) ?? [];
  for (let copy = 2; blocks.length > 0 && module.split("\n").length < lines; copy++) {
    module += blocks.map((block) => `\n${block.replace('" {', `_${String(copy)}" {`)}`).join("");
=======
function write(name: string, text: string): string {
  writeFileSync(join(folder, name), text);
  console.log(`${name}, ${text.split("\n").length} lines`);
  return join(folder, name);
}

function convert(path: string, target: string): string {
  return execFileSync(twinform, ["convert", path, "--to", target], { encoding: "utf8", stdio: "pipe" });
}

function report(path: string, target: string): void {
  const times = Array.from({ length: RUNS }, () => {
    const start = performance.now();
    convert(path, target);
    return performance.now() - start;
  }).sort((a, b) => a - b);
  const at = (share: number): string => (times[Math.floor(share * (RUNS - 1))] ?? NaN).toFixed(1);
  console.log(`  --to ${target}: median ${at(0.5)} ms, 95th percentile ${at(0.95)} ms`);
}

/** The sample, with its resources and outputs repeated under new names until it is long enough. */
function awsModule(): string {
  let module = readFileSync(SAMPLE, "utf8");
  const blocks = module.match(/^(resource|output) [^]*?^}\n/gm) ?? [];
  for (let copy = 2; blocks.length > 0 && module.split("\n").length < LINES; copy++) {
    module += blocks.map((block) => `\n${block.replace('" {', `_${copy}" {`)}`).join("");
>>>>>>> main
  }
  return module;
}

/** The code of the shortest such module that gives enough lines. */
function awsProgram(scratch: string, language: string): string {
  for (let lines = MODULE_LINES; ; lines += 50) {
    writeFileSync(scratch, awsModule(lines));
    const code = execFileSync(twinform, ["convert", scratch, "--to", language], { encoding: "utf8" });
    if (code.split("\n").length >= PROGRAM_LINES) return code;
  }
}
