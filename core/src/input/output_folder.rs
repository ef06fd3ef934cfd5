//! Finds the stacks in a `cdktf.out` folder.

use indexmap::IndexMap;
use serde::Deserialize;

use super::names::{holds_module, is_stack_file};
use super::text::read_text;
use crate::source::{Code, Diagnostic, Workspace, limits, path};

const MANIFEST: &str = "manifest.json";
const STACKS_FOLDER: &str = "stacks";

#[derive(Deserialize)]
struct Manifest {
    stacks: IndexMap<String, serde::de::IgnoredAny>,
}

pub struct OutputFolder {
    /// The stacks to read. Without a manifest, they are all that are there.
    pub names: Vec<String>,
    /// The stacks that are there, but not in the manifest.
    unlisted: Vec<String>,
    stacks_folder: String,
}

impl OutputFolder {
    /// `place` may be the folder itself, its manifest or its `stacks` folder.
    pub fn find(workspace: &dyn Workspace, place: &str) -> Option<Self> {
        let is_part = [MANIFEST, STACKS_FOLDER].contains(&path::file_name(place)) && !holds_module(workspace, place);
        let top = if is_part { path::parent(place) } else { place };
        let stacks_folder = path::join(top, STACKS_FOLDER);
        let list = |folder: &str| workspace.list(folder).into_iter().flatten();
        let holds_stack = |name: &String| list(&path::join(&stacks_folder, name)).any(|file| is_stack_file(&file));
        let mut found = Vec::from_iter(list(&stacks_folder).filter(holds_stack));
        match listed_stacks(workspace, top) {
            Some(names) => {
                found.retain(|name| !names.contains(name));
                Some(Self { names, unlisted: found, stacks_folder })
            }
            // The first releases wrote one file at the top and no manifest. Later releases leave that file behind.
            None if found.is_empty() || holds_module(workspace, top) => None,
            None => Some(Self { names: found, unlisted: Vec::new(), stacks_folder }),
        }
    }

    pub fn listing_problems(&self) -> impl Iterator<Item = Diagnostic> {
        let unlisted = self.unlisted.iter().map(|name| {
            let message =
                format!("The stack {name} is left out: {MANIFEST} does not list it, so an earlier synth made it.");
            Diagnostic::notice(Code::UnlistedStack, None, message, "To convert it anyway, give its folder.")
        });
        unlisted.chain(self.names.is_empty().then(|| {
            let message = format!("{MANIFEST} lists no stack.");
            Diagnostic::error(Code::MissingSynthesizedStack, None, message, "Synthesize again.")
        }))
    }

    pub fn stack_folder(&self, workspace: &dyn Workspace, name: &str) -> Result<String, Diagnostic> {
        let folder = path::join(&self.stacks_folder, name);
        if path::is_name(name) && holds_module(workspace, &folder) {
            return Ok(folder);
        }
        let message = format!("{MANIFEST} lists the stack {name:?}, which is not in {STACKS_FOLDER}/.");
        let remedy = "Synthesize again, or give one stack's folder.";
        Err(Diagnostic::error(Code::MissingSynthesizedStack, None, message, remedy))
    }
}

/// The result is `None` if the folder has no manifest that the library wrote.
fn listed_stacks(workspace: &dyn Workspace, folder: &str) -> Option<Vec<String>> {
    workspace.kind(&path::join(folder, STACKS_FOLDER))?;
    let text = read_text(workspace, &path::join(folder, MANIFEST), limits::MODULE_BYTES).ok()?;
    Some(serde_json::from_str::<Manifest>(&text).ok()?.stacks.into_keys().collect())
}
