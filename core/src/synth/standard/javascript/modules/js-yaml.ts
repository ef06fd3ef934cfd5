// The package `js-yaml`, for reading.
import { parseYaml, unsupported } from "twinform";

export function loadAll(text: string, visit?: (document: unknown) => void): unknown[] | undefined {
  const documents: unknown[] = parseYaml(String(text), "js-yaml");
  return visit ? void documents.forEach((document) => visit(document)) : documents;
}

export function load(text: string, options?: { schema?: unknown }): unknown {
  if (options?.schema) unsupported("a schema of js-yaml");
  const [first, ...others] = parseYaml(String(text), "js-yaml");
  if (others.length > 0) throw new Error("expected a single document in the stream, but found more");
  return first;
}
