//! The file system as the core's workspace.

use std::cell::OnceCell;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use twinform_core::source::{EntryKind, Workspace, limits, path};

use crate::Failure;

/// Standard input stands in the current folder under this name.
const STANDARD_INPUT: &str = "<stdin>";

pub struct Disk {
    /// The top of the file system, since a module may refer to anything above itself.
    top: PathBuf,
    input: String,
    /// The input as the user wrote it.
    given: PathBuf,
    is_piped: bool,
    /// A pipe can be read only once.
    streamed: OnceCell<Result<Vec<u8>, String>>,
}

impl Disk {
    pub fn open(given: &Path) -> Result<Self, Failure> {
        let is_piped = given == Path::new("-");
        let given = if is_piped { Path::new(STANDARD_INPUT) } else { given };
        let cannot_read = |error: io::Error| Failure::Call(format!("cannot read {}: {error}", given.display()));
        // A link to a file belongs to the module whose folder it is in, so only folders are resolved.
        let absolute = match (given.parent(), given.file_name()) {
            (Some(folder), Some(name)) if is_piped || !fs::metadata(given).map_err(cannot_read)?.is_dir() => {
                Path::new(".").join(folder).canonicalize().map_err(cannot_read)?.join(name)
            }
            _ => given.canonicalize().map_err(cannot_read)?,
        };
        let top = absolute.ancestors().last().unwrap_or(&absolute).to_owned();
        let input = workspace_path(&absolute, &top)?;
        Ok(Self { top, input, given: given.to_owned(), is_piped, streamed: OnceCell::new() })
    }

    /// The workspace path of the input.
    pub fn input(&self) -> &str {
        &self.input
    }

    pub fn is_piped(&self) -> bool {
        self.is_piped
    }

    /// The workspace path of a folder that need not exist yet, with every link on the way followed.
    pub fn locate_folder(&self, given: &Path) -> Result<String, Failure> {
        let cannot_write = |cause: String| Failure::Call(format!("cannot write {}: {cause}", given.display()));
        let mut folder = PathBuf::new();
        for part in std::path::absolute(given).map_err(|error| cannot_write(error.to_string()))?.components() {
            if part == Component::ParentDir {
                _ = folder.pop()
            } else {
                folder.push(part)
            }
            folder = folder.canonicalize().unwrap_or(folder);
        }
        if folder.is_file() {
            return Err(cannot_write("it is a file".to_owned()));
        }
        workspace_path(&folder, &self.top)
    }

    /// What makes a path of the workspace an absolute one.
    pub fn root(&self) -> String {
        self.top.display().to_string()
    }

    pub fn real_path(&self, path: &str) -> PathBuf {
        self.top.join(path)
    }

    /// A path as the user would write it.
    pub fn shown_path(&self, path: &str) -> String {
        let shown = match path::below(path, &self.input) {
            Some("") => self.given.clone(),
            Some(rest) => self.given.join(rest),
            None => self.real_path(path),
        };
        shown.strip_prefix(".").unwrap_or(&shown).display().to_string()
    }
}

impl Workspace for Disk {
    fn kind(&self, path: &str) -> Option<EntryKind> {
        match fs::metadata(self.real_path(path)) {
            Ok(metadata) if metadata.is_dir() => Some(EntryKind::Folder),
            Ok(metadata) if metadata.is_file() => Some(EntryKind::File),
            // The input may be a pipe, but no other special file is read.
            _ => (path == self.input).then_some(EntryKind::File),
        }
    }

    fn list(&self, folder: &str) -> Result<Vec<String>, String> {
        let entries = fs::read_dir(self.real_path(folder)).map_err(|error| error.to_string())?;
        let names = entries.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned()));
        let mut names = names.collect::<io::Result<Vec<_>>>().map_err(|error| error.to_string())?;
        names.sort();
        Ok(names)
    }

    fn read(&self, path: &str, limit: usize) -> Result<Vec<u8>, String> {
        let read = |limit: usize| {
            let bytes = if self.is_piped && path == self.input {
                read_up_to(io::stdin(), limit)
            } else {
                File::open(self.real_path(path)).and_then(|file| read_up_to(file, limit))
            };
            bytes.map_err(|error| error.to_string())
        };
        if path == self.input && !self.real_path(path).is_file() {
            return self.streamed.get_or_init(|| read(limits::RECORD_BYTES)).clone();
        }
        read(limit)
    }

    fn is_disk(&self) -> bool {
        true
    }

    fn follow_links(&self, path: &str) -> String {
        let target = self.real_path(path).canonicalize().ok();
        target.and_then(|target| workspace_path(&target, &self.top).ok()).unwrap_or_else(|| path.to_owned())
    }
}

fn workspace_path(absolute: &Path, top: &Path) -> Result<String, Failure> {
    let refuse = |cause: &str| Failure::Call(format!("the path {} is {cause}", absolute.display()));
    let below = absolute.strip_prefix(top).map_err(|_| refuse("on another drive than the input"))?;
    let parts: Option<Vec<&str>> = below.iter().map(|part| part.to_str()).collect();
    Ok(parts.ok_or_else(|| refuse("not Unicode"))?.join("/"))
}

/// Reads one byte past the limit, so that the core can tell that there was more.
pub fn read_up_to(source: impl Read, limit: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}
