//! The changes to the file system that a program has made, other than the files that it has written.

use std::collections::BTreeSet;

/// What the program has done besides writing files.
#[derive(Default)]
pub struct Folders {
    pub(super) made: BTreeSet<String>,
    /// The program has removed these paths, so the workspace is hidden at and below them.
    pub(super) removed: BTreeSet<String>,
    /// The paths outside the given folder that the user has been told about.
    pub(super) reported: Vec<String>,
    /// The written files that hold a given value, or the content of a private file.
    pub(super) concealed: BTreeSet<String>,
}
