//! Every limit on input, each well above real use. `docs/limits.md` lists them for users.

/// Bytes of configuration in one module.
pub const MODULE_BYTES: usize = 32 << 20;

/// Line breaks, commas, dots, operators and opening brackets in one module. Each may cost a few kilobytes of memory.
pub const MODULE_PUNCTUATION: usize = 500_000;

/// Top-level blocks and local values in one module.
pub const DECLARATIONS: usize = 50_000;

/// Configuration files in one module.
pub const MODULE_FILES: usize = 2_000;

/// Brackets, blocks and templates inside one another.
pub const NESTING: usize = 64;

/// Expressions inside one another. Operators and splats nest without brackets.
pub const EXPRESSION_DEPTH: usize = 192;

/// The exponent of a number, which is written out in full.
pub const EXPONENT: i64 = 1_000;

/// Repeated keys in one block's objects. Each costs another run of the parser.
pub const REPEATED_KEYS: usize = 64;

/// Local modules in one stack.
pub const MODULES: usize = 10_000;

/// Local modules, or Terragrunt's folders, inside one another.
pub const MODULE_DEPTH: usize = 32;

/// Bytes of `terraform providers schema -json` output.
pub const SCHEMA_BYTES: usize = 256 << 20;

/// Local modules' files and referenced files copied into one project.
pub const CARRIED_FILES: usize = 20_000;

/// WebAssembly's calls use the browser's own stack, which is small in a worker and cannot be grown.
const IN_BROWSER: bool = cfg!(target_family = "wasm");

/// Operators and brackets inside one another in code. A bracket counts as nine operators.
pub const CODE_NESTING: usize = if IN_BROWSER { 1_000 } else { 2_000 };

/// Expressions evaluated in one program. Handling one item of a collection counts as a quarter.
pub const CODE_STEPS: usize = 10_000_000;

/// Calls, expressions and values inside one another while a program is evaluated.
pub const CODE_DEPTH: usize = if IN_BROWSER { 500 } else { 3_000 };

/// Bytes of all the values that a program makes.
pub const CODE_MEMORY: usize = 256 << 20;

/// Constructs that a program makes.
pub const CONSTRUCTS: usize = 50_000;

/// Bytes of one string that a program makes, and of one file that it reads.
pub const CODE_TEXT_BYTES: usize = 32 << 20;

/// Runs of a program with other values in its environment, to find the variables that other branches read.
pub const CODE_ATTEMPTS: usize = 64;

/// Values from outside a program that are listed for the user. A loop can make up names without end.
pub const CODE_OUTSIDE_VALUES: usize = 500;

/// Bytes of one asset.
pub const ASSET_BYTES: usize = 256 << 20;

/// Bytes of a state or a plan.
pub const RECORD_BYTES: usize = 128 << 20;

/// Nodes of a graph, with variables, local values and outputs, and with each call of a module counted.
pub const GRAPH_NODES: usize = 100_000;

/// Nodes in the further instances of repeated modules.
pub const REPEATED_NODES: usize = 200_000;

/// Edges of a graph of instances, and dependencies between one side's resources in a migration.
pub const GRAPH_EDGES: usize = 1_000_000;

/// Nodes in one picture.
pub const PICTURE_NODES: usize = 20_000;

/// Instances that `count` and `for_each` make in one stack.
pub const INSTANCES: usize = 10_000;

/// Expressions evaluated for one graph. Each element that a function handles counts as one.
pub const EVALUATION_STEPS: usize = 5_000_000;

/// Elements of one value, at any depth. Sixteen bytes of a string count as one.
pub const VALUE_WEIGHT: usize = 500_000;

/// Folders searched for Terragrunt units.
pub const SEARCHED_FOLDERS: usize = 20_000;

/// Terragrunt's local values and files in one chain of references.
pub const UNIT_VALUE_DEPTH: usize = 16;

/// Terragrunt's stacks inside one another.
pub const UNIT_STACK_DEPTH: usize = 8;

/// Calls of `templatefile` inside one another.
pub const OPEN_TEMPLATES: usize = 4;
