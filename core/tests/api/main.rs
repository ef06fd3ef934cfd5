//! The core from the outside: files in, results and diagnostics out. Review changed snapshots with `cargo insta review`.

#![expect(clippy::disallowed_methods, reason = "fixtures and schemas are read from disk")]

mod app_command;
mod back;
mod carried;
mod check;
mod comparison;
mod diagnostics;
mod early_evaluation;
mod environment;
mod fixtures;
mod generated;
mod graph;
mod languages;
mod limits;
mod line_endings;
mod messages;
mod migration;
mod module;
mod mutations;
mod overrides;
mod private_fields;
mod program_parts;
mod programs;
mod provider_versions;
mod recorded;
mod refusals;
mod reports;
mod round_trip;
mod saved;
mod secrets;
mod stack_files;
mod states;
mod terragrunt;
