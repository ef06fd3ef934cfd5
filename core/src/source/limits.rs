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
