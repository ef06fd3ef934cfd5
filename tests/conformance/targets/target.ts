import type { Fixture } from "../harness/fixtures.ts";

export const LIBRARY_VERSIONS = { cdktn: "0.24.0", cdktf: "0.21.0" };
export type Library = keyof typeof LIBRARY_VERSIONS;

/** A language with a library, and the real tools that check its code. */
export interface Target {
  name: string;
  /** The value of `--to`. */
  language: string;
  /** Further arguments of `twinform convert`. The conversion to JSON gets them too. */
  options: string[];
  /** The paths of a project's code, without its unit tests and bindings. */
  codeFiles(project: string): string[];
  /** Gives a project its library and its bindings. */
  install(project: string, fixture: Fixture): Promise<void>;
  /** Checks all the projects in one go, and gives the errors by project. */
  typeErrors(projects: string[]): Promise<Map<string, string[]>>;
  /** The code as the language's usual formatter would have it. */
  format(code: string): Promise<string>;
  /** Runs a project, and gives what it printed. */
  synthesize(project: string): Promise<string>;
}

/** What the run of a TypeScript project for cdktn prints. */
export interface Synthesis {
  /** The arguments and blocks that the resources and data sources set, without meta-arguments. */
  arguments: number;
  /** The number of those arguments that no override touches. */
  typedArguments: number;
}
