//! Places in files.

use std::ops::Range;

use serde::{Deserialize, Serialize};

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct FileId(u32);

/// A range of bytes in one file.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Span {
    pub file: FileId,
    start: u32,
    end: u32,
}

/// A span in lines and columns.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Location {
    pub path: String,
    pub start: Position,
    pub end: Position,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Position {
    /// The first line is 1.
    pub line: usize,
    /// It counts characters, and the first column is 1.
    pub column: usize,
    /// The distance from the start of the line in UTF-16 units, which is how browsers count.
    pub utf16_offset: usize,
}

impl FileId {
    pub(super) fn at(position: usize) -> Self {
        Self(narrow(position))
    }

    pub(super) fn position(self) -> usize {
        self.0 as usize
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
