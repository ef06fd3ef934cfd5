// Generated from core/src/api/ by the test in core/src/api/typescript.rs. Do not edit.

export type Target = "typescript" | "python" | "json" | "hcl";

export type Form = "hcl" | "json" | "typescript" | "python";

export type Library = "cdktn" | "cdktf";

export type Bindings = "prebuilt" | "generated";

export type Shape = "stack" | "construct";

export type GraphFormat = "json" | "dot" | "mermaid" | "svg";

export type Flow = "right" | "down";

export type Tool = "tofu" | "terraform";

export type Verdict = "keep" | "share" | "duplicate" | "copy" | "new" | "retire" | "unknown";

export type Severity = "error" | "warning" | "note" | "hint";

export type RoundTripStatus = "verified" | "differs" | "unchecked";

export type Problem = {
/**
 * After an error, only `graph` still gives output.
 */
severity: Severity,
/**
 * The stable name of this kind of problem. `docs/messages.md` explains each. The wording may change.
 */
code: string, message: string, remedy: string, file: string | null, line: number | null, column: number | null, };

export type ReadOptions = {
/**
 * The environment variables for a program. `null` says that a variable is not set.
 */
env: { [key in string]: string | null },
/**
 * The paths of files with `NAME=VALUE` lines. `env` overrides them.
 */
envFiles: Array<string>,
/**
 * Every environment variable that is not given is not set.
 */
unsetOthers: boolean, };

export type InputOptions = {
/**
 * The file or folder to read. By default, it is the top folder.
 */
path: string,
/**
 * Take only the stack of this name.
 */
stack: string | null,
/**
 * The form of a file, if its name does not show it.
 */
from: Form | null, };

export type ConvertRequest = { to: Target,
/**
 * The construct library to write code for. By default, it is `cdktn`.
 */
library: Library,
/**
 * Where the provider classes come from. By default, they are prebuilt where a package fits the configuration.
 */
bindings: Bindings | null,
/**
 * What the module becomes in code. By default, it is a stack.
 */
as: Shape,
/**
 * For a construct: the name of the module block that the class replaces. By default, it is the folder's name.
 */
name: string | null,
/**
 * For HCL: replace hashed names with readable ones, and write the `moved` blocks.
 */
rename: boolean,
/**
 * Make the files of a whole project, as `--out` writes them.
 */
project: boolean,
/**
 * Globs for more files to copy. A glob that starts with `!` leaves its files out.
 */
include: Array<string>,
/**
 * The file or folder to read. By default, it is the top folder.
 */
path: string,
/**
 * Take only the stack of this name.
 */
stack: string | null,
/**
 * The form of a file, if its name does not show it.
 */
from: Form | null,
/**
 * The environment variables for a program. `null` says that a variable is not set.
 */
env: { [key in string]: string | null },
/**
 * The paths of files with `NAME=VALUE` lines. `env` overrides them.
 */
envFiles: Array<string>,
/**
 * Every environment variable that is not given is not set.
 */
unsetOthers: boolean, };

export type ConvertResponse = {
/**
 * The main file of the first stack, or `null` after an error.
 */
text: string | null, stacks: Array<ConvertedStack>, problems: Array<Problem>,
/**
 * Whether the output says the same as the source when it is read back.
 */
roundTrip: RoundTripStatus,
/**
 * Where the output differs from the source.
 */
differences: Array<string>, };

export type ConvertedStack = { name: string,
/**
 * The folder of its files in the project. It is empty if there is only one stack.
 */
folder: string,
/**
 * Its main file.
 */
text: string, };

export type DiffRequest = {
/**
 * The file or folder to read in the first source. A folder may hold one folder for each stack.
 */
firstPath: string,
/**
 * The file or folder to read in the second source.
 */
secondPath: string,
/**
 * Compare only this stack, where a side has several.
 */
stack: string | null,
/**
 * The environment variables for a program. `null` says that a variable is not set.
 */
env: { [key in string]: string | null },
/**
 * The paths of files with `NAME=VALUE` lines. `env` overrides them.
 */
envFiles: Array<string>,
/**
 * Every environment variable that is not given is not set.
 */
unsetOthers: boolean, };

