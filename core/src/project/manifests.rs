//! The files of a generated project besides its code.

use serde_json::{Value, json};

use super::description::Project;
use super::readme;
use super::tooling::Tooling;
use crate::synth::SETTINGS_FILE;

/// The path and text of `cdktf.json`, of the language's manifests and of the README.
pub fn project_files(project: &Project, tooling: &Tooling) -> Vec<(String, String)> {
    let mut files = vec![(SETTINGS_FILE.to_owned(), cdktf_json(project, tooling))];
    files.extend(tooling.manifests.iter().map(|(path, write)| ((*path).to_owned(), write(project))));
    files.push(("README.md".to_owned(), readme::write(project, &tooling.instructions)));
    files
}

fn cdktf_json(project: &Project, tooling: &Tooling) -> String {
    json_text(&json!({
        "language": tooling.bindings_language,
        "app": tooling.app,
        "codeMakerOutput": tooling.bindings_folder,
        "sendCrashReports": "false",
        "terraformProviders": project.bindings.generated,
        "terraformModules": [],
        "context": {},
    }))
}

/// The text of a JSON file, with indentation and a final line break.
pub fn json_text(value: &Value) -> String {
    format!("{value:#}\n")
}
