// Reads the classes of a prebuilt provider package. The assembly has their types. Only the JavaScript has
// Terraform's names, and tells a set from a list.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type Assembly, type AssemblyType, type Type, describeType, innermost, readAssembly } from "./assembly.ts";

export interface ClassDescription {
  /** Absent for the provider's own class. */
  resource: [mode: string, type: string] | undefined;
  class: string;
  module: string;
  needs_properties: boolean;
  fields: FieldDescription[];
}

interface FieldDescription {
  name: string;
  /** Its name in code. */
  member: string;
  property: "Required" | "Optional" | "ReadOnly" | "Untyped" | "Missing";
  value: Type;
  is_block?: boolean;
  is_single?: boolean;
  is_write_only?: boolean;
  is_null_by_default?: boolean;
  struct?: string;
  fields?: FieldDescription[];
}

/** By the class that a binding extends. */
const MODES = new Map([
  ["TerraformResource", "Managed"],
  ["TerraformDataSource", "Data"],
  ["TerraformEphemeralResource", "Ephemeral"],
  ["TerraformProvider", undefined],
]);

const PLAIN_GETTERS = new Map<string, Type>([
  ["String", "String"],
  ["Number", "Number"],
  ["Boolean", "Bool"],
  ["List", { List: "String" }],
  ["NumberList", { List: "Number" }],
]);

