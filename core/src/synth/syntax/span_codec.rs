//! How the spans of a tree are serialized: as offsets, without their file.
//!
//! A `FileId` has a meaning only in the program that made it. So the program that decodes a tree says which file it is
//! of.

use std::cell::Cell;
use std::ops::Range;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::source::{FileId, Span};

thread_local! {
    /// The file whose tree is being decoded. A derived `Deserialize` cannot pass an argument down to a field.
    static FILE: Cell<FileId> = Cell::default();
}

/// Runs `decode`, and puts each span that it reads into `file`.
pub fn in_file<T>(file: FileId, decode: impl FnOnce() -> T) -> T {
    FILE.set(file);
    decode()
}

/// The default span marks a node that has no place, and stays the default in any file.
pub fn serialize<S: Serializer>(span: &Span, serializer: S) -> Result<S::Ok, S::Error> {
    (*span != Span::default()).then(|| span.range()).serialize(serializer)
}

pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Span, D::Error> {
    let range = Option::<Range<usize>>::deserialize(deserializer)?;
    Ok(range.map_or_else(Span::default, |range| Span::new(FILE.get(), range)))
}
