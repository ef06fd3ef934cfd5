// Provider bindings, made by the generator behind `cdktn get`.
import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { CodeMaker, TerraformProviderGenerator } from "@cdktn/provider-generator";
import generator from "@cdktn/provider-generator/package.json" with { type: "json" };
import { PROVIDERS, readSchema } from "../../../tools/providers.ts";
import { TOOLS } from "./folders.ts";

type Schema = ConstructorParameters<typeof TerraformProviderGenerator>[1];
type GeneratorTarget = Parameters<TerraformProviderGenerator["generate"]>[0];

export const MIRROR = join(TOOLS, "terraform/plugins/registry.terraform.io");

export function mirroredVersion(source: string): string {
  return readdirSync(join(MIRROR, source)).join();
}

/** The folder of a bundled provider's bindings. They are generated once for each pair of versions. */
export async function bundledBindings(source: string): Promise<string> {
  if (!PROVIDERS.includes(source)) throw new Error(`${source} is not in the mirror`);
  const version = mirroredVersion(source);
  const folder = join(TOOLS, "bindings", `cdktn-${generator.version}`, `${basename(source)}-${version}`);
  if (!existsSync(folder)) await generateBindings(readSchema(source).json, source, version, folder);
  return folder;
}

/** The folder appears whole or not at all. */
export async function generateBindings(json: string, source: string, version: string, folder: string): Promise<void> {
  const name = basename(source);
  const versions = { [`registry.terraform.io/${source}`]: version };
  const schema = { ...(JSON.parse(json) as Schema), provider_versions: versions };
  const code = new CodeMaker();
  new TerraformProviderGenerator(code, schema).generate({ name, version, source, fqn: source } as GeneratorTarget);

  mkdirSync(dirname(folder), { recursive: true });
  const draft = mkdtempSync(`${folder}-draft-`);
  await code.save(draft);
  // Test files run side by side, so another may have finished first.
  if (!existsSync(folder)) renameSync(join(draft, "providers", name), folder);
  rmSync(draft, { recursive: true });
}
