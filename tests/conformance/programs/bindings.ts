// The generated TypeScript that programs import, cut down to the resources that they name.
import { createHash } from "node:crypto";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { PROVIDERS } from "../../../tools/providers.ts";
import { bundledBindings, generateBindings } from "../harness/bindings.ts";
import { TOOLS } from "../harness/folders.ts";
import { run } from "../harness/process.ts";
import { LIBRARY_VERSIONS, type Library } from "../targets/target.ts";
import type { Program } from "./catalog.ts";

/** The providers that the mirror lacks, with their versions. Each has a small imitation of its schema in schemas/. */
const IMITATED = new Map([
  ["scaleway/scaleway", "2.40.0"],
  ["telmate/proxmox", "2.9.14"],
]);

/** Writes `providers/` and `modules/`, as `get` does. All of aws would take minutes to compile for each run. */
export async function writeBindings(programs: Program[], library: Library, folder: string): Promise<void> {
  mkdirSync(folder, { recursive: true });
  for (const source of [...PROVIDERS, ...IMITATED.keys()]) {
    const name = basename(source);
    const isImported = new RegExp(`(providers/|@gen/|/provider-|imports\\.)${name}\\b`);
    const users = programs.filter(({ code }) => isImported.test(code));
    if (users.length === 0) continue;
    const words = new Set(users.flatMap(({ code }) => code.match(/[\w-]+/g)?.map(withoutSeparators) ?? []));
    // A provider's class imports its functions.
    words.add(withoutSeparators("provider-functions"));
    copyNamed(await providerBindings(source, library), join(folder, "providers", name), words);
  }
  for (const program of programs.filter(({ settings }) => settings.terraformModules)) {
    const script = join(import.meta.dirname, "generate-modules.ts");
    const modules = program.settings.terraformModules ?? [];
    const inputs = modules.map(({ source }) => readFileSync(join(program.folder, source, "main.tf"), "utf8"));
    const generated = await cached(cachePath(library, "modules", [modules, inputs]), async (draft) => {
      await run(process.execPath, [script, library, JSON.stringify(modules), draft], program.folder);
    });
    cpSync(join(generated, "modules"), join(folder, "modules"), { recursive: true });
  }
}

/** A folder among the tools whose name changes with `inputs`. */
export function cachePath(library: Library, kind: string, inputs: unknown): string {
  const digest = createHash("sha256").update(JSON.stringify(inputs)).digest("hex").slice(0, 12);
  return join(TOOLS, "bindings", `${library}-${LIBRARY_VERSIONS[library]}`, `${kind}-${digest}`);
}

/** Fills the folder unless it exists. The folder is never half-written. */
export async function cached(folder: string, fill: (draft: string) => Promise<void>): Promise<string> {
  if (!existsSync(folder)) {
    mkdirSync(dirname(folder), { recursive: true });
    const draft = mkdtempSync(`${folder}-draft-`);
    try {
      await fill(draft);
      renameSync(draft, folder);
    } finally {
      rmSync(draft, { recursive: true, force: true });
    }
  }
  return folder;
}

async function providerBindings(source: string, library: Library): Promise<string> {
  const version = IMITATED.get(source);
  if (!version) return bundledBindings(source, library);
  const schema = readFileSync(join(import.meta.dirname, "schemas", `${basename(source)}.json`), "utf8");
  const folder = cachePath(library, basename(source), [version, schema]);
  if (!existsSync(folder)) await generateBindings(schema, source, version, folder, library);
  return folder;
}

function copyNamed(from: string, to: string, words: Set<string>): void {
  const exports = readFileSync(join(from, "index.ts"), "utf8").matchAll(/^export \* as \w+ from '\.\/([\w-]+).*$/gm);
  const named = [...exports].filter(([, module = ""]) => words.has(withoutSeparators(module)));
  for (const [, module = ""] of named) cpSync(join(from, module), join(to, module), { recursive: true });
  writeFileSync(join(to, "index.ts"), named.map(([line]) => `${line}\n`).join(""));
}

/** Makes `s3-bucket`, `s3_bucket` and `s3Bucket` one word. */
function withoutSeparators(word: string): string {
  return word.replaceAll(/[-_]/g, "").toLowerCase();
}
