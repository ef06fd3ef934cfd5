// One Python environment for each library, with its prebuilt bindings, mypy and Ruff.
import { existsSync, globSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { LIBRARY_VERSIONS, type Library } from "../targets/target.ts";
import { ROOT, TOOLS } from "./folders.ts";
import { run } from "./process.ts";

const CHECKERS = ["mypy==2.5.0", "ruff==0.17.8", "pytest>=8"];

const prepared = new Map<Library, Promise<string>>();

/** The folder of the environment's programs. It is made once for each list of packages. */
export function pythonTools(library: Library): Promise<string> {
  const tools = prepared.get(library) ?? environmentWith(library, requirements(library));
  prepared.set(library, tools);
  return tools;
}

/** The folder of the programs of an environment with these packages. */
export async function environmentWith(name: string, packages: string[]): Promise<string> {
  const folder = join(TOOLS, "python", name);
  const record = join(folder, "packages.txt");
  if (!existsSync(record) || readFileSync(record, "utf8") !== packages.join("\n")) {
    rmSync(folder, { recursive: true, force: true });
    await run("python3", ["-m", "venv", folder], ROOT);
    await run(join(folder, "bin/pip"), ["install", "--quiet", "--no-compile", ...packages], ROOT);
    // A package imports all its thousands of modules, which takes a minute for each run. A stack needs only its own.
    for (const file of globSync(join(folder, "lib/*/site-packages/*_provider_*/__init__.py"))) {
      writeFileSync(
        file,
        readFileSync(file, "utf8").replaceAll(/^ *from \. import (.*)$/gm, (line) => line.replace(/\S.*/, "pass")),
      );
    }
    writeFileSync(record, packages.join("\n"));
  }
  return join(folder, "bin");
}

function requirements(library: Library): string[] {
  const table = readFileSync(join(ROOT, "assets/cdk/prebuilt.json"), "utf8");
  const prefix = library === "cdktf" ? "cdktf-cdktf" : library;
  const bindings = (JSON.parse(table) as { library: string; source: string; package_version: string }[])
    .filter((row) => row.library.toLowerCase() === library)
    .map((row) => `${prefix}-provider-${basename(row.source)}==${row.package_version}`);
  return [`${library}==${LIBRARY_VERSIONS[library]}`, ...bindings, ...CHECKERS];
}
