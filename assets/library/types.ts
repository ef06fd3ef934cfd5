// What the package's functions take and give. The options are those of the command line.

/** One text, whose form is recognised, or the files of a folder. */
export type Source = string | Files;

/** By their paths from the top folder, with `/` between names. */
export type Files = Record<string, string | Uint8Array>;

export interface ReadOptions {
  /** Environment variables for a program. `null` says that one is not set. */
  env?: Record<string, string | null>;
  /** Paths of files of `NAME=VALUE` lines, among the files. `env` overrides them. */
  envFiles?: string[];
  /** Every environment variable that is not given is not set. */
  unsetOthers?: boolean;
  /** Outputs of `terraform providers schema -json`. */
  schemas?: string[];
}

export interface StackOptions extends ReadOptions {
  /** The file or folder to read, among the files. By default, the top folder. */
  path?: string;
  /** One stack of several. */
  stack?: string;
}

export interface Problem {
  /** The stable name of the problem, such as `undeclared-variable`. `docs/messages.md` explains each one. */
  code: string;
  /** After an error there is no output. */
  severity: "error" | "warning" | "note" | "hint";
  message: string;
  remedy: string;
  file: string | null;
  line: number | null;
  column: number | null;
}

export interface ConvertOptions extends StackOptions {
  to: "typescript" | "python" | "hcl" | "json";
  library?: "cdktn" | "cdktf";
  bindings?: "prebuilt" | "generated";
  as?: "stack" | "construct";
  /** Of the construct's class. */
  name?: string;
  /** Readable names with `moved` blocks, when converting to HCL. */
  rename?: boolean;
  /** Fills `files` with the whole project, as `--out` writes it. */
  project?: boolean;
  /** Globs for more files to copy, as `--include` takes them. */
  include?: string[];
}

export interface Conversion {
  /** The main file, or `null` after an error. */
  text: string | null;
  stacks: { name: string; folder: string; text: string }[];
  files: Record<string, Uint8Array>;
  problems: Problem[];
  /** Whether the output, read back, says the same as the source. */
  roundTrip: "verified" | "differs" | "unchecked";
  differences: string[];
}

export interface CheckOptions extends StackOptions {
  /** Paths of `.tfvars` files, among the files. */
  varFiles?: string[];
  /** Values of variables, as after `--var NAME=`. */
  vars?: Record<string, string>;
  workspace?: string;
}

export interface Findings {
  problems: (Problem & { rule: string; stack: string | null })[];
  /** The lowest version of each tool that can run the stack, or `null` if none can. */
  stacks: { name: string; terraform: string | null; opentofu: string | null }[];
}

export interface GraphOptions extends CheckOptions {
  /** By default, JSON. */
  format?: "json" | "dot" | "mermaid" | "svg";
  /** The path of a plan's or a state's JSON, to lay over the configuration. */
  plan?: string;
  instances?: boolean;
  /** Shows variables, local values and outputs. */
  values?: boolean;
  allEdges?: boolean;
  /** Also shows the keys of instances that a variable file gave, or that may be secrets. */
  showKeys?: boolean;
  /** Addresses of modules to draw as one node, or `"all"` or `"none"`. By default, those of a large SVG. */
  fold?: string[];
  focus?: string;
  flow?: "right" | "down";
}

export interface Graph {
  /** `null` if errors left nothing to draw. */
  text: string | null;
  problems: Problem[];
}

export interface MigrateOptions extends ReadOptions {
  /** The path of what runs today: a configuration, a state or a CloudFormation template. */
  blue?: string;
  blueState?: string;
  /** Host names, in place of `blue`. */
  blueServes?: string[];
  blueStack?: string;
  /** The path of what is to run. */
  green: string;
  greenStack?: string;
  /** Build green's compute anew even where it is the same as blue's. Give one path as `blue` and `green`. */
  copy?: boolean;
  /** Globs for more files to copy, as `--include` takes them. */
  include?: string[];
  varFiles?: string[];
  /** For blue, in place of `varFiles`. */
  blueVarFiles?: string[];
  workspace?: string;
  /** By the address of an instance, a block or a module. */
  verdicts?: Record<string, Verdict>;
  /** Percentages of traffic. */
  steps?: number[];
  days?: number;
  suffix?: string;
  tool?: "tofu" | "terraform";
  infracost?: string;
  blueInfracost?: string;
  prices?: string;
}

export type Verdict = "keep" | "share" | "duplicate" | "copy" | "new" | "retire" | "unknown";

export interface Migration {
  /** What `plan.json` holds, or `null` after an error. */
  plan: Record<string, unknown> | null;
  /** Markdown. */
  runbook: string | null;
  files: Record<string, Uint8Array>;
  problems: Problem[];
}

export interface LinkOptions {
  /** What the playground shows beside the text. By default, TypeScript for HCL, and HCL for anything else. */
  view?: "typescript" | "python" | "hcl" | "json" | "graph";
}
