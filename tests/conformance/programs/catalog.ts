// The construct programs in tests/programs/. Its README says what a program's folder may hold.
import { existsSync, globSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../harness/folders.ts";
import type { Library } from "../targets/target.ts";

const EXTENSIONS = { typescript: "ts", python: "py" };

export interface Program {
  /** `python/aspects` */
  name: string;
  language: keyof typeof EXTENSIONS;
  library: Library;
  folder: string;
  /** The text of all its files of code. */
  code: string;
  environment: Record<string, string>;
  settings: { context?: object; terraformModules?: { name: string; source: string }[] };
}

export const PROGRAMS: Program[] = (["typescript", "python"] as const).flatMap((language) =>
  readdirSync(join(ROOT, "tests/programs", language)).map((entry) => {
    const name = `${language}/${entry}`;
    const folder = join(ROOT, "tests/programs", name);
    const read = (file: string): string => readFileSync(join(folder, file), "utf8");
    const optional = <T>(file: string): T => JSON.parse(existsSync(join(folder, file)) ? read(file) : "{}") as T;
    const code = globSync(`**/*.${EXTENSIONS[language]}`, { cwd: folder }).map(read).join("\n");
    const library = /^(from|import) cdktf\b|from "cdktf"/m.test(code) ? "cdktf" : "cdktn";
    return {
      name,
      language,
      library,
      folder,
      code,
      environment: optional("environment.json"),
      settings: optional("cdktf.json"),
    };
  }),
);

/** The variables that the library's `synth` command would run the program with. */
export function synthEnvironment({ environment, settings }: Program): Record<string, string> {
  const cdktfRelativeModules = settings.terraformModules?.filter(({ source }) => source.startsWith(".")) ?? [];
  return { ...environment, CDKTF_CONTEXT_JSON: JSON.stringify({ ...settings.context, cdktfRelativeModules }) };
}
