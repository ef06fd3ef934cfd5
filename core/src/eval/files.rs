//! The files that expressions can read. A file that is missing here may exist where Terraform runs, so it is unknown.

use std::collections::BTreeSet;

use md5::{Digest, Md5};

use super::budget::{Budget, fits};
use super::error::{EvalError, Result};
use super::value::Value;
use crate::source::{EntryKind, Workspace, limits, path};

/// The cost of one access to the workspace, in steps.
const ACCESS_STEPS: usize = 200;

#[derive(Clone, Copy)]
pub struct Files<'a> {
    pub workspace: &'a dyn Workspace,
    /// The folder that relative paths start from.
    pub folder: &'a str,
    pub budget: &'a Budget,
}

impl Files<'_> {
    /// The path in the workspace. An absolute path is unknown, because it is on the machine that runs Terraform.
    pub fn locate(self, file: &Value) -> Result<String> {
        self.budget.spend(ACCESS_STEPS)?;
        let file = Some(file.to_text()?).filter(|file| !file.starts_with(['/', '~']));
        file.and_then(|file| path::resolve(self.folder, &file)).ok_or(EvalError::Unknown)
    }

    pub fn read(self, file: &Value) -> Result<Vec<u8>> {
        let file = self.locate(file)?;
        let bytes = self.workspace.kind(&file).and_then(|_| self.workspace.read(&file, limits::MODULE_BYTES).ok());
        let bytes = bytes.ok_or(EvalError::Unknown)?;
        self.budget.spend(bytes.len() / 16)?;
        fits(bytes.len()).map(|()| bytes)
    }

    /// The files below the workspace's folder `top` that match the pattern, relative to that folder.
    pub fn glob(self, top: &str, pattern: &str) -> Result<Vec<String>> {
        let pattern = clean_path(pattern);
        if pattern.starts_with(['/', '!']) || pattern.starts_with("..") || self.workspace.kind(top).is_none() {
            return Err(EvalError::Unknown);
        }
        let deepest = if pattern.contains("**") { limits::NESTING } else { path::parts(&pattern).count() };
        let (mut files, mut pending) = (Vec::new(), vec![String::new()]);
        while let Some(place) = pending.pop() {
            self.budget.spend(ACCESS_STEPS)?;
            match self.workspace.kind(&path::join(top, &place)) {
                Some(EntryKind::File) if fast_glob::glob_match(&pattern, &place) => files.push(place),
                Some(EntryKind::Folder) if path::parts(&place).count() < deepest => {
                    let names = self.workspace.list(&path::join(top, &place)).map_err(|_| EvalError::Unknown)?;
                    pending.extend(names.iter().map(|name| path::join(&place, name)));
                }
                _ => {}
            }
        }
        Ok(files)
    }

    pub fn digest(self, file: &Value) -> Option<Value> {
        // The root's own folder holds the configuration, which is compared in another way.
        let top = self.locate(file).ok().filter(|top| top != self.folder)?;
        let (mut hasher, mut pending) = (Md5::new(), vec![String::new()]);
        while let Some(place) = pending.pop() {
            let whole = path::join(&top, &place);
            if self.workspace.kind(&whole)? == EntryKind::File {
                let bytes = self.workspace.read(&whole, limits::ASSET_BYTES).ok()?;
                self.budget.spend(ACCESS_STEPS + bytes.len() / 1024).ok()?;
                hasher.update(place);
                hasher.update(Md5::digest(bytes));
            } else {
                self.budget.spend(ACCESS_STEPS).ok().filter(|()| path::parts(&place).count() < limits::NESTING)?;
                let names = BTreeSet::from_iter(self.workspace.list(&whole).ok()?);
                pending.extend(names.iter().map(|name| path::join(&place, name)));
            }
        }
        Some(Value::text(hex::encode(hasher.finalize())))
    }
}

/// The shortest path to the same place, as Go's `filepath.Clean` gives it.
pub fn clean_path(file: &str) -> String {
    let (is_absolute, mut parts) = (file.starts_with('/'), Vec::new());
    for part in path::parts(file).filter(|part| *part != ".") {
        if part != ".." || parts.pop_if(|last| *last != "..").is_none() && !is_absolute {
            parts.push(part);
        }
    }
    match parts.join("/") {
        rest if is_absolute => format!("/{rest}"),
        rest if rest.is_empty() => ".".to_owned(),
        rest => rest,
    }
}