export type DiffResponse = {
/**
 * It is true only if both sides could be read, and `differences` is empty.
 */
same: boolean, differences: Array<DiffRow>,
/**
 * What the construct library adds by itself: a local backend, and exact provider versions. It does not count.
 */
addedByLibrary: Array<DiffRow>,
/**
 * The files that only one side has. They do not count.
 */
oneSidedFiles: Array<DiffRow>,
/**
 * After an error, nothing is compared.
 */
problems: Array<Problem>, };

export type DiffRow = {
/**
 * An address and the path to a value in it, such as `aws_instance.web.tags.Name`.
 */
subject: string,
/**
 * It is `null` if this side has nothing there.
 */
first: DiffValue | null, second: DiffValue | null, };

export type DiffValue = {
/**
 * One short line of HCL, with its secrets hidden.
 */
text: string, file: string | null, line: number | null, column: number | null, };

export type GraphRequest = {
/**
 * By default, it is JSON.
 */
format: GraphFormat,
/**
 * The path of a state, or of `show -json` of a plan. The instances and their actions then come from that file.
 */
plan: string | null,
/**
 * Expand `count` and `for_each` into instances.
 */
instances: boolean,
/**
 * Also draw variables, local values, outputs, providers and checks.
 */
values: boolean,
/**
 * Also draw the edges that a longer path implies.
 */
allEdges: boolean,
/**
 * Also show the keys of instances that a variable file gave, or that may be secrets.
 */
showKeys: boolean,
/**
 * The addresses of modules to draw as one node, or `"all"` or `"none"`. By default, a large SVG folds its modules.
 */
fold: Array<string>,
/**
 * Draw only the node with this address, what it needs, and what needs it.
 */
focus: string | null,
/**
 * The direction of the picture. By default, it is the one that fits a screen better.
 */
flow: Flow | null,
/**
 * How many operations run at once, for the order in JSON. By default, it is 10.
 */
parallelism: number | null,
/**
 * The file or folder to read. By default, it is the top folder.
 */
path: string,
/**
 * Take only the stack of this name.
 */
stack: string | null,
/**
 * The form of a file, if its name does not show it.
 */
from: Form | null,
/**
 * The environment variables for a program. `null` says that a variable is not set.
 */
env: { [key in string]: string | null },
/**
 * The paths of files with `NAME=VALUE` lines. `env` overrides them.
 */
envFiles: Array<string>,
/**
 * Every environment variable that is not given is not set.
 */
unsetOthers: boolean,
/**
 * The paths of `.tfvars` files. They override `terraform.tfvars` and `*.auto.tfvars`.
 */
varFiles: Array<string>,
/**
 * The values of variables, written as after `-var NAME=`. They override all files.
 */
vars: { [key in string]: string },
/**
 * The value of `terraform.workspace`.
 */
workspace: string | null, };

export type GraphResponse = {
/**
 * An input with errors still gives its graph. It is `null` only if the errors have left nothing to draw.
 */
text: string | null, problems: Array<Problem>, };

export type CheckRequest = {
/**
 * Leave out all hints.
 */
noHints: boolean,
/**
 * Leave out the hints with these codes.
 */
skip: Array<string>,
/**
 * The file or folder to read. By default, it is the top folder.
 */
path: string,
/**
 * Take only the stack of this name.
 */
stack: string | null,
/**
 * The form of a file, if its name does not show it.
 */
from: Form | null,
/**
 * The environment variables for a program. `null` says that a variable is not set.
 */
env: { [key in string]: string | null },
/**
 * The paths of files with `NAME=VALUE` lines. `env` overrides them.
 */
envFiles: Array<string>,
/**
 * Every environment variable that is not given is not set.
 */
unsetOthers: boolean,
/**
 * The paths of `.tfvars` files. They override `terraform.tfvars` and `*.auto.tfvars`.
 */
varFiles: Array<string>,
/**
 * The values of variables, written as after `-var NAME=`. They override all files.
 */
vars: { [key in string]: string },
/**
 * The value of `terraform.workspace`.
 */
workspace: string | null, };

export type CheckResponse = { problems: Array<Finding>, stacks: Array<CheckedStack>, };

