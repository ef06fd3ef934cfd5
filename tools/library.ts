// Reads what the CDK library offers out of its installed packages.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";

interface TypeReference {
  primitive?: string;
  fqn?: string;
  collection?: { kind: string; elementtype: TypeReference };
}
interface Member {
  name: string;
  type: TypeReference;
  optional?: boolean;
}
interface AssemblyType {
  name: string;
  datatype?: boolean;
  interfaces?: string[];
  properties?: Member[];
  methods?: { name: string; parameters?: Member[]; returns: { type: TypeReference } }[];
}

/** A type as `schema::Type` is serialized. */
type Type = string | Record<string, unknown>;
interface Struct {
  class: string;
  fields: { name: string; type: Type; required: boolean; struct?: Struct }[];
}

const require = createRequire(import.meta.url);
const folderOf = (name: string): string => dirname(require.resolve(`${name}/package.json`));
const { types } = JSON.parse(readFileSync(join(folderOf("cdktn"), ".jsii"), "utf8")) as {
  types: Record<string, AssemblyType | undefined>;
};

/** Typed as unions of string literals, which a token does not fit, or not data at all. */
const NOT_PLAIN = ["targetPlatform", "proxyScheme", "connection", "workspaces"];

export function describeLibrary(): Record<string, object> {
  const isWanted = /^(\w+BackendConfig|\w+Provisioner(Connection)?|DataTerraformRemoteStateConfig)$/;
  const structs = Object.values(types)
    .filter((type) => type !== undefined)
    .filter((type) => type.datatype && isWanted.test(type.name));
  return { functions: describeFunctions(), structs: structs.map(describeStruct) };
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

function describeFunctions(): object {
  const file = join(folderOf("cdktn"), "lib/functions/terraform-functions.generated.js");
  const calls = readFileSync(file, "utf8").split(/^\s*static /m);
  const methods = (types["cdktn.FnGenerated"]?.methods ?? []).map(({ name, parameters = [], returns }) => {
    // Only the implementation tells a list argument from one that is spread into several.
    const call = calls.find((source) => source.startsWith(`${name}(`)) ?? "";
    const signature = {
      method: name,
      parameters: parameters.map(({ type }) => describeType(type)),
      is_variadic: call.includes("variadic"),
      returns: describeType(returns.type),
    };
    return [name === "lengthOf" ? "length" : name, signature];
  });
  return Object.fromEntries(methods) as object;
}

function describeStruct(type: AssemblyType): Struct {
  const fields = (type.properties ?? [])
    .filter(({ name }) => !NOT_PLAIN.includes(name))
    .map(({ name, type, optional = false }) => {
      const inner = types[type.fqn ?? ""];
      const terraformName = name.replace(/(?<=[a-z0-9])[A-Z]/g, "_$&").toLowerCase();
      return { name: terraformName, type: describeType(type), required: !optional, struct: inner && describeStruct(inner) };
    });
  return { class: type.name, fields };
}

function describeType({ primitive, fqn, collection }: TypeReference): Type {
  if (collection) {
    return { [collection.kind === "map" ? "Map" : "List"]: describeType(collection.elementtype) };
  }
  if (fqn) return fqn === "cdktn.IResolvable" ? "Bool" : "Object";
  return { string: "String", number: "Number", boolean: "Bool" }[primitive ?? ""] ?? "Any";
}
