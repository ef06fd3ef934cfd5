// The configurations in tests/fixtures/. Its README says what the groups and the special names mean.
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./folders.ts";

const GROUPS = ["applied", "validated", "realistic", "synthesized"] as const;

export interface Fixture {
  /** `applied/strings` */
  name: string;
  group: (typeof GROUPS)[number];
  /** The fixture's file or folder. */
  path: string;
  /** The file or folder to convert. */
  module: string;
  /** The configuration that the result must be equivalent to. */
  equivalent: string;
  schema: string | undefined;
}

export const FIXTURES: Fixture[] = GROUPS.flatMap((group) => {
  const folder = join(ROOT, "tests/fixtures", group);
  return readdirSync(folder).map((entry) => {
    const path = join(folder, entry);
    const inside = (name: string): string | undefined => [join(path, name)].find(existsSync);
    const module = inside("root") ?? path;
    const name = `${group}/${entry.replace(/\..*/, "")}`;
    return { name, group, path, module, equivalent: inside("equivalent") ?? module, schema: inside("schema.json") };
  });
});