const DEFINITION = /^(?=(?:class|function) \w+)/m;
const MAPPED = /^\s+([\w-]+): \{\s+value: (.*(?:struct\.|this\._)(\w+).*),\s+isBlock: \w+,\s+type: "(\w+)"/gm;
const ASSIGNED = /this\._(\w+)(?:\.internalValue)? = config\.(\w+);/g;
const PLAIN_GETTER = /get (\w+)\(\) \{\s+return (.*this\.(\w+)\('([^']+)'\).*);/g;
const STORED_GETTER = /_(\w+) = new [\w.]+\(this, "([^"]+)"(, true)?/g;

export function describeClasses(folder: string): ClassDescription[] {
  const assembly = readAssembly(folder);
  const bindings = [...assembly.values()].filter((type) => MODES.has(baseOf(type)));
  return bindings.map((binding) => new ModuleReader(folder, assembly).describe(binding));
}

class ModuleReader {
  readonly #folder: string;
  readonly #assembly: Assembly;
  /** The source of each class and function, by file and then by lower-case name. */
  readonly #definitions = new Map<string, Map<string, string>>();
  readonly #ancestors = new Set<AssemblyType>();

  constructor(folder: string, assembly: Assembly) {
    this.#folder = folder;
    this.#assembly = assembly;
  }

  describe(binding: AssemblyType): ClassDescription {
    const source = this.#source(binding, binding.name);
    const [mode, type] = [MODES.get(baseOf(binding)), /terraformResourceType: '(.+)'/.exec(source)?.[1]];
    const parameter = binding.initializer?.parameters[2];
    const config = this.#assembly.get(parameter?.type.fqn ?? "");
    const module = binding.locationInModule.filename.split("/")[1];
    if (!type || !config || !module) throw new Error(`${binding.fqn} does not look like a binding`);
    return {
      resource: mode ? [mode, type] : undefined,
      class: binding.name,
      module,
      needs_properties: !parameter?.optional,
      fields: this.#fields(config, source, binding),
    };
  }

  /** `mapper` is the code that writes the struct's properties, and `reference` the class with its getters. */
  #fields(struct: AssemblyType, mapper: string, reference: AssemblyType | undefined): FieldDescription[] {
    const settable = this.#properties(struct, mapper);
    if (settable.length < (struct.properties?.length ?? 0)) {
      throw new Error(`the code of ${struct.fqn} has a layout that this tool does not know`);
    }
    const readable = reference ? this.#getters(reference, new Set(settable.map(({ name }) => name))) : [];
    return [...settable, ...readable];
  }

  #properties(struct: AssemblyType, mapper: string): FieldDescription[] {
    const renamed = new Map([...mapper.matchAll(ASSIGNED)].map(([, stored, member]) => [stored, member]));
    return [...mapper.matchAll(MAPPED)].flatMap(([, name = "", code = "", stored = "", nesting]) => {
      const member = renamed.get(stored) ?? stored;
      const declared = struct.properties?.find((property) => property.name === member);
      if (!declared) return [];
      const own = describeType(declared.type);
      const is_single = own === "Object" && (nesting === "list" || nesting === "set");
      const value = is_single ? { List: own } : own;
      const field: FieldDescription = {
        name,
        member,
        property: own === "Any" ? "Untyped" : declared.optional ? "Optional" : "Required",
        value: nesting === "set" ? asSet(value) : value,
        is_block: declared.docs?.summary === `${name} block.`,
        is_single,
        is_write_only: code.includes("markWriteOnlyAttribute"),
        is_null_by_default: code.includes("=== undefined ? null"),
      };
      return [this.#withStruct(field, innermost(declared.type))];
    });
  }

  #getters(reference: AssemblyType, settable: Set<string>): FieldDescription[] {
    const source = this.#source(reference, reference.name);
    const fields: FieldDescription[] = [];
    for (const [, member = "", code = "", method = "", name = ""] of source.matchAll(PLAIN_GETTER)) {
      if (settable.has(name)) continue;
      const value = PLAIN_GETTERS.get(method.replace(/^get|Attribute$/g, ""));
      fields.push(
        value
          ? { name, member, property: "ReadOnly", value: code.includes("tolist") ? asSet(value) : value }
          : { name, member, property: "Missing", value: "Any" },
      );
    }
    for (const [, storage = "", name = "", wrapsSet] of source.matchAll(STORED_GETTER)) {
      const member = new RegExp(`get (\\w+)\\(\\) \\{\\s+return this\\._${storage};`).exec(source)?.[1] ?? storage;
      const stored = reference.properties?.find((property) => property.name === member)?.type.fqn;
      if (settable.has(name) || !stored) continue;
      const [value, struct] = this.#storedType(stored);
      const field = { name, member, property: "ReadOnly", value: wrapsSet ? asSet(value) : value } as const;
      fields.push(this.#withStruct(field, struct));
    }
    return fields;
  }

  /** The type that a getter's class stands for, and the struct in it. */
  #storedType(fqn: string): [Type, string] {
    const own = this.#assembly.get(fqn);
    if (own?.name.endsWith("OutputReference")) return ["Object", fqn.replace(/OutputReference$/, "")];
    const [, element = "", nesting] = /^(.+?)(List|Map)?$/.exec(fqn) ?? [];
    if (!nesting) return [PLAIN_GETTERS.get(element.replace(/^.*\./, "")) ?? "Any", ""];
    const got = own?.methods?.find((method) => method.name === "get")?.returns.type.fqn;
    const [inner, struct] = this.#storedType(got ?? element);
    return [nesting === "Map" ? { Map: inner } : { List: inner }, struct];
  }

  #withStruct(field: FieldDescription, fqn: string): FieldDescription {
    const struct = this.#assembly.get(fqn);
    if (!struct) return field;
    // The generator gives a struct that looks like one around it that one's type, which need not fit it.
    if (this.#ancestors.has(struct)) return { ...field, property: "Missing" };
    this.#ancestors.add(struct);
    const mapper = this.#source(struct, `${struct.name}ToHclTerraform`);
    const fields = this.#fields(struct, mapper, this.#assembly.get(`${fqn}OutputReference`));
    this.#ancestors.delete(struct);
    return { ...field, struct: struct.name, fields };
  }

  /** A definition in the same file as `beside`. */
  #source(beside: AssemblyType, name: string): string {
    const file = beside.locationInModule.filename.replace(/^src(.*)\.ts$/, "lib$1.js");
    const definitions = this.#definitions.get(file) ?? readDefinitions(join(this.#folder, file));
    this.#definitions.set(file, definitions);
    const source = definitions.get(name.toLowerCase());
    if (source === undefined) throw new Error(`${file} does not define ${name}`);
    return source;
  }
}

function readDefinitions(path: string): Map<string, string> {
  const [code = ""] = readFileSync(path, "utf8").split("//# sourceMappingURL");
  const nameOf = (source: string): string => /^\w+ (\w+)/.exec(source)?.[1]?.toLowerCase() ?? "";
  return new Map(code.split(DEFINITION).map((source) => [nameOf(source), source]));
}

function baseOf(type: AssemblyType): string {
  return type.base?.replace(/^.*\./, "") ?? "";
}

function asSet(type: Type): Type {
  return typeof type === "object" && "List" in type ? { Set: type.List } : type;
}
