// The bodies of blocks as values. A place is the dotted chain of block types and keys above a value.
import { readData, readKey, type Scope } from "./expression.ts";
import { asList, isFields, members, show, type Fields, type Value } from "./value.ts";

export interface Context {
  isJson: boolean;
  scope: Scope;
}

/** Places where JSON holds an expression in a string, without `${ }`. */
const BARE = [
  /^(\w+|check\.data\..*)\.depends_on$/,
  /^(resource|data|ephemeral|import|check\.data\..*)\.provider$/,
  /^module\.providers$/,
  /^variable\.type$/,
  /^resource\.lifecycle\.(ignore_changes|replace_triggered_by)$/,
  /^((moved|removed)\.from|(moved|import)\.to)$/,
  /^\w+\.provisioner\.[\w-]+\.(when|on_failure)$/,
  /^terraform\..*\.configuration_aliases$/,
];
/** Places where the strings of JSON are not templates. */
const VERBATIM = /^(variable\.(default|description)|output\.description|module\.(source|version)|terraform\.backend)$/;
/** Places that hold a value, in which no key is a block. */
const DATA = /^(module|variable|output)\.(?!validation|precondition)/;

export async function readBody(body: Value, place: string, context: Context): Promise<Value> {
  if (BARE.some((pattern) => pattern.test(place))) return readBare(body, context.scope);
  if (VERBATIM.test(place) && context.isJson) return body;
  if (DATA.test(place)) return readData(body, context.scope);
  if (Array.isArray(body)) return Promise.all(body.map((item) => readBody(item, place, context)));
  if (!isFields(body)) return readData(body, context.scope);
  const entries = members(body).map(async ([key, item]): Promise<[string, Value]> => [
    await readKey(key, context.scope),
    await readMember(key, item, `${place}.${key}`, context),
  ]);
  return Object.fromEntries(await Promise.all(entries));
}

function readMember(key: string, item: Value, place: string, context: Context): Promise<Value> {
  const isLabelled = asList(item).every(isFields) && members(item).every(([, body]) => asList(body).every(isFields));
  if (isLabelled && key === "dynamic") return byLabel(item, (body, label) => readDynamic(body, label, place, context));
  if (isLabelled && key === "provisioner") {
    return byLabel(item, (body, label) => readBody(body, `${place}.${label}`, context));
  }
  return readBody(item, place, context);
}

/** `{ label: body }`, `{ label: [body] }` and `[{ label: body }]` all become `{ label: [body] }`. */
async function byLabel(blocks: Value, read: (body: Fields, label: string) => Promise<Value>): Promise<Value> {
  const labelled: Record<string, Value[]> = {};
  for (const [label, bodies] of members(blocks)) {
    for (const body of asList(bodies).filter(isFields)) (labelled[label] ??= []).push(await read(body, label));
  }
  return labelled;
}

async function readDynamic(body: Fields, label: string, place: string, context: Context): Promise<Value> {
  const { iterator, for_each = null, content = null, ...rest } = body;
  const name = typeof iterator === "string" ? iterator.replace(/^\$\{(.*)\}$/, "$1") : label;
  return {
    ...rest,
    for_each: await readData(for_each, context.scope),
    content: await readBody(content, place, { ...context, scope: [name, ...context.scope] }),
  };
}

async function readBare(bare: Value, scope: Scope): Promise<Value> {
  if (typeof bare === "string") return readData(bare.startsWith("${") ? bare : `\${${bare}}`, scope);
  if (Array.isArray(bare)) {
    const items = await Promise.all(bare.map((item) => readBare(item, scope)));
    return items.sort((left, right) => show(left).localeCompare(show(right)));
  }
  const entries = members(bare).map(async ([key, item]): Promise<[string, Value]> => [
    show(await readBare(key, scope)),
    await readBare(item, scope),
  ]);
  return Object.fromEntries(await Promise.all(entries));
}
