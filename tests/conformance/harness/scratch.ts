import { cpSync, mkdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { WORK } from "./folders.ts";

/** A new folder in the run's work folder, with a copy of `original` and then these files. */
export function scratch(name: string, files: Record<string, string>, original?: string): string {
  const folder = join(WORK, name.replace(/[^\w/]+/g, "-"));
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  if (original)
    cpSync(original, statSync(original).isFile() ? join(folder, basename(original)) : folder, { recursive: true });
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  return folder;
}
