// Provider bindings, made by the generator behind `cdktn get`.
import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
// The package's index would load a second HCL parser, and two cannot share a process.
import * as cdktf from "@cdktf/provider-generator/lib/get/generator/provider-generator.js";
import cdktfPackage from "@cdktf/provider-generator/package.json" with { type: "json" };
import * as cdktn from "@cdktn/provider-generator";
import cdktnPackage from "@cdktn/provider-generator/package.json" with { type: "json" };
import { PROVIDERS, readSchema } from "../../../tools/providers.ts";
import { TOOLS } from "./folders.ts";
import type { Library } from "../targets/target.ts";

type Schema = ConstructorParameters<typeof cdktn.TerraformProviderGenerator>[1];
type GeneratorTarget = Parameters<cdktn.TerraformProviderGenerator["generate"]>[0];

const GENERATORS = {
  cdktn: { version: cdktnPackage.version, Generator: cdktn.TerraformProviderGenerator },
  cdktf: {
    version: cdktfPackage.version,
    Generator: cdktf.TerraformProviderGenerator as unknown as typeof cdktn.TerraformProviderGenerator,
  },
};

export const MIRROR = join(TOOLS, "terraform/plugins/registry.terraform.io");

export function mirroredVersion(source: string): string {
  return readdirSync(join(MIRROR, source)).join();
}

/** The folder of a bundled provider's bindings. They are generated once for each pair of versions. */
export async function bundledBindings(source: string, library: Library): Promise<string> {
  if (!PROVIDERS.includes(source)) throw new Error(`${source} is not in the mirror`);
  const version = mirroredVersion(source);
  const folder = join(TOOLS, "bindings", `${library}-${GENERATORS[library].version}`, `${basename(source)}-${version}`);
  if (!existsSync(folder)) await generateBindings(readSchema(source).json, source, version, folder, library);
  return folder;
}

/** The folder appears whole or not at all. */
export async function generateBindings(
  json: string,
  source: string,
  version: string,
  folder: string,
  library: Library,
): Promise<void> {
  const name = basename(source);
  const versions = { [`registry.terraform.io/${source}`]: version };
  const schema = { ...(JSON.parse(json) as Schema), provider_versions: versions };

  const code = new cdktn.CodeMaker();
  new GENERATORS[library].Generator(code, schema).generate({ name, version, source, fqn: source } as GeneratorTarget);

  mkdirSync(dirname(folder), { recursive: true });
  const draft = mkdtempSync(`${folder}-draft-`);
  await code.save(draft);
  // Test files run side by side, so another may have finished first.
  if (!existsSync(folder)) renameSync(join(draft, "providers", name), folder);
  rmSync(draft, { recursive: true });
}
