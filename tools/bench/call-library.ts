// Prints the problems that the built site's WebAssembly finds in a folder: `convert FOLDER` or `check FOLDER`.
import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { pathToFileURL } from "node:url";

import type * as Library from "../../assets/library/index.ts";

const [command, folder = ""] = process.argv.slice(2);
const library = (await import(pathToFileURL("dist/library.js").href)) as typeof Library;
const entries = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
const paths = entries.map((entry) => join(entry.parentPath, entry.name));
const files = Object.fromEntries(paths.map((path) => [relative(folder, path), readFileSync(path)]));
const { problems } = await (command === "check" ? library.check(files) : library.convert(files, { to: "json" }));
console.log(problems.map((problem) => problem.message).join("\n"));
