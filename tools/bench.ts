// Times whole runs of the release build. `./dev bench` builds it first.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";

const RUNS = 50;
const MODULE_LINES = 400;
const PROGRAM_LINES = 1000;
const MIGRATED_RESOURCES = 1000;
const SAMPLE = "tests/fixtures/realistic/aws-service.tf";
const twinform = join(process.env.CARGO_TARGET_DIR ?? "target", "release/twinform");

const folder = mkdtempSync(join(tmpdir(), "twinform-bench-"));
try {
  console.log(`${RUNS} runs each, on ${cpus()[0]?.model ?? "an unknown processor"}`);
  const module = write("main.tf", awsModule(MODULE_LINES));
  for (const target of ["typescript", "python", "json"]) report(module, target);
  report(write("cdk.tf.json", convert(module, "json")), "hcl");
  report(write("main.ts", awsProgram("typescript")), "hcl");
  report(write("main.py", awsProgram("python")), "hcl");
  const services = write("services.tf", awsServices(MIGRATED_RESOURCES));
  time("migrate", ["migrate", "--blue", services, "--green", services, "--out", join(folder, "migration"), "--force"]);
} finally {
  rmSync(folder, { recursive: true });
}

function write(name: string, text: string): string {
  writeFileSync(join(folder, name), text);
  console.log(`${name}, ${text.split("\n").length} lines`);
  return join(folder, name);
}

function convert(path: string, target: string): string {
  return execFileSync(twinform, ["convert", path, "--to", target], { encoding: "utf8", stdio: "pipe" });
}

function report(path: string, target: string): void {
  time(`--to ${target}`, ["convert", path, "--to", target]);
}

function time(title: string, args: string[]): void {
  const times = Array.from({ length: RUNS }, () => {
    const start = performance.now();
    execFileSync(twinform, args, { stdio: "pipe" });
    return performance.now() - start;
  }).sort((a, b) => a - b);
  const at = (share: number): string => (times[Math.floor(share * (RUNS - 1))] ?? NaN).toFixed(1);
  console.log(`  ${title}: median ${at(0.5)} ms, 95th percentile ${at(0.95)} ms`);
}

/** The sample, with its resources and outputs repeated under new names until it is long enough. */
function awsModule(lines: number): string {
  let module = readFileSync(SAMPLE, "utf8");
  const blocks = module.match(/^(resource|output) [^]*?^}\n/gm) ?? [];
  for (let copy = 2; blocks.length > 0 && module.split("\n").length < lines; copy++) {
    module += blocks.map((block) => `\n${block.replace('" {', `_${copy}" {`)}`).join("");
  }
  return module;
}

/** The code of the shortest such module that gives enough lines. */
function awsProgram(language: string): string {
  const module = join(folder, "longer.tf");
  for (let lines = MODULE_LINES; ; lines += 50) {
    writeFileSync(module, awsModule(lines));
    const code = convert(module, language);
    if (code.split("\n").length >= PROGRAM_LINES) return code;
  }
}

/** The migration's worked example, repeated under new names. */
function awsServices(resources: number): string {
  const blocks = readFileSync("assets/examples/blue-green/main.tf", "utf8").match(/^resource [^]*?^}\n/gm) ?? [];
  const renamed = (_: unknown, at: number): string =>
    (blocks[at % blocks.length] ?? "").replaceAll(
      /(aws_\w+(?:" "|\.)\w+|"shop-\w+)/g,
      `$1${Math.floor(at / blocks.length)}`,
    );
  return Array.from({ length: resources }, renamed).join("\n");
}
