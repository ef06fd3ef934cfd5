// The package `yaml`, for reading.
import { parseYaml, unsupported } from "twinform";

export function parse(text: string, options?: unknown): unknown {
  if (options) unsupported("options of the package yaml");
  const [first = null, ...others] = parseYaml(text, "yaml");
  if (others.length > 0) throw new Error("Source contains multiple documents");
  return first;
}
