import { join, resolve } from "node:path";

export const ROOT = resolve(import.meta.dirname, "../../..");
export const TOOLS = setting("TWINFORM_TOOLS");
export const TWINFORM = join(setting("CARGO_TARGET_DIR"), "debug/twinform");
/** This folder is kept after a run, so that a failure can be examined. */
export const WORK = join(setting("CARGO_TARGET_DIR"), "conformance");

function setting(name: string): string {
  const folder = process.env[name];
  if (!folder) throw new Error(`${name} is not set. Run ./dev test conformance, or ./dev run node --test FILE.`);
  return resolve(folder);
}
