mod browser;
mod files;
mod formats;
mod random;

use super::{Content, Edit, OpenedFiles, Origin, Received, Workspace};

const STATE: &str = r#"{"version": 4, "terraform_version": "1.9.0", "lineage": "x", "resources": [], "a": "hunter2"}"#;
const PLAN: &str = r#"{"format_version": "1.2", "terraform_version": "1.9.0", "planned_values": {}, "a": "hunter2"}"#;

fn selection(files: &[(&str, &str)]) -> OpenedFiles {
    OpenedFiles(files.iter().map(|(path, text)| ((*path).to_owned(), Content::new(*text))).collect())
}

fn opened(files: &[(&str, &str)]) -> Workspace {
    match Workspace::default().receive(&selection(files), &Default::default()) {
        Received::NewWorkspace(workspace) => *workspace,
        Received::Added(_) => unreachable!("the files are a source"),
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
    files.map(|(path, file)| format!("{path}: {}", file.text().map_or("?", |text| text))).collect()
}
