//! Every limit on input, each well above real use.

/// Bytes of configuration in one module.
pub const MODULE_BYTES: usize = 32 << 20;

/// Configuration files in one module.
pub const MODULE_FILES: usize = 2_000;

/// Brackets, blocks and templates inside one another.
pub const NESTING: usize = 64;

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

/// Bytes of one string that a program makes, and of one file that it reads.
pub const CODE_TEXT_BYTES: usize = 32 << 20;

/// Bytes of one asset.
pub const ASSET_BYTES: usize = 256 << 20;

/// Bytes of a state or a plan.
pub const RECORD_BYTES: usize = 128 << 20;

/// Nodes of a graph, with variables, local values and outputs, and with each call of a module counted.
pub const GRAPH_NODES: usize = 100_000;

/// Edges of a graph of instances.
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
