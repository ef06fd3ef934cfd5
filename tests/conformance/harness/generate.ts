// Usage: generate.ts LIBRARY SCHEMA_FILE SOURCE VERSION FOLDER
// This runs as its own process, because the HCL parsers of the two libraries' generators cannot share a process.
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import type * as Generator from "@cdktn/provider-generator";

type Schema = ConstructorParameters<typeof Generator.TerraformProviderGenerator>[1];
type Target = Parameters<Generator.TerraformProviderGenerator["generate"]>[0];

const [library = "", file = "", source = "", version = "", folder = ""] = process.argv.slice(2);
const { CodeMaker, TerraformProviderGenerator } = (await import(`@${library}/provider-generator`)) as typeof Generator;

const versions = { [`registry.terraform.io/${source}`]: version };
const schema = { ...(JSON.parse(readFileSync(file, "utf8")) as Schema), provider_versions: versions };
const code = new CodeMaker();
new TerraformProviderGenerator(code, schema).generate({
  name: basename(source),
  version,
  source,
  fqn: source,
} as Target);
await code.save(folder);
