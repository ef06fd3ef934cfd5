// A module's files as a map from each address to its value.
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { readBody } from "./body.ts";
import { readData } from "./expression.ts";
import { parseFile } from "./parser.ts";
import { asList, isFields, members, Operation, show, type Fields, type Value } from "./value.ts";

export interface SourceFile {
  path: string;
  text: string;
}
export type Configuration = Map<string, Value>;
type Entry = [address: string, value: Value];

const RESOURCES = ["resource", "data", "ephemeral"];
const NAMED = ["module", "variable", "output", "provider", "check"];

/** The file at `path`, or the files that OpenTofu reads if `path` is a folder. */
export function moduleFiles(path: string): SourceFile[] {
  const paths = statSync(path).isDirectory() ? readdirSync(path).map((name) => join(path, name)) : [path];
  const isShadowed = (file: string): boolean => {
    const twin = file.replace(/\.tf(\.json)?$/, ".tofu$1");
    return twin !== file && paths.includes(twin);
  };
  return paths
    .filter((file) => /\.(tf|tofu)(\.json)?$/.test(file) && !isShadowed(file))
    .sort()
    .map((file) => ({ path: file, text: readFileSync(file, "utf8") }));
}

export async function readConfiguration(files: SourceFile[]): Promise<Configuration> {
  const configuration: Configuration = new Map();
  for (const file of files) {
    for (const [kind, blocks] of members(await parseFile(file.path, file.text))) {
      const labelCount = RESOURCES.includes(kind) ? 2 : Number(NAMED.includes(kind));
      for (const [labels, body] of unfold(blocks, labelCount)) {
        for (const [address, value] of await readBlock(kind, labels, body, file)) {
          if (configuration.has(address)) throw new Error(`${address} is declared twice`);
          configuration.set(address, value);
        }
      }
    }
  }
  return configuration;
}

function unfold(blocks: Value, labelCount: number, labels: string[] = []): [string[], Value][] {
  if (labelCount === 0) return asList(blocks).map((body) => [labels, body]);
  return members(blocks).flatMap(([label, inner]) => unfold(inner, labelCount - 1, [...labels, label]));
}

async function readBlock(kind: string, labels: string[], written: Value, file: SourceFile): Promise<Entry[]> {
  if (kind === "locals") {
    return Promise.all(members(written).map(async ([name, value]) => [`local.${name}`, await readData(value, [])]));
  }
  const body = (await readBody(written, kind, { isJson: file.path.endsWith(".json"), scope: [] })) as Fields;
  if (kind === "terraform") return settings(body);
  if (kind === "provider" && Object.keys(body).length === 0) return [];
  if (kind === "module") body.source = moduleIdentity(String(body.source), dirname(file.path));

  const impliedProvider = new Operation("name", labels[0]?.split("_")[0] ?? "");
  if (RESOURCES.includes(kind) && show(body.provider) === show(impliedProvider)) delete body.provider;

  const names = labels.length > 0 ? labels : [show(body.from ?? body.to)];
  const alias = kind === "provider" && body.alias ? [String(body.alias)] : [];
  return [[[kind, ...names, ...alias].join("."), body]];
}

function settings({ required_providers = [], ...rest }: Fields): Entry[] {
  const requirements = members(required_providers).flatMap(([name, written]) => {
    const { source = name, ...others } = isFields(written) ? written : ({ version: written } as Fields);
    const fullSource = String(source)
      .toLowerCase()
      .replace(/^[^/]+$/, "hashicorp/$&");
    if (fullSource !== `hashicorp/${name}`) others.source = fullSource;
    return members(others).map(([key, value]): Entry => [`required_providers.${name}.${key}`, value]);
  });
  return [...requirements, ...members(rest)].map(([key, value]) => [`terraform.${key}`, value]);
}

/** A local module is identified by its files, so a copy elsewhere is the same module. */
function moduleIdentity(source: string, folder: string): string {
  const path = resolve(folder, source);
  if (!/^\.\.?\//.test(source) || !existsSync(path)) return source;
  const texts = moduleFiles(path).map(({ text }) => text);
  return `local module ${createHash("sha256").update(texts.join()).digest("hex")}`;
}
