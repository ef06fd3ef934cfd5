// The jsii assembly of a package: every type in it, in a form that is the same for all languages.
import { readFileSync } from "node:fs";
import { join } from "node:path";

export interface TypeReference {
  primitive?: string;
  fqn?: string;
  collection?: { kind: string; elementtype: TypeReference };
  union?: { types: TypeReference[] };
}

export interface Member {
  name: string;
  type: TypeReference;
  optional?: boolean;
  docs?: { summary?: string };
}

export interface AssemblyType {
  fqn: string;
  name: string;
  base?: string;
  datatype?: boolean;
  locationInModule: { filename: string };
  initializer?: { parameters: Member[] };
  properties?: Member[];
  methods?: { name: string; parameters?: Member[]; returns: { type: TypeReference } }[];
}

/** By fully qualified name. */
export type Assembly = Map<string, AssemblyType>;

/** A type as `schema::Type` is serialized. */
export type Type = string | { List: Type } | { Set: Type } | { Map: Type };

export function readAssembly(folder: string): Assembly {
  const { types } = JSON.parse(readFileSync(join(folder, ".jsii"), "utf8")) as {
    types: Record<string, AssemblyType>;
  };
  return new Map(Object.entries(types));
}

export function describeType(reference: TypeReference): Type {
  const { primitive, fqn, collection } = withoutToken(reference);
  if (collection) {
    const element = describeType(collection.elementtype);
    return collection.kind === "map" ? { Map: element } : { List: element };
  }
  if (fqn) return isToken({ fqn }) ? "Bool" : "Object";
  return { string: "String", number: "Number", boolean: "Bool" }[primitive ?? ""] ?? "Any";
}

/** The name of the struct or class in a type, at any depth. */
export function innermost(reference: TypeReference): string {
  const { fqn = "", collection } = withoutToken(reference);
  return collection ? innermost(collection.elementtype) : fqn;
}

function withoutToken(reference: TypeReference): TypeReference {
  return reference.union?.types.find((type) => !isToken(type)) ?? reference;
}

function isToken({ fqn }: TypeReference): boolean {
  return fqn?.endsWith(".IResolvable") ?? false;
}
