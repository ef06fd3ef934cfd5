//! The file system as the core's workspace.

use std::cell::OnceCell;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use twinform_core::api::{EntryKind, Workspace, limits, path};

use crate::failure::Failure;

/// The argument that stands for standard input.
pub const PIPE: &str = "-";

/// Standard input is presented to the core as a file with this name in the current folder.
const STANDARD_INPUT: &str = "<stdin>";

pub struct Disk {
    /// The top of the file system, since a module may refer to anything above itself.
    top: PathBuf,
    given: Vec<Given>,
}

/// A path from the arguments. Unlike any other, it may be a pipe.
struct Given {
    /// Its path in the workspace.
    place: String,
    typed: PathBuf,
    is_standard_input: bool,
    /// A pipe can be read only once.
    streamed: OnceCell<Result<Vec<u8>, String>>,
}

impl Disk {
    /// Turns each path that the user has typed into a path of the workspace. The first may be standard input.
    pub fn open(paths: Vec<&mut String>) -> Result<Self, Failure> {
        let mut disk = Self { top: PathBuf::new(), given: Vec::new() };
        for path in paths {
            let is_standard_input = path == PIPE;
            if is_standard_input && !disk.given.is_empty() {
                return Err(Failure::Call("only PATH can be standard input".to_owned()));
            }
            let typed = PathBuf::from(if is_standard_input { STANDARD_INPUT } else { path.as_str() });
            let absolute = absolute(&typed, is_standard_input)
                .map_err(|error| Failure::Call(format!("cannot read {}: {error}", typed.display())))?;
            if disk.given.is_empty() {
                absolute.ancestors().last().unwrap_or(&absolute).clone_into(&mut disk.top);
            }
            *path = workspace_path(&absolute, &disk.top)?;
            disk.given.push(Given { place: path.clone(), typed, is_standard_input, streamed: OnceCell::new() });
        }
        Ok(disk)
    }

    pub fn open_without_pipe(paths: Vec<&mut String>) -> Result<Self, Failure> {
        Some(Self::open(paths)?)
            .filter(|disk| !disk.is_piped())
            .ok_or_else(|| Failure::Call("this command cannot read standard input".to_owned()))
    }

    pub fn is_piped(&self) -> bool {
        self.given.iter().any(|given| given.is_standard_input)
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

    /// The prefix that makes a workspace path absolute.
    pub fn root(&self) -> String {
        self.top.display().to_string()
    }

    pub fn real_path(&self, path: &str) -> PathBuf {
        self.top.join(path)
    }

    /// The bytes of a given path that is a pipe or another special file. `None` for any other path.
    pub fn streamed(&self, path: &str) -> Option<&Result<Vec<u8>, String>> {
        let given = self.given.iter().find(|given| given.place == path);
        let given = given.filter(|given| given.is_standard_input || !self.real_path(path).is_file())?;
        Some(given.streamed.get_or_init(|| {
            let bytes = if given.is_standard_input {
                read_up_to(io::stdin(), limits::RECORD_BYTES)
            } else {
                self.read_file(path, limits::RECORD_BYTES)
            };
            bytes.map_err(|error| error.to_string())
        }))
    }

    fn read_file(&self, path: &str, limit: usize) -> io::Result<Vec<u8>> {
        read_up_to(File::open(self.real_path(path))?, limit)
    }
}

impl Workspace for Disk {
    fn kind(&self, path: &str) -> Option<EntryKind> {
        match fs::metadata(self.real_path(path)) {
            Ok(metadata) if metadata.is_dir() => Some(EntryKind::Folder),
            Ok(metadata) if metadata.is_file() => Some(EntryKind::File),
            _ => self.given.iter().any(|given| given.place == path).then_some(EntryKind::File),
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
        self.streamed(path).cloned().unwrap_or_else(|| self.read_file(path, limit).map_err(|error| error.to_string()))
    }

    fn display_path(&self, path: &str) -> String {
        let as_typed = self.given.iter().find_map(|given| match path::below(path, &given.place)? {
            "" => Some(given.typed.clone()),
            rest => Some(given.typed.join(rest)),
        });
        let shown = as_typed.unwrap_or_else(|| self.real_path(path));
        shown.strip_prefix(".").unwrap_or(&shown).display().to_string()
    }

    fn is_disk(&self) -> bool {
        true
    }

    fn follow_links(&self, path: &str) -> String {
        let target = self.real_path(path).canonicalize().ok();
        target.and_then(|target| workspace_path(&target, &self.top).ok()).unwrap_or_else(|| path.to_owned())
    }
}

/// A link to a file belongs to the module whose folder it is in, so only the links to folders are followed.
fn absolute(typed: &Path, is_standard_input: bool) -> io::Result<PathBuf> {
    match (typed.parent(), typed.file_name()) {
        (Some(folder), Some(name)) if is_standard_input || !fs::metadata(typed)?.is_dir() => {
            Ok(Path::new(".").join(folder).canonicalize()?.join(name))
        }
        _ => typed.canonicalize(),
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
