//! Files, positions in them, and what there is to say about those positions.

mod accesses;
mod code;
mod comments;
mod diagnostic;
pub mod ignored;
pub mod limits;
mod option_value;
mod overlay;
pub mod path;
pub mod private;
pub(crate) mod record;
mod stray;
mod words;
mod workspace;

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

pub use accesses::Accesses;
pub use code::Code;
pub use comments::{CommentLine, Comments};
pub use diagnostic::{Diagnostic, Severity, closest};
pub use option_value::OptionValue;
pub use overlay::{Content, Overlay};
pub(crate) use stray::{with_cause, without_fence};
pub(crate) use words::with_number;
pub use words::{counted, numbered};
pub use workspace::{EntryKind, MemoryWorkspace, Workspace};

/// The text of every file that was read, so that a [`Span`] can be turned into a [`Location`].
#[derive(Debug, Default, Clone)]
pub struct Sources {
    files: Vec<Arc<SourceFile>>,
    /// The values that a program's environment gave.
    withheld: Arc<[String]>,
}

#[derive(Debug, Clone)]
pub struct SourceFile {
    pub path: String,
    pub text: String,
    /// It is a variable file, whatever its name.
    pub(crate) holds_values: bool,
    index: OnceLock<Index>,
    hidden: OnceLock<Vec<Hidden>>,
    /// For a file that exists only here: the code that made the text from each offset on.
    origins: Vec<(usize, Span)>,
}

/// A part of a file that no message shows.
#[derive(Debug, Clone)]
pub(crate) struct Hidden {
    pub range: Range<usize>,
    /// It is a value without quotes, which a message may take for a name.
    pub is_unquoted: bool,
}

/// Finds a position without a walk along its line, which in minified JSON is the whole file.
#[derive(Debug, Clone)]
struct Index {
    line_starts: Vec<usize>,
    /// The characters and the UTF-16 units before every [`STRIDE`]th byte.
    counts: Vec<(usize, usize)>,
}

const STRIDE: usize = 256;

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
        self.add_file(path, text, false)
    }

    pub(crate) fn add_variable_file(&mut self, path: String, text: String) -> FileId {
        self.add_file(path, text, true)
    }

    fn add_file(&mut self, path: String, text: String, holds_values: bool) -> FileId {
        let (id, (index, hidden, origins)) = (self.next_id(), Default::default());
        self.files.push(SourceFile { path, text, holds_values, index, hidden, origins }.into());
        id
    }

    pub(crate) fn withhold(&mut self, values: Arc<[String]>) {
        self.withheld = values;
    }

    pub(crate) fn withheld(&self) -> &Arc<[String]> {
        &self.withheld
    }

    pub(crate) fn next_id(&self) -> FileId {
        FileId(narrow(self.files.len()))
    }

    /// From now on, a place in this file is located where the last of these offsets before it was made.
    pub(crate) fn redirect(&mut self, id: FileId, mut origins: Vec<(usize, Span)>) {
        origins.sort();
        if let Some(file) = self.files.get_mut(id.0 as usize) {
            Arc::make_mut(file).origins = origins;
        }
    }

    pub fn files(&self) -> impl Iterator<Item = &SourceFile> {
        self.files.iter().map(Arc::as_ref)
    }

    pub fn file(&self, id: FileId) -> Option<&SourceFile> {
        self.files.get(id.0 as usize).map(Arc::as_ref)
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
    /// The number of the line, from 1, and its start.
    pub(crate) fn line(&self, offset: usize) -> (usize, usize) {
        let starts = &self.index().line_starts;
        let line = starts.partition_point(|&start| start <= offset);
        (line, starts.get(line - 1).copied().unwrap_or_default())
    }

    /// In the order of the text. They are found once, however many messages there are.
    pub(crate) fn hidden(&self, find: impl FnOnce() -> Vec<Hidden>) -> &[Hidden] {
        self.hidden.get_or_init(find)
    }

    fn position(&self, offset: usize) -> Position {
        let before = |offset: usize| {
            let earlier = self.index().counts.get(offset / STRIDE).copied().unwrap_or_default();
            count_on(earlier, self.text.as_bytes().get(offset / STRIDE * STRIDE..offset).unwrap_or_default())
        };
        let (line, start) = self.line(offset);
        let (from, to) = (before(start), before(self.text.floor_char_boundary(offset)));
        Position { line, column: to.0 - from.0 + 1, utf16_offset: to.1 - from.1 }
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| {
            let after_breaks = self.text.match_indices('\n').map(|(index, _)| index + 1);
            let sums = self.text.as_bytes().chunks(STRIDE).scan((0, 0), |sum, bytes| {
                *sum = count_on(*sum, bytes);
                Some(*sum)
            });
            Index {
                line_starts: std::iter::once(0).chain(after_breaks).collect(),
                counts: std::iter::once((0, 0)).chain(sums).collect(),
            }
        })
    }
}

/// Adds the characters, and their UTF-16 units, that start among these bytes of UTF-8.
fn count_on((letters, units): (usize, usize), bytes: &[u8]) -> (usize, usize) {
    let starts = bytes.iter().filter(|byte| !matches!(byte, 0x80..0xc0)).count();
    (letters + starts, units + starts + bytes.iter().filter(|byte| **byte >= 0xf0).count())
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
