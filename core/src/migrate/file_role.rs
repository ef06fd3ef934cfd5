//! Recognizes the kinds of file that a migration can read.

use serde::{Deserialize, Serialize};

use super::cost;
use crate::graph;
use crate::input::{is_configuration_file, printed_plan};
use crate::source::record::{has_record_keys, is_binary_plan};
use crate::source::{Workspace, decode, limits, path};

/// The role in a migration of a file that is not a configuration.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum FileRole {
    State,
    Plan,
    Template,
    StackResources,
    Estimate,
    Prices,
    Verdicts,
}

/// Guesses the role from the name and the content. The reader for that role then accepts or refuses the file.
pub fn role_of_file(file: &str, bytes: &[u8]) -> Option<FileRole> {
    let name = path::file_name(file).to_lowercase();
    let is_data = [".json", ".yaml", ".yml", ".template", ".csv"].iter().any(|ending| name.ends_with(ending));
    if graph::is_record(&name, bytes) {
        return Some(if is_plan(bytes) { FileRole::Plan } else { FileRole::State });
    }
    let text = is_data.then(|| decode(bytes))??;
    Some(match text {
        _ if is_configuration_file(&name) => return None,
        _ if text.contains("\"ChangeSetId\"") && text.contains("\"Changes\"") => FileRole::Plan,
        _ if text.contains("\"PhysicalResourceId\"") => FileRole::StackResources,
        _ if text.contains("Resources") && text.contains("AWS::") => FileRole::Template,
        _ if text.contains("\"projects\"") && text.contains("\"totalMonthlyCost\"") => FileRole::Estimate,
        _ if cost::is_price_table(&text) => FileRole::Prices,
        _ if text.contains("\"verdicts\"") && text.contains("\"version\"") => FileRole::Verdicts,
        _ => return None,
    })
}

/// Tells a plan from a state. A log may have the text of a plan, and then a state.
fn is_plan(bytes: &[u8]) -> bool {
    let text = encoding_rs::UTF_8.decode(bytes).0;
    is_binary_plan(bytes)
        || ["\"planned_values\"", "\"planned_values\\", "\"resource_changes\""].iter().any(|key| text.contains(key))
        || printed_plan(&text).is_some() && !has_record_keys(&text)
}

/// Whether blue at this path is a [`super::Blue::File`]. Any YAML file counts, so that the planner can say what is
/// wrong with it.
pub fn is_inventory(workspace: &dyn Workspace, file: &str) -> bool {
    let role = workspace.read(file, limits::RECORD_BYTES).ok().and_then(|bytes| role_of_file(file, &bytes));
    matches!(role, Some(FileRole::State | FileRole::Plan | FileRole::Template))
        || [".yaml", ".yml"].iter().any(|ending| file.to_lowercase().ends_with(ending))
}
