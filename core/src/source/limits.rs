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
