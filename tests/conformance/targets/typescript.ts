// TypeScript, with generated bindings.
import { globSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { basename, join } from "node:path";
import { build } from "esbuild";
import { format } from "prettier";
import ts from "typescript";
import { bundledBindings, generateBindings } from "../harness/bindings.ts";
import type { Fixture } from "../harness/fixtures.ts";
import { ROOT } from "../harness/folders.ts";
import { run } from "../harness/process.ts";
import type { Library, Target } from "./target.ts";

export function typescript(library: Library): Target {
  return {
    name: `typescript-${library}`,
    language: "typescript",
    options: ["--library", library, "--bindings", "generated"],
    codeFiles,
    install: (project, fixture) => install(project, fixture, library),
    typeErrors,
    format: (code) => format(code, { parser: "typescript" }),
    synthesize: (project) => synthesize(project, library),
  };
}

/** How often Terraform's own `${ }` is left in a string. */
export function countRawExpressions(code: string): number {
  return rawExpressions(ts.createSourceFile("main.ts", code, ts.ScriptTarget.ES2022));
}

const COMPILER_OPTIONS: ts.CompilerOptions = {
  strict: true,
  noUnusedLocals: true,
  skipLibCheck: true,
  target: ts.ScriptTarget.ES2022,
  module: ts.ModuleKind.CommonJS,
  lib: ["lib.es2022.d.ts"],
  types: ["node"],
};

function codeFiles(project: string): string[] {
  return globSync(["*.ts", "stack/*.ts"], { cwd: project })
    .filter((name) => /(?<!\.test)\.ts$/.test(name))
    .map((name) => join(project, name));
}

function settings(project: string): { terraformProviders: string[]; context: object } {
  return JSON.parse(readFileSync(join(project, "cdktf.json"), "utf8")) as ReturnType<typeof settings>;
}

/** Stands in for `npm install` and `cdktn get`: only the providers that cdktf.json lists get bindings. */
async function install(project: string, { schema }: Fixture, library: Library): Promise<void> {
  symlinkSync(join(ROOT, "node_modules"), join(project, "node_modules"));
  mkdirSync(join(project, ".gen/providers"), { recursive: true });
  for (const provider of settings(project).terraformProviders) {
    const [source = "", version = ""] = provider.split("@");
    const folder = join(project, ".gen/providers", basename(source));
    if (schema) await generateBindings(readFileSync(schema, "utf8"), source, version, folder, library);
    else symlinkSync(await bundledBindings(source, library), folder);
  }
}

async function typeErrors(projects: string[]): Promise<Map<string, string[]>> {
  const host = ts.createCompilerHost(COMPILER_OPTIONS);
  const program = ts.createProgram(projects.flatMap(codeFiles), COMPILER_OPTIONS, host);
  const errorsIn = (path: string): string[] => {
    const file = program.getSourceFile(path);
    const errors = ts.getPreEmitDiagnostics(program, file).map((error) => ts.formatDiagnostic(error, host));
    return [...errors, ...(file?.text.match(/\bas any\b|\bas unknown as\b|@ts-[\w-]+/g) ?? [])];
  };
  return new Map(projects.map((project) => [project, codeFiles(project).flatMap(errorsIn)]));
}

function rawExpressions(node: ts.Node): number {
  const isText = ts.isStringLiteral(node) || ts.isTemplateLiteralToken(node);
  let count = isText ? (node.text.match(/(?<!\$)\$\{/g)?.length ?? 0) : 0;
  node.forEachChild((child) => {
    count += rawExpressions(child);
  });
  return count;
}

async function synthesize(project: string, library: Library): Promise<string> {
  await build({
    entryPoints: [join(project, "main.ts")],
    outfile: join(project, "main.cjs"),
    bundle: true,
    inject: library === "cdktn" ? [join(import.meta.dirname, "count-arguments.ts")] : [],
    packages: "external",
    platform: "node",
    tsconfigRaw: {},
    logLevel: "silent",
  });
  const environment = { CDKTF_CONTEXT_JSON: JSON.stringify(settings(project).context) };
  return run(process.execPath, ["main.cjs"], project, environment);
}
