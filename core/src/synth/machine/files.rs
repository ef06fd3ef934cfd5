//! The files that a program sees: the workspace's, and over them those that it has written.

use std::collections::BTreeSet;

use super::state::Machine;
use super::value::{Result, Unwind, Value};
use crate::source::{
    Code, Content, EntryKind, MemoryWorkspace, Overlay, Workspace, decode, ignored, limits, path, private,
};

impl<'a> Machine<'a> {
    /// The project's folder as the program sees it, which is an absolute path.
    pub fn working_folder(&self) -> &'a str {
        self.keep(format!("/{}", self.context.project.folder))
    }

    /// The workspace path of a path that the program gives.
    pub fn locate(&self, given: Value<'a>) -> Result<'a, String> {
        let given = self.known_text(given)?;
        if given.len() > PATH_BYTES {
            return Err(self.past_limit("uses a path of more than", PATH_BYTES, "bytes"));
        }
        let start = if given.starts_with('/') { "" } else { &self.context.project.folder };
        Ok(path::resolve(start, given).unwrap_or_else(|| given.trim_start_matches(['.', '/']).to_owned()))
    }

    fn with_files<T>(&self, work: impl FnOnce(&Overlay<'_>) -> T) -> T {
        work(&Overlay::new(self.context.workspace, "", &self.written.borrow()))
    }

    pub fn entry_kind(&self, place: &str) -> Option<EntryKind> {
        self.work.set(self.work.get().saturating_add(FILE_WORK + place.len()));
        let folders = self.folders.borrow();
        let kind = if !folders.removed.is_empty() && upwards(place).any(|folder| folders.removed.contains(folder)) {
            Overlay::new(&MemoryWorkspace::default(), "", &self.written.borrow()).kind(place)
        } else {
            self.with_files(|files| files.kind(place))
        };
        kind.or(folders.made.contains(place).then_some(EntryKind::Folder))
    }

    pub fn list_folder(&self, folder: &str) -> Result<'a, Vec<String>> {
        self.report_if_outside(folder);
        if self.entry_kind(folder) != Some(EntryKind::Folder) {
            return Err(self.missing(folder));
        }
        let folders = self.folders.borrow();
        let mut names: BTreeSet<String> = match self.with_files(|files| files.list(folder)) {
            Err(cause) if !folders.made.contains(folder) => return Err(self.unreadable(folder, &cause)),
            listed => listed.into_iter().flatten().collect(),
        };
        let written =
            self.written.borrow().range(folder.to_owned()..).take_while(|entry| entry.0.starts_with(folder)).count();
        self.spend((names.len() + written) * 16 + folders.made.len())?;
        names.extend(
            folders
                .made
                .iter()
                .filter(|made| path::parent(made) == folder)
                .map(|made| path::file_name(made).to_owned()),
        );
        names.retain(|name| folders.removed.is_empty() || self.entry_kind(&path::join(folder, name)).is_some());
        Ok(names.into_iter().collect())
    }

    /// Every file below a folder, by its path from there, in the order of a walk.
    pub fn files_below(&self, folder: &str) -> Result<'a, Vec<String>> {
        let (mut pending, mut files, mut seen) = (vec![String::new()], Vec::new(), 0);
        while let Some(place) = pending.pop() {
            seen += 1;
            if seen > limits::CARRIED_FILES {
                return Err(self.past_limit("goes through a folder of more than", limits::CARRIED_FILES, "files"));
            }
            let whole = path::join(folder, &place);
            match self.entry_kind(&whole) {
                Some(EntryKind::Folder) => {
                    pending.extend(self.list_folder(&whole)?.iter().rev().map(|name| path::join(&place, name)))
                }
                Some(EntryKind::File) => files.push(place),
                None => {}
            }
        }
        Ok(files)
    }

    pub fn read_file(&self, file: &str, limit: usize) -> Result<'a, Vec<u8>> {
        if self.entry_kind(file) != Some(EntryKind::File) {
            return Err(self.missing(file));
        }
        self.report_if_outside(file);
        let bytes = self.with_files(|files| files.read(file, limit));
        let bytes = bytes.map_err(|cause| self.unreadable(file, &cause))?;
        if bytes.len() > limit {
            return Err(self.past_limit("reads a file of more than", limit >> 20, "MiB"));
        }
        self.spend(bytes.len() / 64).map(|()| bytes)
    }

    /// Reads code or data as text, without a byte order mark.
    pub fn read_source(&self, file: &str) -> Result<'a, String> {
        let text = decode(&self.read_file(file, limits::CODE_TEXT_BYTES)?);
        text.ok_or_else(|| {
            self.stop(Code::InvalidEncoding, format!("{} is not UTF-8 text.", self.shown(file)), "Save it as UTF-8.")
        })
    }

    fn write_file(&self, file: String, content: Content) {
        self.heap.count(file.len() + 256 + if let Content::Bytes(bytes) = &content { bytes.len() } else { 0 });
        self.written.borrow_mut().insert(file, content);
    }

    /// Writes a file. It counts as private if its content is concealed.
    pub fn write_bytes(&self, file: String, bytes: &[u8], is_concealed: bool) {
        self.set_concealed(&file, is_concealed);
        self.write_file(file, Content::Bytes(bytes.to_vec()));
    }

    fn set_concealed(&self, file: &str, is_concealed: bool) {
        let concealed = &mut self.folders.borrow_mut().concealed;
        _ = if is_concealed { concealed.insert(file.to_owned()) } else { concealed.remove(file) };
    }

    /// Whether the user keeps the file out of Git.
    pub fn is_ignored(&self, file: &str) -> bool {
        let is_installed = path::parts(file).any(|part| matches!(part, "node_modules" | ".gen" | "imports"));
        !is_installed
            && !self.written.borrow().contains_key(file)
            && ignored::is_ignored(self.context.workspace, file, &self.context.project.folder)
    }

    pub fn holds_given_value(&self, file: &str) -> bool {
        self.folders.borrow().concealed.contains(file)
    }

    /// Whether the file is of a kind that holds secrets, or the program has written a secret into it.
    pub fn is_private(&self, file: &str) -> bool {
        self.work.set(self.work.get().saturating_add(FILE_WORK));
        let opening = self.with_files(|files| files.read(file, private::OPENING_BYTES)).unwrap_or_default();
        let origin = match self.content_of(file) {
            Content::Copy(source) => self.context.workspace.follow_links(&source),
            _ => return self.holds_given_value(file) || private::is_private(file, &opening),
        };
        private::is_private(file, &opening) || private::is_private(&origin, &opening)
    }

    /// The content for a copy of the file.
    pub fn content_of(&self, file: &str) -> Content {
        self.with_files(|files| files.content(file))
    }

    /// Also makes the folders above it.
    pub fn make_folder(&self, folder: &str) -> Result<'a, ()> {
        for place in upwards(folder) {
            self.heap.count(place.len() + 64);
            self.spend(16)?;
            self.folders.borrow_mut().made.insert(place.to_owned());
        }
        Ok(())
    }

    /// Removes files only from the program's view. The workspace does not change.
    pub fn remove_files(&self, place: &str) -> Result<'a, ()> {
        self.entry_kind(place).ok_or_else(|| self.missing(place))?;
        self.make_folder(path::parent(place))?;
        let (mut written, mut folders) = (self.written.borrow_mut(), self.folders.borrow_mut());
        self.spend((written.len() + folders.made.len()) * 2)?;
        written.retain(|file, _| path::below(file, place).is_none());
        folders.made.retain(|folder| path::below(folder, place).is_none());
        folders.removed.insert(place.to_owned());
        Ok(())
    }

    /// Copies a file, or a folder with all that is in it.
    pub fn copy_files(&self, from: &str, to: &str) -> Result<'a, ()> {
        self.entry_kind(from).ok_or_else(|| self.missing(from))?;
        self.report_if_outside(from);
        for file in self.files_below(from)? {
            let (source, target) = (path::join(from, &file), path::join(to, &file));
            let is_concealed = self.folders.borrow().concealed.contains(&source);
            self.set_concealed(&target, is_concealed);
            self.write_file(target, self.content_of(&source));
        }
        Ok(())
    }

    /// Formats a path for a message. It is relative if it is in the program's folder.
    pub fn shown(&self, place: &str) -> String {
        path::below(place, &self.context.project.folder).map_or_else(|| format!("/{place}"), str::to_owned)
    }

    /// Tells the user, once for each file or folder, if the program reads outside the given folder.
    fn report_if_outside(&self, place: &str) {
        let is_within = |folder: &str| path::below(place, folder).is_some();
        let reported = &mut self.folders.borrow_mut().reported;
        self.work.set(self.work.get().saturating_add(reported.len() * 2));
        let is_reported = || reported.iter().any(|folder| is_within(folder));
        if !is_within(&self.context.project.given) && !self.written.borrow().contains_key(place) && !is_reported() {
            self.heap.count(place.len());
            reported.push(place.to_owned());
            self.notice(
                Code::ReadOutsideFolder,
                format!("The program reads /{place}, which is outside the given folder."),
                "Check that its contents may be included in the result.",
            );
        }
    }

    fn unreadable(&self, place: &str, cause: &str) -> Unwind<'a> {
        self.stop(
            Code::UnreadableFile,
            format!("{} cannot be read: {cause}.", self.shown(place)),
            "Check its permissions.",
        )
    }

    pub fn missing(&self, place: &str) -> Unwind<'a> {
        let class = if self.is_python() { "FileNotFoundError" } else { "Error" };
        let unwind = self.throw(class, format!("there is no file or folder {}", self.shown(place)));
        if let Unwind::Thrown(Value::Object(error), _) = unwind {
            error.fields.set("code", "ENOENT");
        }
        unwind
    }
}

/// One access to the file system takes about as long as this much other work.
const FILE_WORK: usize = 200;

/// The longest path, as on Linux.
const PATH_BYTES: usize = 4_096;

/// A path and each folder above it, except the root.
fn upwards(place: &str) -> impl Iterator<Item = &str> {
    path::ancestors(place).take_while(|place| !place.is_empty())
}
