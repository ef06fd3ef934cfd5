//! The user's sources that made way for another, newest last.

use super::files::Files;

#[derive(Default)]
pub struct Shelf(Vec<Files>);

impl Shelf {
    /// Returns whether the source was worth keeping.
    pub fn put(&mut self, source: Files) -> bool {
        let is_kept = source.is_irreplaceable();
        self.0.extend(is_kept.then_some(source));
        is_kept
    }

    pub fn take(&mut self, index: usize) -> Option<Files> {
        (index < self.0.len()).then(|| self.0.remove(index))
    }

    pub fn take_newest(&mut self) -> Option<Files> {
        self.0.pop()
    }

    pub fn forget(&mut self, source: &Files) {
        self.0.retain(|other| other != source);
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Files> {
        self.0.iter()
    }

    pub fn titles(&self) -> Vec<String> {
        self.0.iter().map(Files::title).collect()
    }
}
