//! Why saved work or a link cannot be read or written.

use std::fmt;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum StorageError {
    Damaged,
    Newer,
    TooLarge,
    Deleted,
    /// The browser's storage is full or switched off.
    Refused,
}

impl fmt::Display for StorageError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Damaged => "it is cut short or damaged",
            Self::Newer => "a newer release of Twinform wrote it",
            Self::TooLarge => "the files are too large",
            Self::Deleted => "another browser tab has deleted it",
            Self::Refused => "the browser's storage is full or switched off",
        })
    }
}
