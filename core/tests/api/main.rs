//! Tests that give files to the core, and check its results and diagnostics. `jobs` tests the public `api`, and the other
//! modules use the core's internals.
//!
//! Only snapshots may hold the wording of a message: review them with `cargo insta review`. Other tests use `reports`.

#![expect(clippy::disallowed_methods, reason = "fixtures and schemas are read from disk")]

mod app_command;
mod carried_files;
mod check;
mod comparison;
mod diagnostics;
mod early_evaluation;
mod environment;
mod fixtures;
mod graph;
mod jobs;
mod languages;
mod limits;
mod line_endings;
mod messages;
mod migration;
mod module;
mod mutations;
mod old_states_and_logs;
mod overrides;
mod private_fields;
mod program_parts;
mod programs;
mod provider_versions;
mod random_configurations;
mod refusals;
mod reports;
mod round_trip;
mod saved_files;
mod secrets;
mod stack_files;
mod states;
mod terragrunt;
mod to_hcl;
