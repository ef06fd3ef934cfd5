//! Collects the statements of one constructor, and places the author's comments among them.

use std::collections::BTreeMap;

use super::draft::Draft;
use super::names::{Names, Role};
use super::program::{StatementKind, Value, Variable};
use super::prune::prune;
use crate::source::{CommentLine, Comments, FileId};

pub struct Emitter {
    pub names: Names,
    /// The source file of the current declaration.
    pub origin: Option<FileId>,
    drafts: Vec<Draft>,
    /// The variables that hold a [`Value::Reference`], by the name that it refers to.
    references: BTreeMap<String, Variable>,
    /// The comments of things that have no line in the code. The next thing that has a line takes them.
    pending: Comments,
}

/// How many lines of comments were pending at some moment.
#[derive(Clone, Copy)]
pub struct CommentMark(usize);

/// The position of a paragraph's first statement.
pub struct ParagraphStart(usize);

impl Emitter {
    pub fn new(names: Names) -> Self {
        Self { names, origin: None, drafts: Vec::new(), references: BTreeMap::new(), pending: Comments::default() }
    }

    pub fn push(&mut self, kind: StatementKind, comments: Comments) {
        self.drafts.push(Draft { origin: self.origin, comments, kind });
    }

    /// Adds a statement that evaluates `value` for its effect.
    pub fn run(&mut self, value: Value) {
        self.push(StatementKind::Run(value), Comments::default());
    }

    /// Adds a statement that puts `value` in a new variable.
    pub fn declare(&mut self, role: Role, candidates: Vec<String>, value: Value) -> Variable {
        self.declare_commented(role, candidates, value, Comments::default())
    }

    pub fn declare_commented(
        &mut self,
        role: Role,
        candidates: Vec<String>,
        value: Value,
        comments: Comments,
    ) -> Variable {
        let variable = self.names.add(role, candidates);
        self.push(StatementKind::Let(variable, value), comments);
        variable
    }

    /// The variable for a reference to `name`. On first use, `define` gives its candidates and its value.
    pub fn reference(&mut self, name: &str, define: impl FnOnce() -> (Vec<String>, Value)) -> Variable {
        if let Some(variable) = self.references.get(name) {
            return *variable;
        }
        let (candidates, value) = define();
        let variable = self.declare(Role::Reference, candidates, value);
        self.references.insert(name.to_owned(), variable);
        variable
    }

    /// Keeps the comments of something that has no line in the code.
    pub fn defer_comments(&mut self, comments: &Comments) {
        self.pending.absorb(comments);
    }

    pub fn take_comments(&mut self) -> Comments {
        std::mem::take(&mut self.pending)
    }

    pub fn swap_comments(&mut self, comments: Comments) -> Comments {
        std::mem::replace(&mut self.pending, comments)
    }

    pub fn mark_comments(&self) -> CommentMark {
        CommentMark(self.pending.above.len())
    }

    /// Drops the comments that were deferred after the mark.
    pub fn rewind_comments(&mut self, mark: CommentMark) {
        self.pending.above.truncate(mark.0);
    }

    /// A paragraph is the statements of one declaration, with the declaration's comments around them.
    pub fn open_paragraph(&mut self, comments: &Comments) -> ParagraphStart {
        self.pending.above.extend(comments.above.iter().cloned());
        ParagraphStart(self.drafts.len())
    }

    /// If the paragraph has no statements, its comments wait for the next paragraph.
    pub fn close_paragraph(&mut self, start: ParagraphStart, comments: &Comments, blank_line_before: bool) {
        let Some(first) = self.drafts.get_mut(start.0) else {
            return self.pending.absorb(&Comments { above: Vec::new(), ..comments.clone() });
        };
        first.comments.blank_line_before = blank_line_before;
        first.comments.above.splice(..0, std::mem::take(&mut self.pending).above);
        if let Some(Draft { comments: last, .. }) = self.drafts.last_mut() {
            let displaced = comments.beside.clone().and_then(|beside| last.beside.replace(beside));
            last.above.extend(displaced.map(CommentLine::Text));
            last.below.extend(comments.below.iter().cloned());
        }
    }

    /// The statements, with only the variables that they need. Comments that are still pending go at the end.
    pub fn finish(mut self) -> (Vec<Draft>, Names) {
        if self.pending.has_text()
            && let Some(last) = self.drafts.last_mut()
        {
            last.comments.below.push(CommentLine::Blank);
            last.comments.below.extend(self.pending.above);
        }
        (prune(self.drafts, &self.names), self.names)
    }
}
