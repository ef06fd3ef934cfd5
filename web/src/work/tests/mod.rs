mod browser;
mod files;
mod formats;
mod random;

use super::{Arrival, Content, Edit, Origin, Received, Workspace};

const STATE: &str = r#"{"version": 4, "terraform_version": "1.9.0", "lineage": "x", "resources": [], "a": "hunter2"}"#;
const PLAN: &str = r#"{"format_version": "1.2", "terraform_version": "1.9.0", "planned_values": {}, "a": "hunter2"}"#;

fn arrival(files: &[(&str, &str)]) -> Arrival {
    Arrival(files.iter().map(|(place, text)| ((*place).to_owned(), Content::new(*text))).collect())
}

fn opened(files: &[(&str, &str)]) -> Workspace {
    match Workspace::default().receive(&arrival(files), &Default::default()) {
        Received::Apart(workspace) => *workspace,
        Received::Joined(_) => unreachable!("the files are a source"),
    }
}

/// Selects all of the active file, and pastes.
fn pasted(workspace: &Workspace, text: &str) -> Edit {
    let (_, file) = workspace.active().unwrap();
    let length = file.text().unwrap().len();
    Edit { file: file.id, text: text.to_owned(), removed: length, length_before: length }
}

fn typed(workspace: &Workspace, more: &str) -> Edit {
    let text = workspace.active().unwrap().1.text().unwrap();
    Edit { removed: 0, ..pasted(workspace, &format!("{text}{more}")) }
}

/// Each of the user's files as `path: text`.
fn listing(workspace: &Workspace) -> Vec<String> {
    let files = workspace.tree().iter().filter(|(_, file)| file.origin != Origin::Example);
    files.map(|(place, file)| format!("{place}: {}", file.text().map_or("?", |text| text))).collect()
}
