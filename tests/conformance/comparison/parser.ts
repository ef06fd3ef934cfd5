// HashiCorp's HCL parser, so that the comparison shares no code with the converter.
import { getExpressionAst, parse } from "@cdktn/hcl2json";
import type { Value } from "./value.ts";

/** The package's own types leave out the nodes that it has no name for. */
export interface Syntax {
  type: string;
  children: Syntax[];
  range: { start: { byte: number }; end: { byte: number } };
  /** The node's own text. */
  source: string;
  meta: {
    value: string;
    type?: string;
    traversal?: { segment?: string }[];
    keyVar?: string;
    valVar?: string;
    keyExpression?: string;
    groupedValue?: boolean;
    name?: string;
    expandedFinalArgument?: boolean;
    operator?: string;
  };
}

/** Marks where a template stops, and the line break of the heredoc around it begins. */
const END = "\uE000";

/** A file as JSON, with every expression in a template. */
export async function parseFile(name: string, text: string): Promise<Value> {
  return name.endsWith(".json") ? (JSON.parse(text) as Value) : await parse(name, text);
}

/** An expression as JSON would spell it: with escapes, indentation and strip markers applied. */
export async function respell(source: string): Promise<Value> {
  return (await parse("expression.tf", `value = ${source}\n`)).value as Value;
}

/** Parses a string of a JSON file, which is a template without backslash escapes. */
export async function parseTemplate(text: string): Promise<Syntax> {
  const heredoc = (body: string): string => `<<WHOLE_TEMPLATE\n${body}\nWHOLE_TEMPLATE\n`;
  const hasStripMarkers = /[$%]\{~|~\}/.test(text);
  const body = hasStripMarkers ? String(await respell(heredoc(text + END))).slice(0, -1) : text + END;
  const source = heredoc(body);
  const root = (await getExpressionAst("expression.tf", source)) as unknown as Syntax;
  attachSource(root, Buffer.from(source));
  const last = root.children.at(-1)?.meta;
  if (last) last.value = last.value.slice(0, last.value.lastIndexOf(END));
  return root;
}

function attachSource(node: Syntax, source: Buffer): void {
  node.source = source.toString("utf8", node.range.start.byte, node.range.end.byte);
  for (const child of node.children) attachSource(child, source);
}
