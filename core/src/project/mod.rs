//! The files around the code that make it a project.

mod carry;
mod mentions;

use serde_json::json;

pub use carry::carry;

use crate::cdk::{Bindings, BoundProvider, Providers};

/// The project's folder for what is copied into the stack's.
pub const FILES_FOLDER: &str = "files";

pub fn cdktf_json(providers: &Providers<'_>) -> String {
    let generated = providers.bound.values().filter(|provider| provider.bindings == Bindings::Generated);
    let settings = json!({
        "language": "typescript",
        "app": "npx tsx main.ts",
        "sendCrashReports": "false",
        "terraformProviders": generated.map(generator_target).collect::<Vec<_>>(),
        "terraformModules": [],
        "context": {},
    });
    format!("{settings:#}\n")
}

/// The code is written against one version's classes, so that is the one to generate.
fn generator_target(provider: &BoundProvider<'_>) -> String {
    let requirement = provider.requirement;
    match provider.version.or(requirement.locked) {
        Some(version) => format!("{}@{version}", requirement.source),
        None if requirement.constraint.is_empty() => requirement.source.to_string(),
        None => format!("{}@{}", requirement.source, requirement.constraint),
    }
}
