//! The state that is kept while one TypeScript file is lowered, and the nodes that several of its parts build.

use std::collections::BTreeSet;

use oxc_span::GetSpan;

use crate::source::{FileId, Span};
use crate::synth::syntax::tree::{Function, Kind, Level, Pattern, Statement};

pub struct Lowering {
    pub(super) file: Option<FileId>,
    /// The names that are used as values. The compiler drops the import of any other name.
    pub(super) used: BTreeSet<String>,
    pub(super) imports: Vec<String>,
}

impl Lowering {
    pub(super) fn span(&self, node: &impl GetSpan) -> Span {
        let span = node.span();
        self.file.map_or_else(Span::default, |file| Span::new(file, span.start as usize..span.end as usize))
    }
}

/// Wraps statements in a function that is called at once, so that they are an expression with its own scope.
pub fn called_at_once(body: Vec<Statement>, span: Span) -> Kind {
    Kind::Function(Box::new(Function { body, is_arrow: true, ..Default::default() })).at(span).called_with([]).kind
}

pub fn local(name: &str) -> Pattern {
    Pattern::Variable(name.to_owned(), Level::Innermost)
}
