//! Reads the folder of one stack that the library has synthesized.

use std::collections::BTreeMap;

use super::reader::{Reader, is_override, wrong_file};
use super::text::read_text;
use super::{Stack, Synthesis};
use crate::cdk::ASSETS_FOLDER;
use crate::config::{Config, ParsedFile};
use crate::json;
use crate::source::{Code, Content, Diagnostic, EntryKind, Workspace, limits, path};

const METADATA_FILE: &str = "metadata.json";

/// Reads a `cdk.tf.json`, and the assets beside it.
pub fn read_json(reader: &mut Reader<'_>, name: String, file: &str, json: String) -> Stack {
    let folder = path::parent(file);
    let files = assets(reader.workspace, folder, reader.diagnostics);
    let config = match wrong_file(reader.sources.next_id(), file, &json) {
        None => read_config(reader, file, &json),
        Some(error) => {
            reader.sources.add(file.to_owned(), json.clone());
            reader.diagnostics.push(error);
            reader.assemble(folder, vec![ParsedFile::unreadable()])
        }
    };
    let synthesis = Synthesis { json: Some(json), files, is_evaluated: false, with_values: None };
    Stack { name, folder: folder.to_owned(), config, synthesis: Some(synthesis) }
}

/// Reads the `cdk.tf.json` that is, or would be, at `file`. Its declarations are sorted for reading.
pub fn read_config(reader: &mut Reader<'_>, file: &str, json: &str) -> Config {
    let id = reader.sources.add(file.to_owned(), json.to_owned());
    let (parsed, construct_paths) = json::read_synthesized(id, json, reader.diagnostics);
    let parsed = ParsedFile { is_override: is_override(file), ..parsed };
    let mut config = Config { construct_paths, ..reader.assemble(path::parent(file), vec![parsed]) };
    config.sort_for_reading();
    config
}

/// Completes a stack from a `cdk.tf` in HCL. If the library wrote that file, its metadata is in a file beside it.
pub fn with_metadata(mut stack: Stack, reader: &mut Reader<'_>) -> Stack {
    if let Ok(metadata) = read_text(reader.workspace, &path::join(&stack.folder, METADATA_FILE), limits::MODULE_BYTES)
        && let Some(name) = json::stack_name(&metadata)
    {
        let files = assets(reader.workspace, &stack.folder, reader.diagnostics);
        stack.name = name;
        stack.synthesis = Some(Synthesis { json: None, files, is_evaluated: false, with_values: None });
        stack.config.construct_paths = json::construct_paths_in_notes(&metadata);
        stack.config.sort_for_reading();
    }
    stack
}

/// Every file under the stack's `assets`, which is where the library puts local modules too.
fn assets(workspace: &dyn Workspace, folder: &str, diagnostics: &mut Vec<Diagnostic>) -> BTreeMap<String, Content> {
    let (mut files, mut pending) = (BTreeMap::new(), vec![ASSETS_FOLDER.to_owned()]);
    for _ in 0..limits::CARRIED_FILES {
        let Some(place) = pending.pop() else { return files };
        let source = path::join(folder, &place);
        match workspace.kind(&source) {
            Some(EntryKind::File) => drop(files.insert(place, Content::Copy(source))),
            Some(EntryKind::Folder) => {
                pending.extend(workspace.list(&source).into_iter().flatten().map(|name| path::join(&place, &name)));
            }
            None => {}
        }
    }
    let message = format!("This stack's assets hold more than {} files.", limits::CARRIED_FILES);
    let remedy = format!("Move {ASSETS_FOLDER}/ aside, convert, and then put it beside the result.");
    diagnostics.push(Diagnostic::error(Code::TooManyAssets, None, message, remedy));
    BTreeMap::new()
}
