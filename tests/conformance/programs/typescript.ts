// Runs a TypeScript program as ts-node would, without its slow type check.
import { existsSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { build, type Plugin } from "esbuild";
import { ROOT } from "../harness/folders.ts";
import { run } from "../harness/process.ts";
import { writeBindings } from "./bindings.ts";
import { synthEnvironment, type Program } from "./catalog.ts";

export async function synthesizeTypeScript(program: Program, project: string): Promise<void> {
  symlinkSync(join(ROOT, "node_modules"), join(project, "node_modules"));
  await writeBindings([program], program.library, join(project, ".gen"));
  // The target of the library's project template. It decides how class fields are set.
  const tsconfig = join(project, "tsconfig.json");
  if (!existsSync(tsconfig)) writeFileSync(tsconfig, JSON.stringify({ compilerOptions: { target: "ES2018" } }));
  await build({
    entryPoints: [join(project, "main.ts")],
    outfile: join(project, "main.cjs"),
    bundle: true,
    external: [program.library, "constructs"],
    platform: "node",
    keepNames: true,
    plugins: [generatedForPrebuilt(project), OWN_DIRNAME],
    logLevel: "silent",
  });
  await run(process.execPath, ["main.cjs"], project, synthEnvironment(program));
}

/** A prebuilt package is the same generator's output, published. */
function generatedForPrebuilt(project: string): Plugin {
  const filter = /^@cdkt[fn]\/provider-(\w+)(?:\/lib)?/;
  return {
    name: "generated-for-prebuilt",
    setup: ({ onResolve }) =>
      onResolve({ filter }, ({ path }) => ({
        path: join(project, path.replace(filter, ".gen/providers/$1"), "index.ts"),
      })),
  };
}

/** In a bundle, every file would see the folder of the bundle. */
const OWN_DIRNAME: Plugin = {
  name: "own-dirname",
  setup: ({ onLoad }) =>
    onLoad({ filter: /\.ts$/ }, ({ path }) => ({
      contents: readFileSync(path, "utf8").replaceAll(/\b__dirname\b/g, JSON.stringify(dirname(path))),
      loader: "ts",
    })),
};
