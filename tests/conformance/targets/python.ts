// Python, with prebuilt bindings.
import { execFileSync } from "node:child_process";
import { copyFileSync, globSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { TOOLS } from "../harness/folders.ts";
import { Interpreter } from "../harness/interpreter.ts";
import { run } from "../harness/process.ts";
import { pythonTools } from "../harness/python.ts";
import type { Library, Target } from "./target.ts";

export function python(library: Library): Target {
  const tool = async (name: string): Promise<string> => join(await pythonTools(library), name);
  let interpreter: Promise<Interpreter> | undefined;
  return {
    name: `python-${library}`,
    language: "python",
    options: ["--library", library, "--bindings", "prebuilt"],
    codeFiles,
    install: async () => void (await pythonTools(library)),
    typeErrors: (projects) => typeErrors(projects, library),
    format: async (input) =>
      execFileSync(await tool("ruff"), ["format", "--isolated", "-"], { input, encoding: "utf8" }),
    synthesize: async (project) => {
      interpreter ??= tool("python").then((program) => new Interpreter(program));
      return (await interpreter).run(project);
    },
  };
}

function codeFiles(project: string): string[] {
  return globSync(["*.py", "stack/*.py"], { cwd: project })
    .filter((name) => !name.startsWith("test_"))
    .map((name) => join(project, name));
}

/** mypy is slow to start and takes each module name once, so the projects of one file are renamed and checked together. */
async function typeErrors(projects: string[], library: Library): Promise<Map<string, string[]>> {
  const singles = projects.filter((project) => codeFiles(project).length === 1);
  const together = mkdtempSync(join(tmpdir(), "twinform-mypy-"));
  singles.forEach((project, index) => copyFileSync(join(project, "main.py"), join(together, `main_${index}.py`)));
  const found = singles.length > 0 ? await lint(together, ["."], library) : [];
  rmSync(together, { recursive: true });

  const errors = new Map<string, string[]>();
  for (const project of projects) {
    const index = singles.indexOf(project);
    const isOwn = (line: string): boolean => line.startsWith(`main_${index}.py:`) || !line.startsWith("main_");
    errors.set(project, index < 0 ? await lint(project, ["main.py", "test_main.py"], library) : found.filter(isOwn));
  }
  return errors;
}

async function lint(folder: string, paths: string[], library: Library): Promise<string[]> {
  const tools = await pythonTools(library);
  const cache = `--cache-dir=${join(TOOLS, "python", `mypy-${library}`)}`;
  const ruff = [
    "check",
    "--isolated",
    "--no-cache",
    "--quiet",
    "--output-format=concise",
    "--extend-select=I",
    "--exclude=files,cdktf.out",
    ".",
  ];
  const outcomes = await Promise.allSettled([
    run(join(tools, "mypy"), ["--strict", "--no-error-summary", cache, ...paths], folder),
    run(join(tools, "ruff"), ruff, folder),
  ]);
  // The first two lines of a failure name the folder and the command.
  return outcomes.flatMap((outcome) =>
    outcome.status === "rejected" ? String(outcome.reason).trim().split("\n").slice(2) : [],
  );
}
