// Reads what the CDK library offers out of its installed packages.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { type Assembly, type AssemblyType, type Type, describeType, readAssembly } from "./assembly.ts";

interface Struct {
  class: string;
  fields: { name: string; type: Type; required: boolean; struct?: Struct }[];
}

const require = createRequire(import.meta.url);
const folderOf = (name: string): string => dirname(require.resolve(`${name}/package.json`));

/** Typed as unions of string literals, which a token does not fit, or not data at all. */
const NOT_PLAIN = ["targetPlatform", "proxyScheme", "connection", "workspaces"];

/** All of cdktn, and how cdktf differs from it. */
export function describeLibrary(): Record<string, object> {
  const [live, archived] = [readSurface("cdktn"), readSurface("cdktf")];
  const retyped = [...archived.functions].filter(([name, it]) => !isDeepStrictEqual(it, live.functions.get(name)));
  return {
    functions: Object.fromEntries(live.functions),
    structs: live.structs,
    cdktf_functions: Object.fromEntries(retyped),
    missing_from_cdktf: live.names.filter((name) => !archived.names.includes(name)),
  };
}

export function describeGenerator(): Record<string, object> {
  const folder = join(folderOf("@cdktn/provider-generator"), "build/get/generator");
  const { CUSTOM_DEFAULTS } = require(join(folder, "custom-defaults.js")) as { CUSTOM_DEFAULTS: object };
  // The list itself is not exported.
  const skipped = readFileSync(join(folder, "skipped-attributes.js"), "utf8");
  return {
    null_by_default: Object.keys(CUSTOM_DEFAULTS),
    untyped: [...skipped.matchAll(/^\s*"(\w+(?:\.\w+)+)",/gm)].map(([, path]) => path),
  };
}

function readSurface(library: string): { functions: Map<string, object>; structs: Struct[]; names: string[] } {
  const assembly = readAssembly(folderOf(library));
  const isWanted = /^(\w+BackendConfig|\w+Provisioner(Connection)?|DataTerraformRemoteStateConfig)$/;
  const types = [...assembly.values()];
  const structs = types
    .filter((type) => type.datatype && isWanted.test(type.name))
    .map((type) => describeStruct(type, assembly));
  const functions = describeFunctions(library, assembly);
  const names = [
    ...types.map(({ name }) => name),
    ...[...functions.keys()].map((name) => `Fn.${name}`),
    ...structs.flatMap((struct) => struct.fields.map(({ name }) => `${struct.class}.${name}`)),
  ];
  return { functions, structs, names };
}

function describeFunctions(library: string, assembly: Assembly): Map<string, object> {
  const file = join(folderOf(library), "lib/functions/terraform-functions.generated.js");
  const calls = readFileSync(file, "utf8").split(/^\s*static /m);
  const methods = (assembly.get(`${library}.FnGenerated`)?.methods ?? []).map(({ name, parameters = [], returns }) => {
    // Only the implementation tells a list argument from one that is spread into several.
    const call = calls.find((source) => source.startsWith(`${name}(`)) ?? "";
    const signature = {
      method: name,
      parameters: parameters.map(({ type }) => describeType(type)),
      names: parameters.map(({ name }) => name),
      is_variadic: call.includes("variadic"),
      returns: describeType(returns.type),
    };
    return [name === "lengthOf" ? "length" : name, signature] as const;
  });
  return new Map(methods);
}

function describeStruct(type: AssemblyType, assembly: Assembly): Struct {
  const fields = (type.properties ?? [])
    .filter(({ name }) => !NOT_PLAIN.includes(name))
    .map(({ name, type, optional = false }) => {
      const inner = assembly.get(type.fqn ?? "");
      const terraformName = name.replace(/(?<=[a-z0-9])[A-Z]/g, "_$&").toLowerCase();
      return {
        name: terraformName,
        type: describeType(type),
        required: !optional,
        struct: inner && describeStruct(inner, assembly),
      };
    });
  return { class: type.name, fields };
}
