// What the package's functions take and give. The options and the results are generated from the core.

import type * as Core from "./api.js";

export type { Problem, Verdict } from "./api.js";

/** One text, whose form is detected, or the files of a folder. */
export type Source = string | Files;

/** The keys are paths from the top folder, with `/` between names. Every path in the options is one of these. */
export type Files = Record<string, string | Uint8Array>;

interface Schemas {
  /** Outputs of `terraform providers schema -json`. */
  schemas?: string[];
}

/** The options of a request. Only those named in `Needed` must be given. */
type Options<Request, Needed extends keyof Request = never> = Partial<Request> & Pick<Request, Needed>;

export interface ReadOptions extends Options<Core.ReadOptions>, Schemas {}
export interface StackOptions extends Options<Core.InputOptions>, ReadOptions {}
export interface ConvertOptions extends Options<Core.ConvertRequest, "to">, Schemas {}
export interface DiffOptions extends Options<Core.DiffRequest>, Schemas {}
export interface GraphOptions extends Options<Core.GraphRequest>, Schemas {}
export interface CheckOptions extends Options<Core.CheckRequest>, Schemas {}
export interface MigrateOptions extends Options<Core.MigrateRequest>, Schemas {}
export type VerifyOptions = Options<Core.VerifyRequest, "path" | "run">;

export interface LinkOptions {
  /** What the playground shows beside the text. By default, it shows TypeScript for HCL, and HCL for anything else. */
  view?: Core.Target | "graph";
}

interface OutputFiles {
  /** The files that `--out` writes. */
  files: Record<string, Uint8Array>;
}

export interface Conversion extends Core.ConvertResponse, OutputFiles {}
export type Comparison = Core.DiffResponse;
export type Graph = Core.GraphResponse;
export type Findings = Core.CheckResponse;
export interface Migration extends Core.MigrateResponse, OutputFiles {}
export type Verification = Core.VerifyResponse;
