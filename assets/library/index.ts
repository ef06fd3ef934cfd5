// The npm package's functions. web/src/library/ does their work.

import { unpack } from "../start/unpack.js";
import instantiatePython, { parse } from "./python.js";
import type * as Twinform from "./types.js";
import instantiate, { Library } from "./worker.js";

export type * from "./types.js";

/** Converts between HCL, TypeScript, Python and Terraform's JSON. */
export function convert(source: Twinform.Source, options: Twinform.ConvertOptions): Promise<Twinform.Conversion> {
  return call("convert", [source], options);
}

/** Compares two configurations, in any forms, by what they mean to Terraform. */
export function diff(
  first: Twinform.Source,
  second: Twinform.Source,
  options: Twinform.DiffOptions = {},
): Promise<Twinform.Comparison> {
  return call("diff", [first, second], options);
}

/** Shows what depends on what, as JSON, DOT, Mermaid or SVG. */
export function graph(source: Twinform.Source, options: Twinform.GraphOptions = {}): Promise<Twinform.Graph> {
  return call("graph", [source], options);
}

/** Finds errors, hints, and the lowest versions that can run each stack. */
export function check(source: Twinform.Source, options: Twinform.CheckOptions = {}): Promise<Twinform.Findings> {
  return call("check", [source], options);
}

/** Plans a migration from blue to green. Both are among the files. */
export function migrate(source: Twinform.Source, options: Twinform.MigrateOptions): Promise<Twinform.Migration> {
  return call("migrate", [source], options);
}

/** Compares a real plan with what a run of a migration expects. The files hold that plan and `plan.json`. */
export function verify(files: Twinform.Files, options: Twinform.VerifyOptions): Promise<Twinform.Verification> {
  return call("verify", [files], options);
}

/** An address that opens the text in the playground at `playground`. It is relative if `playground` is. */
export async function link(
  text: string,
  playground: string | URL,
  options: Twinform.LinkOptions = {},
): Promise<string> {
  if (typeof playground !== "string" && !(playground instanceof URL)) {
    throw new TypeError("playground must be a string or a URL");
  }
  const page = URL.canParse(playground) ? new URL(playground).href : String(playground);
  return `${page.replace(/#.*/s, "")}#${await call<string>("link", [text], options)}`;
}

/** Downloads by their file. One that failed is forgotten, so that the next call tries again. */
const loads = new Map<string, Promise<unknown>>();

async function call<Result>(name: string, sources: Twinform.Source[], options: object): Promise<Result> {
  const { schemas = [], ...request }: Twinform.ReadOptions = options ?? {};
  const given = sources.map((source) => (typeof source === "string" ? { Text: source } : { Files: encode(source) }));
  const library = await load("worker.wasm.xz", async (bytes) => {
    await instantiate({ module_or_path: await unpacked(bytes) });
    return new Library();
  });
  for (;;) {
    const { needs, needsPython, json, files } = library.call(name, given, schemas, JSON.stringify(request));
    if (json) return files ? { ...JSON.parse(json), files: Object.fromEntries(files) } : JSON.parse(json);
    if (needsPython) {
      await load("python.wasm.xz", async (bytes) => {
        await instantiatePython({ module_or_path: await unpacked(bytes) });
        library.setPythonParser(parse);
      });
    }
    await Promise.all(
      needs.map((schema) => load(`schemas/${schema}.bin`, (bytes) => library.addSchema(schema, bytes))),
    );
  }
}

async function unpacked(bytes: Uint8Array): Promise<Uint8Array> {
  return new Uint8Array(await unpack(new Response(bytes.slice())).arrayBuffer());
}

function encode(files: Twinform.Files): [string, Uint8Array][] {
  return Object.entries(files).map(([path, content]) => {
    if (typeof content === "string") return [path, new TextEncoder().encode(content)];
    if (content instanceof Uint8Array) return [path, content];
    throw new TypeError(`${path} must be a string or a Uint8Array`);
  });
}

function load<Result>(file: string, use: (bytes: Uint8Array) => Result | Promise<Result>): Promise<Result> {
  if (!loads.has(file)) {
    const forget = (cause: Error): never => {
      loads.delete(file);
      throw new Error(`Twinform could not load ${file}: ${cause.message}`, { cause });
    };
    loads.set(
      file,
      read(new URL(file, import.meta.url))
        .then(use)
        .catch(forget),
    );
  }
  return loads.get(file) as Promise<Result>;
}

async function read(address: URL): Promise<Uint8Array> {
  // Not an import, which a bundler for browsers would try to follow.
  if (address.protocol === "file:") return process.getBuiltinModule("node:fs").promises.readFile(address);
  const response = await fetch(address);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}
