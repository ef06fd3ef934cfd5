//! The files that the user has opened or dropped at one time.

use twinform_core::api::files::Layout;

use super::{Content, File, Origin};

/// A path starts with the name of the chosen folder, if the file was in one.
#[derive(Default)]
pub struct OpenedFiles(pub Vec<(String, Content)>);

impl OpenedFiles {
    /// The name of the folder, if one folder is all that was chosen.
    pub fn sole_folder(&self) -> Option<&str> {
        let mut folders = self.0.iter().map(|(path, _)| path.split_once('/').map(|(folder, _)| folder));
        let first = folders.next()?;
        first.filter(|_| folders.all(|other| other == first))
    }

    pub(super) fn files(&self) -> Vec<(String, File)> {
        let file =
            |(path, content): &(String, Content)| (path.clone(), File::new(path, content.clone(), Origin::Opened));
        self.0.iter().map(file).collect()
    }

    /// The layout of the source files that are not in a folder. Code that does not use the library is not a source.
    pub(super) fn loose_layout(&self) -> Option<Layout> {
        let loose = self.0.iter().filter(|(path, _)| !path.contains('/'));
        let layouts = loose.filter_map(|(path, content)| {
            Layout::of_file(path).filter(|layout| !layout.is_code() || Layout::uses_library(content.bytes()))
        });
        layouts.min()
    }
}