export type Finding = {
/**
 * The group of checks that has found it, or the code of a hint.
 */
rule: string,
/**
 * It is `null` for a problem that was found while the input was read.
 */
stack: string | null,
/**
 * After an error, only `graph` still gives output.
 */
severity: Severity,
/**
 * The stable name of this kind of problem. `docs/messages.md` explains each. The wording may change.
 */
code: string, message: string, remedy: string, file: string | null, line: number | null, column: number | null, };

export type CheckedStack = { name: string,
/**
 * The lowest version of Terraform that can run the stack, or `null` if none can.
 */
terraform: string | null,
/**
 * The same for OpenTofu.
 */
opentofu: string | null, };

export type MigrateRequest = {
/**
 * The path of what runs today: a configuration, a state or a CloudFormation template.
 */
blue: string | null,
/**
 * The path of blue's state. For a template, it is the output of `aws cloudformation describe-stack-resources`.
 */
blueState: string | null,
/**
 * In place of `blue`: the DNS name, or the addresses, that serve today.
 */
blueServes: Array<string> | null,
/**
 * Take only this stack of blue.
 */
blueStack: string | null,
/**
 * The path of the configuration that replaces blue. With `copy`, leave it out or give blue's path.
 */
green: string | null,
/**
 * Take only this stack of green.
 */
greenStack: string | null,
/**
 * Build green's compute anew, even where it is the same as blue's.
 */
copy: boolean,
/**
 * Globs for more files to copy, from the folder of each configuration.
 */
include: Array<string>,
/**
 * The paths of `.tfvars` files for both configurations.
 */
varFiles: Array<string>,
/**
 * The paths of `.tfvars` files for blue, in place of `varFiles`.
 */
blueVarFiles: Array<string> | null,
/**
 * Terraform's workspace, for both configurations.
 */
workspace: string | null,
/**
 * Your own verdicts, by the address of an instance, a block or a module. They override those in `verdictFile`.
 */
verdicts: Record<string, Verdict>,
/**
 * The path of a verdict file, as `--verdicts` takes it.
 */
verdictFile: string | null,
/**
 * The percentages of the traffic that green gets, step by step. By default, they are 10, 50 and 100.
 */
steps: Array<number>,
/**
 * The number of days for which blue and green both run. By default, it is 7.
 */
days: number | null,
/**
 * The suffix for green's names that must be unique. By default, it is `green`.
 */
suffix: string | null,
/**
 * The program that the runbook calls. By default, it is `tofu`.
 */
tool: Tool,
/**
 * The path of Infracost's JSON for green.
 */
infracost: string | null,
/**
 * The path of Infracost's JSON for blue.
 */
blueInfracost: string | null,
/**
 * The path of a table of prices, in the form of the `prices.csv` that a migration writes. Infracost overrides it.
 */
prices: string | null,
/**
 * The environment variables for a program. `null` says that a variable is not set.
 */
env: { [key in string]: string | null },
/**
 * The paths of files with `NAME=VALUE` lines. `env` overrides them.
 */
envFiles: Array<string>,
/**
 * Every environment variable that is not given is not set.
 */
unsetOthers: boolean, };

export type MigrateResponse = {
/**
 * What `plan.json` holds, or `null` after an error.
 */
plan: Record<string, unknown> | null,
/**
 * The runbook in Markdown, or `null` after an error.
 */
runbook: string | null, problems: Array<Problem>, };

export type VerifyRequest = {
/**
 * The path of the output of `terraform show -json tfplan`, or of `aws cloudformation describe-change-set`.
 */
path: string,
/**
 * The run, as the runbook names it, such as `02-build-green/green`.
 */
run: string,
/**
 * The path of the `plan.json` that the migration wrote. By default, it is `plan.json`.
 */
migration: string,
/**
 * An earlier apply of this run stopped half-way, so some expected actions may be done.
 */
resume: boolean, };

export type VerifyResponse = {
/**
 * It is true only if the plan could be read, and has no surprises. Otherwise, do not apply the plan.
 */
asExpected: boolean,
/**
 * What the plan does and should not do, the gravest first. Then what it should do and does not.
 */
surprises: Array<string>,
/**
 * The result in one sentence, or `null` after an error.
 */
summary: string | null, problems: Array<Problem>, };
