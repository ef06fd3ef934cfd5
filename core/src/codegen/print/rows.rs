//! Where comments and empty lines go among the items of a block.

use crate::codegen::program::{Statement, StatementKind};
use crate::source::{CommentLine, Comments};

/// The comments of an item that the printer adds among the author's items.
pub static NO_COMMENTS: Comments =
    Comments { blank_line_before: false, above: Vec::new(), beside: None, below: Vec::new() };

/// An item, or a comment on a line of its own.
pub struct Row<'a, Item> {
    /// Whether an empty line comes before the row. The first row never has one.
    pub after_gap: bool,
    pub content: Content<'a, Item>,
}

pub enum Content<'a, Item> {
    Comment(&'a str),
    Item { item: Item, beside: Option<&'a str>, is_last: bool },
}

/// Puts items and their comments in reading order. Empty lines merge, and the block never starts or ends with one.
pub fn rows<'a, Item>(items: impl ExactSizeIterator<Item = (&'a Comments, Item)>) -> Vec<Row<'a, Item>> {
    let count = items.len();
    let mut block = Block { rows: Vec::with_capacity(count), gap_is_due: false };
    for (index, (comments, item)) in items.enumerate() {
        block.gap_is_due |= comments.blank_line_before;
        block.push_comments(&comments.above);
        block.push(Content::Item { item, beside: comments.beside.as_deref(), is_last: index + 1 == count });
        block.push_comments(&comments.below);
    }
    block.rows
}

pub fn statement_rows(statements: &[Statement]) -> Vec<Row<'_, &StatementKind>> {
    rows(statements.iter().map(|statement| (&statement.comments, &statement.kind)))
}

/// The rows of comments that belong to no item.
pub fn comment_rows<Item>(lines: &[CommentLine]) -> Vec<Row<'_, Item>> {
    let mut block = Block { rows: Vec::new(), gap_is_due: false };
    block.push_comments(lines);
    block.rows
}

impl<Item> Row<'_, Item> {
    pub fn is_comment(&self) -> bool {
        matches!(self.content, Content::Comment(_))
    }
}

struct Block<'a, Item> {
    rows: Vec<Row<'a, Item>>,
    gap_is_due: bool,
}

impl<'a, Item> Block<'a, Item> {
    fn push_comments(&mut self, lines: &'a [CommentLine]) {
        for line in lines {
            match line {
                CommentLine::Text(text) => self.push(Content::Comment(text)),
                CommentLine::Blank => self.gap_is_due = true,
            }
        }
    }

    fn push(&mut self, content: Content<'a, Item>) {
        let after_gap = std::mem::take(&mut self.gap_is_due) && !self.rows.is_empty();
        self.rows.push(Row { after_gap, content });
    }
}
