//! Files, positions in them, and what there is to say about those positions.

mod comments;
mod diagnostic;
pub mod limits;
mod overlay;
pub mod path;
mod workspace;

use std::ops::Range;
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

pub use comments::{CommentLine, Comments};
pub use diagnostic::{Diagnostic, Severity, closest};
pub use overlay::{Content, Overlay};
pub use workspace::{EntryKind, MemoryWorkspace, Workspace};

/// The text of every file that was read, so that a [`Span`] can be turned into a [`Location`].
#[derive(Debug, Default, Clone)]
pub struct Sources {
    files: Vec<SourceFile>,
}

#[derive(Debug, Clone)]
pub struct SourceFile {
    pub path: String,
    pub text: String,
    line_starts: OnceLock<Vec<usize>>,
    /// For a file that exists only here: the code that made the text from each offset on.
    origins: Vec<(usize, Span)>,
}

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct FileId(u32);

/// A range of bytes in one file.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Span {
    pub file: FileId,
    start: u32,
    end: u32,
}

/// A span as people and editors count it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Location {
    pub path: String,
    pub start: Position,
    pub end: Position,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Position {
    /// From 1.
    pub line: usize,
    /// In characters, from 1.
    pub column: usize,
    /// In UTF-16 units from the start of the line, as browsers count.
    pub utf16_offset: usize,
}

impl Sources {
    pub fn add(&mut self, path: String, text: String) -> FileId {
        let id = self.next_id();
        self.files.push(SourceFile { path, text, line_starts: OnceLock::new(), origins: Vec::new() });
        id
    }

    pub(crate) fn next_id(&self) -> FileId {
        FileId(narrow(self.files.len()))
    }

    /// From now on, a place in this file is located where the last of these offsets before it was made.
    pub(crate) fn redirect(&mut self, id: FileId, mut origins: Vec<(usize, Span)>) {
        origins.sort();
        self.files.get_mut(id.0 as usize).into_iter().for_each(|file| file.origins = std::mem::take(&mut origins));
    }

    pub fn files(&self) -> impl Iterator<Item = &SourceFile> {
        self.files.iter()
    }

    pub fn file(&self, id: FileId) -> Option<&SourceFile> {
        self.files.get(id.0 as usize)
    }

    /// `main.tf:7`, for a message that mentions a second place.
    pub fn describe(&self, span: Span) -> String {
        let place = |location: Location| format!("{}:{}", path::file_name(&location.path), location.start.line);
        self.locate(span).map(place).unwrap_or_default()
    }

    /// The span itself, or the code that made its text.
    pub fn origin(&self, span: Span) -> Span {
        let origins = self.file(span.file).map_or(&[][..], |file| &file.origins);
        let earlier = origins.get(..origins.partition_point(|(offset, _)| *offset <= span.range().start));
        earlier.and_then(<[_]>::last).map_or(span, |(_, origin)| *origin)
    }

    pub fn locate(&self, span: Span) -> Option<Location> {
        let span = self.origin(span);
        let file = self.file(span.file)?;
        Some(Location {
            path: file.path.clone(),
            start: file.position(span.range().start),
            end: file.position(span.range().end),
        })
    }
}

impl SourceFile {
    fn position(&self, offset: usize) -> Position {
        let starts = self.line_starts.get_or_init(|| {
            let after_breaks = self.text.match_indices('\n').map(|(index, _)| index + 1);
            std::iter::once(0).chain(after_breaks).collect()
        });
        let line = starts.partition_point(|&start| start <= offset);
        let start = starts.get(line - 1).copied().unwrap_or_default();
        let before = self.text.get(start..self.text.floor_char_boundary(offset)).unwrap_or_default();
        Position { line, column: before.chars().count() + 1, utf16_offset: before.encode_utf16().count() }
    }
}

impl Span {
    pub fn new(file: FileId, range: Range<usize>) -> Self {
        Self { file, start: narrow(range.start), end: narrow(range.end) }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// The limits keep every real count and offset far below `u32::MAX`.
fn narrow(value: usize) -> u32 {
    u32::try_from(value).unwrap_or(u32::MAX)
}

/// Decodes UTF-8, or the encoding that a byte order mark names. `None` if the bytes are not such text.
pub fn decode(bytes: &[u8]) -> Option<String> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    (!malformed && !text.contains('\0')).then(|| text.into_owned())
}
