// Runs Python programs. jsii takes seconds to start, so one interpreter for each library runs them all.
import { spawn } from "node:child_process";
import { cpSync, globSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { createInterface } from "node:readline";
import type { CodeMaker } from "@cdktn/provider-generator";
import { ROOT, WORK } from "../harness/folders.ts";
import { pythonTools } from "../harness/python.ts";
import type { Library } from "../targets/target.ts";
import { cached, cachePath, writeBindings } from "./bindings.ts";
import { PROGRAMS, synthEnvironment, type Program } from "./catalog.ts";

interface Interpreter {
  /** Gives the traceback, if the program fails. */
  run(project: string, environment: Record<string, string>): Promise<string>;
  stop(): void;
}

const interpreters = new Map<Library, Promise<Interpreter>>();

export async function synthesizePython(program: Program, project: string): Promise<void> {
  const interpreter = interpreters.get(program.library) ?? start(program.library);
  interpreters.set(program.library, interpreter);
  const traceback = await (await interpreter).run(project, synthEnvironment(program));
  if (traceback) throw new Error(traceback);
}

export async function stopPython(): Promise<void> {
  for (const started of await Promise.allSettled(interpreters.values())) {
    if (started.status === "fulfilled") started.value.stop();
  }
  interpreters.clear();
}

async function start(library: Library): Promise<Interpreter> {
  const env = { ...process.env, PYTHONPATH: await importsPackage(library) };
  const python = join(await pythonTools(library), "python");
  const child = spawn(python, [join(import.meta.dirname, "run_programs.py")], {
    env,
    stdio: ["pipe", "pipe", "inherit"],
  });
  // Answers come in the order of the requests, and the iterator hands them out in the order of the calls.
  const answers = createInterface(child.stdout)[Symbol.asyncIterator]();
  child.stdin.on("error", () => child.kill());
  return {
    async run(project, environment) {
      child.stdin.write(`${JSON.stringify({ project, environment })}\n`);
      const answer = await answers.next();
      return answer.done ? "Python has stopped" : (JSON.parse(answer.value) as string);
    },
    stop: () => child.stdin.end(),
  };
}

/** The folder that holds `imports`. jsii compiles the bindings of all the programs in one go, since it is slow. */
async function importsPackage(library: Library): Promise<string> {
  const sources = join(WORK, "programs/imports", library);
  rmSync(sources, { recursive: true, force: true });
  const programs = PROGRAMS.filter((program) => program.language === "python" && program.library === library);
  await writeBindings(programs, library, sources);
  cpSync(join(import.meta.dirname, "kernel.ts"), join(sources, "kernel.ts"));

  // jsii-pacmak takes `provider_functions` for a part of `provider`, and writes an import that fails.
  for (const index of globSync(join(sources, "providers/*/index.ts"))) {
    writeFileSync(index, readFileSync(index, "utf8").replace("as providerFunctions", "as functions"));
  }

  const packages = globSync(["providers/*", "modules/*"], { cwd: sources }).map((path) => path.replace(/\.ts$/, ""));
  const exports = packages.sort().map((path) => {
    const name = basename(path).replaceAll("-", "_");
    return `export * as ${name} from "./${path}";\n`;
  });
  writeFileSync(join(sources, "index.ts"), `${exports.join("")}export * from "./kernel";\n`);

  const texts = globSync("**/*.ts", { cwd: sources })
    .sort()
    .map((file) => readFileSync(join(sources, file), "utf8"));
  return cached(cachePath(library, "python", texts), async (outdir) => {
    const { generateJsiiLanguage } = await import("@cdktn/provider-generator");
    const code = { save: async (staging: string) => cpSync(sources, staging, { recursive: true }) };
    const deps = ["constructs", library].map((name) => join(ROOT, "node_modules", name));
    const options = { entrypoint: "index.ts", deps, moduleKey: "imports", python: { outdir, moduleName: "imports" } };
    await generateJsiiLanguage(code as unknown as CodeMaker, options, outdir);
  });
}
