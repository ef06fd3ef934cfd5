// The providers whose schemas are built in, as the local mirror has them.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";

export const PROVIDERS = [
  "hashicorp/archive",
  "hashicorp/aws",
  "hashicorp/azurerm",
  "kreuzwerker/docker",
  "hashicorp/external",
  "hashicorp/google",
  "hashicorp/helm",
  "hashicorp/http",
  "hashicorp/kubernetes",
  "hashicorp/local",
  "hashicorp/null",
  "hashicorp/random",
  "hashicorp/time",
  "hashicorp/tls",
];

export interface ProviderSchema {
  name: string;
  version: string;
  /** What `terraform providers schema -json` prints. */
  json: string;
}

export function readSchema(source: string): ProviderSchema {
  const name = basename(source);
  const cwd = mkdtempSync(join(tmpdir(), "twinform-schema-"));
  const terraform = (...args: string[]): string =>
    execFileSync("terraform", args, { cwd, encoding: "utf8", maxBuffer: 2 ** 28 });
  try {
    const settings = { terraform: { required_providers: { [name]: { source } } } };
    writeFileSync(join(cwd, "main.tf.json"), JSON.stringify(settings));
    terraform("init");
    const { provider_selections } = JSON.parse(terraform("version", "-json")) as {
      provider_selections: Record<string, string>;
    };
    const [version = ""] = Object.values(provider_selections);
    return { name, version, json: terraform("providers", "schema", "-json") };
  } finally {
    rmSync(cwd, { recursive: true });
  }
}
