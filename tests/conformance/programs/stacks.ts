// Reads synthesized stacks as plain data, without what Twinform cannot know, and compares them.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, join, relative } from "node:path";
import { inflateRawSync } from "node:zlib";

interface Configuration {
  "//"?: { metadata?: { version?: string; stackName?: string } };
  terraform?: { backend?: { local?: LocalState }; required_providers?: Record<string, { version?: string }> };
  output?: Record<string, unknown>;
  data?: { terraform_remote_state?: Record<string, { backend: string; config?: LocalState }> };
}

interface LocalState {
  path?: string;
}

/** Each file's bytes as Latin-1, which is lossless. An archive is given as its entries. */
type Files = Record<string, string | Record<string, string>>;

/** The folder of each stack, by name. `folder` is one stack, or has a folder for each. */
export function stackFolders(folder: string): Map<string, string> {
  const isStack = (path: string): boolean => existsSync(join(path, "cdk.tf.json"));
  if (isStack(folder)) return new Map([[readConfiguration(folder)["//"]?.metadata?.stackName ?? "", folder]]);
  const names = readdirSync(folder).filter((name) => isStack(join(folder, name)));
  return new Map(names.map((name) => [name, join(folder, name)]));
}

export function readStacks(folder: string): Record<string, object> {
  const stacks = [...stackFolders(folder)].map(([name, stack]) => [
    name,
    { "cdk.tf.json": readConfiguration(stack), assets: readAssets(join(stack, "assets")) },
  ]);
  return Object.fromEntries(stacks) as Record<string, object>;
}

/** One paragraph for each place where the values differ. */
export function differences(library: unknown, twinform: unknown, path: string[] = []): string[] {
  if (library === twinform) return [];
  if (isCollection(library) && isCollection(twinform) && Array.isArray(library) === Array.isArray(twinform)) {
    const keys = new Set([...Object.keys(library), ...Object.keys(twinform)]);
    return [...keys].flatMap((key) => differences(library[key], twinform[key], [...path, key]));
  }
  const show = (value: unknown): string => JSON.stringify(value) ?? "nothing";
  return [`${path.join(" > ")}\n  library:  ${show(library)}\n  twinform: ${show(twinform)}`];
}

function isCollection(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null;
}

/** A stack's `cdk.tf.json`, with the values that Twinform was given in place of their variables. */
export function withGivenValues(stack: string): object {
  const file = join(stack, "environment.auto.tfvars.json");
  const given = (existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : {}) as Record<string, string | number>;
  const text = readFileSync(join(stack, "cdk.tf.json"), "utf8");
  const configuration = JSON.parse(text, (key, value: unknown) => {
    if (typeof value !== "string") return key === "stackTrace" ? undefined : value;
    const whole = given[/^\$\{var\.(\w+)\}$/.exec(value)?.[1] ?? ""];
    return whole ?? value.replace(/\$\{var\.(\w+)\}/g, (reference, name: string) => String(given[name] ?? reference));
  }) as { variable?: object };
  const others = Object.entries(configuration.variable ?? {}).filter(([name]) => !(name in given));
  if (others.length > 0) configuration.variable = Object.fromEntries(others);
  else delete configuration.variable;
  return configuration;
}

function readConfiguration(stack: string): Configuration {
  const configuration = withGivenValues(stack) as Configuration;
  const { terraform, data } = configuration;
  const metadata = configuration["//"]?.metadata;
  delete metadata?.version;
  // Exact versions come from the bindings, which Twinform does not read.
  for (const provider of Object.values(terraform?.required_providers ?? {})) delete provider.version;

  const remoteStates = Object.values(data?.terraform_remote_state ?? {}).filter(({ backend }) => backend === "local");
  for (const state of [terraform?.backend?.local, ...remoteStates.map(({ config }) => config)]) {
    // The default path starts with the folder that the program ran in.
    if (state?.path && /\/terraform\.[^/]+\.tfstate$/.test(state.path)) state.path = basename(state.path);
  }
  const isRead = Object.keys(configuration.output ?? {}).some((name) => name.startsWith("cross-stack-output-"));
  if (!isRead && terraform?.backend?.local?.path === `terraform.${String(metadata?.stackName)}.tfstate`) {
    delete terraform.backend;
    if (Object.keys(terraform).length === 0) delete configuration.terraform;
  }
  return configuration;
}

function readAssets(folder: string): Files {
  const files: Files = {};
  for (const entry of existsSync(folder) ? readdirSync(folder, { recursive: true, withFileTypes: true }) : []) {
    if (entry.isDirectory()) continue;
    const path = join(entry.parentPath, entry.name);
    const bytes = readFileSync(path);
    files[relative(folder, path)] = path.endsWith(".zip") ? unzip(bytes) : bytes.toString("latin1");
  }
  return files;
}

/** Follows the central directory, at the offsets of the ZIP specification. */
function unzip(zip: Buffer): Record<string, string> {
  const end = zip.lastIndexOf("PK\x05\x06");
  const entries: Record<string, string> = {};
  let record = zip.readUInt32LE(end + 16);
  for (let left = zip.readUInt16LE(end + 10); left > 0; left--) {
    const nameEnd = record + 46 + zip.readUInt16LE(record + 28);
    const name = zip.toString("utf8", record + 46, nameEnd);
    const header = zip.readUInt32LE(record + 42);
    const start = header + 30 + zip.readUInt16LE(header + 26) + zip.readUInt16LE(header + 28);
    const stored = zip.subarray(start, start + zip.readUInt32LE(record + 20));
    const isDeflated = zip.readUInt16LE(record + 10) === 8;
    if (!name.endsWith("/")) entries[name] = (isDeflated ? inflateRawSync(stored) : stored).toString("latin1");
    record = nameEnd + zip.readUInt16LE(record + 30) + zip.readUInt16LE(record + 32);
  }
  return entries;
}
