//! Makes whole projects, to download or to swap in.

use std::collections::BTreeMap;

use serde_bytes::ByteBuf;
use twinform_core::source::{Diagnostic, Overlay, Workspace, path};
use twinform_core::{
    Content, Needs, Options, Output, OutputFile, Target, convert, convert_unchecked, holds_private_values,
};

use super::workspace::PageWorkspace;
use super::{Engine, archive, options, with_variable_files};
use crate::downloads::Missing;
use crate::protocol::{Archive, Job, Project, shown_name};

const NO_SCHEMAS: &str = "The providers' types have not arrived yet.";

impl Engine {
    pub(super) fn pack(&mut self, job: &Job, view: Target) -> Result<Archive, String> {
        let (files, ..) = self.make(job, view)?;
        let top = top_folder(path::file_name(&job.folder), view);
        Ok(Archive { bytes: archive::pack(&top, &files)?, name: format!("{top}.zip") })
    }

    /// A lone stack gets a folder too, since a module is named after its folder.
    pub(super) fn project(&mut self, job: &Job, view: Target) -> Result<Project, String> {
        let (files, output, private) = self.make(job, view)?;
        let top = match output.stacks.as_slice() {
            [stack] if path::is_name(&stack.name) => stack.name.as_str(),
            _ => "",
        };
        Ok(Project {
            files: files.into_iter().map(|(file, bytes)| (path::join(top, &file), ByteBuf::from(bytes))).collect(),
            stacks: output.stacks.iter().map(|stack| (stack.name.clone(), path::join(top, &stack.folder))).collect(),
            private: private.iter().map(|file| path::join(top, file)).collect(),
            found_blue: self.found_blue(job),
        })
    }

    /// The last result has the paths of the files that hold private values.
    fn make(&mut self, job: &Job, view: Target) -> Result<(Vec<ProjectFile>, Output, Vec<String>), String> {
        let (input, accesses) = self.read_with_accesses(job).map_err(|_| NO_SCHEMAS)?;
        let workspace = PageWorkspace::new(job, &self.other_files);
        let lacking = self.lacking(job, &job.folder).map_err(|_| NO_SCHEMAS)?;
        ask_for(&lacking, job).map_or(Ok(()), Err)?;
        let options = Options { whole_project: true, ..options(&job.settings, view) };
        let conversion =
            convert(&workspace, &input, &self.downloads.schemas, &with_variable_files(&workspace, &input, options));
        let Some(output) = conversion.output else {
            let error = conversion.diagnostics.into_iter().find(Diagnostic::is_error);
            return Err(error.map(|error| error.shown(&input.sources).message).unwrap_or_default());
        };
        let is_private = holds_private_values(&workspace, &input, &accesses);
        let private = output.files.iter().filter(|file| is_private(file)).map(|file| file.path.clone()).collect();
        Ok((with_bytes(&output.files, &workspace)?, output, private))
    }

    /// The files that a conversion of this folder would need, and that storage has not kept.
    pub(super) fn lacking(&self, job: &Job, folder: &str) -> Result<Vec<String>, Missing> {
        if self.missing.is_empty() {
            return Ok(Vec::new());
        }
        let stand_ins = BTreeMap::from_iter(self.missing.iter().map(|it| (it.clone(), Content::Text("{}".to_owned()))));
        let workspace = PageWorkspace::new(job, &self.other_files);
        let needed = self.needed(&Overlay::new(&workspace, "", &stand_ins), job, folder)?;
        Ok(needed.files.into_iter().filter(|file| stand_ins.contains_key(file)).collect())
    }

    pub(super) fn needed(&self, workspace: &dyn Workspace, job: &Job, folder: &str) -> Result<Needs, Missing> {
        let (input, accesses) = self.read_folder(workspace, job, folder)?;
        let conversion =
            convert_unchecked(workspace, &input, &self.downloads.schemas, &options(&job.settings, Target::Hcl));
        Ok(conversion.needs.with_reading(workspace, &input, &accesses))
    }
}

/// `None` if nothing is lacking.
pub(super) fn ask_for(lacking: &[String], job: &Job) -> Option<String> {
    let names = Vec::from_iter(lacking.iter().map(|file| shown_name(&job.folder, file))).join(", ");
    (!lacking.is_empty()).then(|| format!("This needs files that the browser has not saved: {names}. Drop them again, or delete them from the list of files."))
}

/// Its path and its bytes.
pub(super) type ProjectFile = (String, Vec<u8>);

pub(crate) fn with_bytes(files: &[OutputFile], workspace: &dyn Workspace) -> Result<Vec<ProjectFile>, String> {
    let bytes = |content: &Content| match content {
        Content::Text(text) => Ok(text.as_bytes().to_owned()),
        Content::Bytes(bytes) => Ok(bytes.clone()),
        Content::Copy(source) => {
            workspace.read(source, usize::MAX).map_err(|cause| format!("{source} cannot be read: {cause}."))
        }
    };
    files.iter().map(|file| Ok((file.path.clone(), bytes(&file.content)?))).collect()
}

/// Never the module's own name, so that unpacking beside the module leaves it alone.
fn top_folder(module: &str, view: Target) -> String {
    let form = match view {
        Target::TypeScript => "typescript",
        Target::Python => "python",
        Target::Hcl => "hcl",
        Target::Json => "json",
    };
    let words: Vec<&str> =
        module.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    if words.is_empty() { format!("twinform-{form}") } else { format!("{}-{form}", words.join("-")) }
}
