// Expressions as values. Spacing, parentheses, quoting and the names of loop variables make no difference.
import { parseTemplate, respell, type Syntax } from "./parser.ts";
import { isFields, isOperation, isScalar, Operation, show, type Value } from "./value.ts";

/** The loop variables and iterators in scope, innermost first. */
export type Scope = readonly string[];

/** Reads JSON in which every string and key is a template. */
export async function readData(data: Value, scope: Scope): Promise<Value> {
  if (typeof data === "string") return readString(data, scope);
  if (Array.isArray(data)) return Promise.all(data.map((item) => readData(item, scope)));
  if (!isFields(data)) return data;
  const entries = Object.entries(data).map(async ([key, item]): Promise<[string, Value]> => [
    await readKey(key, scope),
    await readData(item, scope),
  ]);
  return Object.fromEntries(await Promise.all(entries));
}

export async function readKey(key: string, scope: Scope): Promise<string> {
  return asKey(await readString(key, scope));
}

async function readString(text: string, scope: Scope): Promise<Value> {
  return /[$%]\{/.test(text) ? readTemplate(await parseTemplate(text), scope) : text;
}

function asKey(key: Value): string {
  return isScalar(key) ? String(key) : `(${show(key)})`;
}

async function read(node: Syntax, scope: Scope): Promise<Value> {
  const { meta, children } = node;
  switch (node.type) {
    case "": // Parentheses, a computed key, or the element of a splat.
      return children[0] ? read(children[0], scope) : new Operation("element");
    case "literalValue":
      if (meta.type === "string") return meta.value.replace(/\$(\$\{)|%(%\{)/g, "$1$2");
      return meta.type === "number" ? Number(meta.value) : (JSON.parse(meta.value) as Value);
    case "template":
    case "templateWrap":
      // The tree has the text as it was written.
      return /^<<|[\\~]/.test(meta.value) ? readData(await respell(meta.value), scope) : readTemplate(node, scope);
    case "templateJoin":
      return new Operation("join", ...(await Promise.all(children.map((loop) => readLoop(loop, scope, readBranch)))));
    case "conditional":
      return new Operation("if", ...(await readAll(children, scope, meta.value.startsWith("%{") ? readBranch : read)));
    case "for":
      return readLoop(node, scope, read);
    case "scopeTraversal": {
      // `resource.` may stand before any resource's address.
      const [root = "", ...rest] = steps(node).slice(
        node.source.startsWith("resource.") && !scope.includes("resource") ? 1 : 0,
      );
      return rest.reduce(step, new Operation("name", scope.includes(root) ? scope.indexOf(root) : root));
    }
    case "relativeTraversal":
    case "index": {
      const [target = null, ...keys] = await readAll(children, scope);
      return [...keys, ...steps(node)].reduce(step, target);
    }
    case "tuple":
      return readAll(children, scope);
    case "object":
      return readObject(children, scope);
    case "function":
      return new Operation(`${meta.name}${meta.expandedFinalArgument ? "..." : ""}`, await readAll(children, scope));
    case "splat":
    case "unaryOp":
    case "binaryOp": {
      const operands = await readAll(children, scope);
      if (meta.operator === "negate" && typeof operands[0] === "number") return -operands[0];
      return new Operation(meta.operator ?? node.type, ...operands);
    }
    default:
      throw new Error(`unknown kind of expression: ${node.type}`);
  }
}

function readAll(nodes: Syntax[], scope: Scope, reader = read): Promise<Value[]> {
  return Promise.all(nodes.map((node) => reader(node, scope)));
}

/** The body of a directive is a template without quotes, so it cannot be respelled. */
function readBranch(node: Syntax, scope: Scope): Promise<Value> {
  return node.type.match(/^template(Wrap)?$/) ? readTemplate(node, scope) : read(node, scope);
}

async function readLoop({ meta, children }: Syntax, scope: Scope, readBody: typeof read): Promise<Value> {
  const collection = await readAll(children.slice(0, 1), scope);
  const body = await readAll(children.slice(1), [meta.valVar ?? "", meta.keyVar ?? "", ...scope], readBody);
  const name = `for${meta.keyExpression ? "-map" : ""}${meta.groupedValue ? "-grouped" : ""}`;
  return new Operation(name, ...collection, ...body);
}

/** Keys and values alternate. */
async function readObject(nodes: Syntax[], scope: Scope): Promise<Value> {
  const isBareKey = (node: Syntax, index: number): boolean => index % 2 === 0 && node.children.length === 0;
  const items = await Promise.all(
    nodes.map((node, index) => (isBareKey(node, index) ? node.source : read(node, scope))),
  );
  return Object.fromEntries(items.flatMap((item, index) => (index % 2 ? [[asKey(items[index - 1] ?? ""), item]] : [])));
}

function steps({ meta }: Syntax): string[] {
  return (meta.traversal ?? []).map(({ segment = "" }) => segment.replace(/^"(.*)"$/s, "$1"));
}

function step(target: Value, key: Value): Value {
  return new Operation("get", target, isScalar(key) ? String(key) : key);
}

async function readTemplate(node: Syntax, scope: Scope): Promise<Value> {
  const parts = (await readAll(node.children, scope)).filter((part) => part !== "");
  return parts.length === 1 ? (parts[0] ?? null) : concatenate(parts);
}

/** Flattens templates inside templates, and merges neighbouring literals. */
function concatenate(parts: Value[]): Value {
  const merged: Value[] = [];
  for (const part of parts.flatMap((part) => (isOperation(part, "concat") ? part.operands : [part]))) {
    const last = merged.at(-1);
    if (isOperation(part, "if")) {
      merged.push(new Operation("if", ...part.operands.map((arm, index) => (index ? concatenate([arm]) : arm))));
    } else if (!isScalar(part)) merged.push(part);
    else if (typeof last === "string") merged[merged.length - 1] = last + String(part);
    else if (part !== "") merged.push(String(part));
  }
  return merged.length > 1 ? new Operation("concat", ...merged) : (merged[0] ?? "");
}
