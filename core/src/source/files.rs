//! The text of the files that were read, and the lines and columns of places in them.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::path;
use super::span::{FileId, Location, Position, Span};

/// The text of every file that was read, so that a [`Span`] can be turned into a [`Location`].
#[derive(Debug, Default, Clone)]
pub struct Sources {
    files: Vec<Arc<SourceFile>>,
    /// The values from a program's environment, in lower case. No message may show them.
    withheld: Arc<[String]>,
}

#[derive(Debug, Clone)]
pub struct SourceFile {
    pub path: String,
    pub text: String,
    /// Whether it is read as a variable file, whatever its name.
    pub(crate) holds_values: bool,
    /// The offsets at which the lines after the first one start.
    line_starts: OnceLock<Vec<usize>>,
    /// The numbers of characters and of UTF-16 units up to the end of each [`STRIDE`] bytes. They give a column without
    /// a scan of its line, which in minified JSON is the whole file.
    counts: OnceLock<Vec<(usize, usize)>>,
    hidden: OnceLock<Vec<Hidden>>,
    /// For a generated file: offsets in it, each with the code that generated the text from there on.
    origins: Vec<(usize, Span)>,
}

/// A part of a file that no message shows.
#[derive(Debug, Clone)]
pub(crate) struct Hidden {
    pub range: Range<usize>,
    /// Whether it is a value without quotes, which a message may mistake for a name.
    pub is_unquoted: bool,
}

const STRIDE: usize = 256;

impl Sources {
    pub fn add(&mut self, path: String, text: String) -> FileId {
        self.add_file(path, text, false).0
    }

    pub(crate) fn add_variable_file(&mut self, path: String, text: String) -> FileId {
        self.add_file(path, text, true).0
    }

    /// Adds a file, and returns its text as it is stored here.
    pub(crate) fn add_and_borrow(&mut self, path: String, text: String) -> (FileId, &str) {
        self.add_file(path, text, false)
    }

    fn add_file(&mut self, path: String, text: String, holds_values: bool) -> (FileId, &str) {
        let id = self.next_id();
        let file = SourceFile {
            path,
            text,
            holds_values,
            line_starts: OnceLock::new(),
            counts: OnceLock::new(),
            hidden: OnceLock::new(),
            origins: Vec::new(),
        };
        (id, &self.files.push_mut(file.into()).text)
    }

    pub(crate) fn withhold(&mut self, values: Arc<[String]>) {
        self.withheld = values;
    }

    pub(crate) fn withheld(&self) -> &Arc<[String]> {
        &self.withheld
    }

    pub(crate) fn next_id(&self) -> FileId {
        FileId::at(self.files.len())
    }

    /// Marks a file as generated. A place in it is then located at the span of the last offset before that place.
    pub(crate) fn redirect(&mut self, id: FileId, mut origins: Vec<(usize, Span)>) {
        origins.sort();
        if let Some(file) = self.files.get_mut(id.position()) {
            Arc::make_mut(file).origins = origins;
        }
    }

    pub fn files(&self) -> impl Iterator<Item = &SourceFile> {
        self.files.iter().map(Arc::as_ref)
    }

    pub fn file(&self, id: FileId) -> Option<&SourceFile> {
        self.files.get(id.position()).map(Arc::as_ref)
    }

    /// Formats a place as `main.tf:7`, for a message that mentions a second place.
    pub fn describe(&self, span: Span) -> String {
        let place = |location: Location| format!("{}:{}", path::file_name(&location.path), location.start.line);
        self.locate(span).map_or_else(|| "an unknown place".to_owned(), place)
    }

    /// The code that generated the text of the span. In an ordinary file, that is the span itself.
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
    /// The number of the line that holds the offset, counted from 1, and the offset at which that line starts.
    pub(crate) fn line(&self, offset: usize) -> (usize, usize) {
        let starts =
            self.line_starts.get_or_init(|| self.text.match_indices('\n').map(|(index, _)| index + 1).collect());
        let breaks = starts.partition_point(|&start| start <= offset);
        (breaks + 1, starts.iter().take(breaks).next_back().map_or(0, |start| *start))
    }

    /// The hidden parts, in the order of the text. `find` runs only once, however many messages there are.
    pub(crate) fn hidden(&self, find: impl FnOnce() -> Vec<Hidden>) -> &[Hidden] {
        self.hidden.get_or_init(find)
    }

    fn position(&self, offset: usize) -> Position {
        let (line, start) = self.line(offset);
        let (from, to) = (self.count_before(start), self.count_before(self.text.floor_char_boundary(offset)));
        Position { line, column: to.0 - from.0 + 1, utf16_offset: to.1 - from.1 }
    }

    /// The numbers of characters and of UTF-16 units before an offset.
    fn count_before(&self, offset: usize) -> (usize, usize) {
        let strides = offset / STRIDE;
        let counted = self.counts().iter().take(strides).next_back().map_or((0, 0), |counts| *counts);
        self.text.as_bytes().get(strides * STRIDE..offset).map_or(counted, |rest| add_counts(counted, rest))
    }

    fn counts(&self) -> &[(usize, usize)] {
        self.counts.get_or_init(|| {
            let sums = self.text.as_bytes().chunks(STRIDE).scan((0, 0), |sum, bytes| {
                *sum = add_counts(*sum, bytes);
                Some(*sum)
            });
            sums.collect()
        })
    }
}

/// Adds the characters, and their UTF-16 units, that start among these bytes of UTF-8.
fn add_counts((characters, units): (usize, usize), bytes: &[u8]) -> (usize, usize) {
    let starts = bytes.iter().filter(|byte| !matches!(byte, 0x80..0xc0)).count();
    (characters + starts, units + starts + bytes.iter().filter(|byte| **byte >= 0xf0).count())
}
