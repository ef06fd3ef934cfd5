//! The files that a job has made, and how they may go into an output folder.

use super::problem::Problem;
use super::session::{Error, Result};
use crate::project::OutputFile;
use crate::project::overwrite::{self, Inputs};
use crate::source::{Content, Workspace};

#[derive(Debug, Default, Clone)]
pub struct OutputFiles {
    pub files: Vec<OutputFile>,
    /// What the files are made from. The output folder may not overlap it.
    pub(super) inputs: Inputs,
}

/// The paths start at the output folder.
pub struct FolderChanges {
    pub written: Vec<OutputFile>,
    pub removed: Vec<String>,
    pub problems: Vec<Problem>,
}

/// Says what to write and to remove in `folder`, whose path has no symbolic link. An error means that a file is in the way.
pub fn changes(workspace: &dyn Workspace, output: &OutputFiles, folder: &str, force: bool) -> Result<FolderChanges> {
    let found =
        overwrite::changes(workspace, folder, &output.files, &output.inputs, force).map_err(Error::WrongCall)?;
    let problems = found.notices.into_iter().map(Problem::of_unplaced).collect();
    Ok(FolderChanges { written: found.written, removed: found.removed, problems })
}

impl OutputFiles {
    /// The path and the bytes of each file, for a front end that has no disk to copy from.
    pub fn with_bytes(&self, workspace: &dyn Workspace) -> std::result::Result<Vec<(String, Vec<u8>)>, String> {
        let bytes = |content: &Content| match content {
            Content::Text(text) => Ok(text.as_bytes().to_owned()),
            Content::Bytes(bytes) => Ok(bytes.clone()),
            Content::Copy(source) => {
                workspace.read(source, usize::MAX).map_err(|cause| format!("{source} cannot be read: {cause}."))
            }
        };
        self.files.iter().map(|file| Ok((file.path.clone(), bytes(&file.content)?))).collect()
    }
}
