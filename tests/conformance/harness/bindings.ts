// Provider bindings, made by the generator behind each library's `get` command.
import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { PROVIDERS, readSchema } from "../../../tools/providers.ts";
import { LIBRARY_VERSIONS, type Library } from "../targets/target.ts";
import { ROOT, TOOLS } from "./folders.ts";
import { run } from "./process.ts";

export const MIRROR = join(TOOLS, "terraform/plugins/registry.terraform.io");

const generated = new Map<string, Promise<void>>();

export function mirroredVersion(source: string): string {
  return readdirSync(join(MIRROR, source)).join();
}

/** The folder of a bundled provider's bindings. They are generated once for each pair of versions. */
export async function bundledBindings(source: string, library: Library): Promise<string> {
  if (!PROVIDERS.includes(source)) throw new Error(`${source} is not in the mirror`);
  const version = mirroredVersion(source);
  const folder = join(TOOLS, "bindings", `${library}-${LIBRARY_VERSIONS[library]}`, `${basename(source)}-${version}`);
  if (!existsSync(folder) && !generated.has(folder)) {
    generated.set(folder, generateBindings(readSchema(source).json, source, version, folder, library));
  }
  await generated.get(folder);
  return folder;
}

/** Writes the bindings to a draft folder first, so that `folder` is never half-written. */
export async function generateBindings(
  json: string,
  source: string,
  version: string,
  folder: string,
  library: Library,
): Promise<void> {
  mkdirSync(dirname(folder), { recursive: true });
  const draft = mkdtempSync(`${folder}-draft-`);
  const schema = join(draft, "schema.json");
  writeFileSync(schema, json);
  const script = join(import.meta.dirname, "generate.ts");
  await run(process.execPath, ["--max-old-space-size=8000", script, library, schema, source, version, draft], ROOT);
  renameSync(join(draft, "providers", basename(source)), folder);
  rmSync(draft, { recursive: true });
}
