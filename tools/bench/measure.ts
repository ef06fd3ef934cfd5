// Runs whole processes in a scratch folder, and prints figures beside their targets.
import { execFileSync, type ExecFileSyncOptions } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";

export type Files = Record<string, string>;

export const TWINFORM = resolve(process.env["CARGO_TARGET_DIR"] ?? "target", "release/twinform");

const scratch = mkdtempSync(join(tmpdir(), "twinform-bench-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

export function folderOf(files: Files): string {
  const folder = mkdtempSync(join(scratch, "input-"));
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  return folder;
}

export function run([program = "", ...args]: string[], options: ExecFileSyncOptions = {}): string {
  return execFileSync(program, args, { stdio: "pipe", encoding: "utf8", maxBuffer: 2 ** 30, ...options }).toString();
}

/** In milliseconds, after one run that fills the caches. */
export function medianTime(runs: number, command: string[], options: ExecFileSyncOptions = {}): number {
  const times = Array.from({ length: runs + 1 }, () => {
    const start = performance.now();
    run(command, options);
    return performance.now() - start;
  });
  return percentile(times.slice(1), 50);
}

export function peakMegabytes(command: string[], cwd: string): number {
  run(["time", "--format=%M", "--output=kibibytes", ...command], { cwd });
  return (Number(readFileSync(join(cwd, "kibibytes"), "utf8")) * 1024) / 1e6;
}

export function percentile(values: number[], rank: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil((rank / 100) * values.length) - 1] ?? NaN;
}

export function report(figures: string, isMet: boolean): void {
  console.log(`  ${figures}${isMet ? "" : "  MISSED"}`);
}

export function lineCount(text: string): number {
  return text.trimEnd().split("\n").length;
}
