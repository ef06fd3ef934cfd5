//! A file of a result.

use crate::source::Content;

#[derive(Debug, Clone)]
pub struct OutputFile {
    /// It is relative to the output folder, and never leaves that folder.
    pub path: String,
    pub content: Content,
}

/// The workspace path of the original, if the content is a copy.
pub fn copied_file(content: &Content) -> Option<&String> {
    if let Content::Copy(source) = content { Some(source) } else { None }
}
