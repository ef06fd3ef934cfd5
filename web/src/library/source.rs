//! A caller's text or files, as the core's workspace.

use serde::Deserialize;
use serde_bytes::ByteBuf;
use twinform_core::api::files::{Layout, is_record};
use twinform_core::api::{Error, MemoryWorkspace, Workspace, path};

/// The name of a state or a plan that is given as one text.
const RECORD_FILE: &str = "main.tf.json";

#[derive(Deserialize)]
pub enum Source {
    /// Its form is detected.
    Text(String),
    Files(Vec<(String, ByteBuf)>),
}

impl Source {
    pub(super) fn into_workspace(self) -> Result<MemoryWorkspace, Error> {
        match self {
            Self::Text(text) if is_record("", text.as_bytes()) => Ok(MemoryWorkspace::from_iter([(RECORD_FILE, text)])),
            Self::Text(text) => Ok(MemoryWorkspace::from_iter([(Layout::name_for(&text).unwrap_or("main.tf"), text)])),
            Self::Files(files) => {
                files.into_iter().map(|(file, bytes)| Ok((inside(&file)?, bytes.into_vec()))).collect()
            }
        }
    }
}

/// Turns each of the caller's paths into a path of the workspace.
pub fn locate(workspace: &MemoryWorkspace, paths: Vec<&mut String>) -> Result<(), Error> {
    for place in paths {
        let found = Some(inside(place)?).filter(|found| workspace.kind(found).is_some());
        *place = found.ok_or_else(|| Error::WrongCall(format!("{place} is not among the files")))?;
    }
    Ok(())
}

/// A state or a plan that is given as one text needs no path.
pub fn default_to_record(workspace: &MemoryWorkspace, path: &mut String) {
    if path.is_empty() && workspace.read(RECORD_FILE, 0).is_ok_and(|bytes| is_record("", &bytes)) {
        RECORD_FILE.clone_into(path);
    }
}

fn inside(file: &str) -> Result<String, Error> {
    let outside = || Error::WrongCall(format!("{file} leads out of the files; give paths from their top folder"));
    path::resolve("", file).ok_or_else(outside)
}
