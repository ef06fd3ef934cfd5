//! Reads what the library wrote: one `cdk.tf.json`, or the `cdktf.out` folder around several.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use serde::Deserialize;

use super::{Form, Input, Stack, Synthesis, read_text};
use crate::cdk::ASSETS_FOLDER;
use crate::config::ParsedFile;
use crate::json;
use crate::source::{Code, Content, Diagnostic, EntryKind, Workspace, limits, path};

pub const STACK_FILE: &str = "cdk.tf.json";
/// What the library writes for `hclOutput`. It holds JSON all the same, unless the library's command has asked for HCL.
pub(super) const HCL_STACK_FILE: &str = "cdk.tf";
const NOTES_FILE: &str = "metadata.json";
const MANIFEST: &str = "manifest.json";
const STACKS_FOLDER: &str = "stacks";

#[derive(Deserialize)]
struct Manifest {
    stacks: IndexMap<String, serde::de::IgnoredAny>,
}

impl Input {
    /// Adds the stack whose `cdk.tf.json` is, or would be, at `path`. Its declarations come in an order for reading.
    pub(crate) fn add_synthesized(
        &mut self,
        workspace: &dyn Workspace,
        name: &str,
        path: &str,
        json: String,
        files: BTreeMap<String, Content>,
    ) -> &mut Stack {
        let parsed = self.parse(path, json.clone(), Some(Form::Json));
        let paths = json::construct_paths(&json);
        let stack = self.add_stack(
            workspace,
            name,
            path::parent(path),
            vec![parsed],
            Some(Synthesis { json: Some(json), files, is_evaluated: false, with_values: None }),
        );
        stack.config.construct_paths = paths;
        stack.config.sort_for_reading();
        stack
    }

    /// Adds a `cdk.tf` of HCL. If the library wrote it, its notes are in a file beside it.
    pub(super) fn add_hcl_stack_file(&mut self, workspace: &dyn Workspace, folder: &str, parsed: Vec<ParsedFile>) {
        let notes = read_text(workspace, &path::join(folder, NOTES_FILE), limits::MODULE_BYTES).unwrap_or_default();
        let Some(name) = json::stack_name(&notes) else {
            self.add_stack(workspace, path::file_name(folder), folder, parsed, None);
            return;
        };
        let files = assets(workspace, folder, &mut self.diagnostics);
        let synthesis = Some(Synthesis { json: None, files, is_evaluated: false, with_values: None });
        let stack = self.add_stack(workspace, &name, folder, parsed, synthesis);
        stack.config.construct_paths = json::construct_paths(&notes);
        stack.config.sort_for_reading();
    }

    /// Adds every stack of a `cdktf.out` folder, or says that `path` is neither that, its manifest nor its `stacks`.
    pub(super) fn add_output_folder(&mut self, workspace: &dyn Workspace, path: &str) -> bool {
        let holds_module = |folder: &str| super::holds_module(workspace, folder);
        let is_part = [MANIFEST, STACKS_FOLDER].contains(&path::file_name(path)) && !holds_module(path);
        let top = if is_part { path::parent(path) } else { path };
        let stacks = path::join(top, STACKS_FOLDER);
        let mut found = workspace.list(&stacks).unwrap_or_default();
        let listed = listed_stacks(workspace, top);
        found.retain(|name| {
            workspace.list(&path::join(&stacks, name)).unwrap_or_default().iter().any(|it| is_stack_file(it))
        });
        // The flat layout of the first releases has no manifest, and a later release leaves its file behind.
        if listed.is_none() && (found.is_empty() || holds_module(top)) {
            return false;
        }

        let names = listed.unwrap_or_else(|| found.clone());
        for name in found.iter().filter(|name| !names.contains(name)) {
            let message =
                format!("The stack {name} is left out: {MANIFEST} does not list it, so an earlier synth made it.");
            self.diagnostics.push(Diagnostic::notice(
                Code::UnlistedStack,
                None,
                message,
                "To convert it all the same, give its folder.",
            ));
        }
        if names.is_empty() {
            self.diagnostics.push(Diagnostic::error(
                Code::MissingSynthesizedStack,
                None,
                format!("{MANIFEST} lists no stack."),
                "Synthesize again.",
            ));
        }
        for name in names {
            let folder = path::join(&stacks, &name);
            if !path::is_name(&name) || !holds_module(&folder) {
                let message = format!("{MANIFEST} lists the stack {name:?}, which is not in {STACKS_FOLDER}/.");
                self.diagnostics.push(Diagnostic::error(
                    Code::MissingSynthesizedStack,
                    None,
                    message,
                    "Synthesize again, or give one stack's folder.",
                ));
                continue;
            }
            let count = self.stacks.len();
            self.add_module(workspace, &folder, None);
            self.stacks.iter_mut().skip(count).for_each(|stack| stack.name.clone_from(&name));
        }
        true
    }
}

pub(super) fn is_stack_file(name: &str) -> bool {
    [STACK_FILE, HCL_STACK_FILE].iter().any(|known| name.eq_ignore_ascii_case(known))
}

/// `None` if the folder has no manifest of the library's.
fn listed_stacks(workspace: &dyn Workspace, folder: &str) -> Option<Vec<String>> {
    workspace.kind(&path::join(folder, STACKS_FOLDER))?;
    let text = read_text(workspace, &path::join(folder, MANIFEST), limits::MODULE_BYTES).ok()?;
    Some(serde_json::from_str::<Manifest>(&text).ok()?.stacks.into_keys().collect())
}

/// Every file under the stack's `assets`, which is where the library puts local modules too.
pub(super) fn assets(
    workspace: &dyn Workspace,
    folder: &str,
    diagnostics: &mut Vec<Diagnostic>,
) -> BTreeMap<String, Content> {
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
