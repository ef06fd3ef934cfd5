//! The state that is kept while one Python file is lowered.

use std::collections::BTreeMap;
use std::ops::Range;

use ruff_text_size::Ranged;

use crate::source::{FileId, Span};
use crate::synth::syntax::tree::Level;

#[derive(Default)]
pub struct Lowering {
    pub(super) file: Option<FileId>,
    /// The length of the text that was put before the file.
    pub(super) shift: usize,
    /// The offset of each line ending that is one byte longer in the file.
    pub(super) shortened: Vec<usize>,
    pub(super) imports: Vec<String>,
    pub(super) function: FunctionFacts,
    /// The name of the innermost class, without leading underscores.
    pub(super) class: String,
}

/// What is known so far of the function that is being lowered.
#[derive(Default)]
pub struct FunctionFacts {
    pub(super) outer_variables: BTreeMap<String, Level>,
    pub(super) yields: bool,
}

impl Lowering {
    /// The bytes of the file that a node was parsed from.
    pub(super) fn range(&self, node: &impl Ranged) -> Range<usize> {
        let [start, end] = [node.start(), node.end()].map(|offset| {
            let offset = offset.to_usize().saturating_sub(self.shift);
            offset + self.shortened.partition_point(|ending| *ending < offset)
        });
        start..end
    }

    /// A node has no place if it is in a built-in module, or in the text that was put before the file.
    pub(super) fn span(&self, node: &impl Ranged) -> Span {
        match (self.file, self.range(node)) {
            (Some(file), range) if range.end > 0 => Span::new(file, range),
            _ => Span::default(),
        }
    }
}
