//! Documents: text with the places where it may break, laid out by `prettyless`.
//!
//! A document here also knows whether it must span lines, which formatters ask of every argument and element.
//! Alternatives share their parts, and only their first line decides between them, so layout never backtracks.

use std::borrow::Cow;
use std::ops::{Add, AddAssign};

use prettyless::{Arena, Doc, DocAllocator, DocBuilder, IndentationPolicy, RefDoc, RenderOptions};

/// Makes the leaves of documents.
#[derive(Clone, Copy)]
pub struct Documents<'a> {
    arena: &'a Arena<'a>,
}

#[derive(Clone, Copy)]
pub struct Document<'a> {
    documents: Documents<'a>,
    node: RefDoc<'a>,
    must_break: bool,
}

/// A closure that takes this argument knows that the tree outlives the documents that it makes.
pub type Outlives<'documents, 'tree> = &'documents [&'tree (); 0];

type Builder<'a> = DocBuilder<'a, Arena<'a>>;

/// Lays out one statement that starts at the column `indent`, and appends it to `source` without a final line break.
/// Each statement has an arena of its own, so a large file reuses a small amount of memory.
pub fn lay_out<'tree>(
    source: &mut String,
    indent: usize,
    width: usize,
    build: impl for<'a> FnOnce(Documents<'a>, Outlives<'a, 'tree>) -> Document<'a>,
) {
    let arena = Arena::new();
    let documents = Documents::new(&arena);
    (documents.text(spaces(indent)) + build(documents, &[])).indent(indent).render(width, source);
}

pub fn spaces(count: usize) -> Cow<'static, str> {
    "                ".get(..count).map_or_else(|| " ".repeat(count).into(), Cow::Borrowed)
}

impl<'a> Documents<'a> {
    pub fn new(arena: &'a Arena<'a>) -> Self {
        Self { arena }
    }

    pub fn empty(self) -> Document<'a> {
        self.finish(self.arena.nil(), false)
    }

    /// Text without a line break.
    pub fn text(self, text: impl Into<Cow<'a, str>>) -> Document<'a> {
        let text = text.into();
        if text.is_ascii() {
            return self.finish(self.arena.ascii_text(text), false);
        }
        let width = self.width(&text);
        self.measured(text, width)
    }

    /// Text without a line break, for a formatter that counts its columns in another way.
    pub fn measured(self, text: Cow<'a, str>, width: usize) -> Document<'a> {
        let measured = Doc::TextWithLen(width, self.arena.alloc(Doc::Text(text.into())));
        self.finish(DocBuilder(self.arena, measured.into()), false)
    }

    /// Text whose later lines start at the margin, whatever the indentation.
    pub fn verbatim(self, text: String) -> Document<'a> {
        if text.contains('\n') { self.finish(self.arena.multiline_text(text), true) } else { self.text(text) }
    }

    /// A space, or a line break if its group breaks.
    pub fn line(self) -> Document<'a> {
        self.finish(self.arena.line(), false)
    }

    /// Nothing, or a line break if its group breaks.
    pub fn soft_line(self) -> Document<'a> {
        self.finish(self.arena.line_(), false)
    }

    pub fn hard_line(self) -> Document<'a> {
        self.finish(self.arena.hard_line(), true)
    }

    /// A comma, if its group breaks.
    pub fn trailing_comma(self) -> Document<'a> {
        self.text(",").or_flat(self.empty())
    }

    /// The comma after an item of a list.
    pub fn comma(self, is_last: bool) -> Document<'a> {
        if is_last { self.trailing_comma() } else { self.text(",") }
    }

    /// Brackets around `inside`. If their group breaks, `inside` is indented on lines of its own.
    pub fn bracketed(self, open: &'a str, inside: Document<'a>, close: &'a str, indent: usize) -> Document<'a> {
        self.text(open) + (self.soft_line() + inside).indent(indent) + self.soft_line() + close
    }

    /// Text at the end of the line, where it may pass the margin.
    pub fn line_end(self, text: String) -> Document<'a> {
        self.finish(self.arena.line_suffix(self.arena.text(text)), true)
    }

    pub fn concat(self, parts: impl IntoIterator<Item = Document<'a>>) -> Document<'a> {
        parts.into_iter().fold(self.empty(), Add::add)
    }

    pub fn join(self, parts: impl IntoIterator<Item = Document<'a>>, separator: Document<'a>) -> Document<'a> {
        parts.into_iter().reduce(|joined, part| joined + separator + part).unwrap_or_else(|| self.empty())
    }

    /// The columns that one line of text takes.
    pub fn width(self, text: &str) -> usize {
        if text.is_ascii() {
            return text.len();
        }
        // Terminals draw the Arabic lam and a following alef in one column, but formatters count two.
        let widths = text.split_inclusive('\u{644}').map(|part| match *self.arena.text(part.to_owned()) {
            Doc::TextWithLen(width, _) => width,
            _ => part.len(),
        });
        widths.sum()
    }

    fn finish(self, builder: Builder<'a>, must_break: bool) -> Document<'a> {
        Document { documents: self, node: builder.into_doc(), must_break }
    }
}

impl<'a> Document<'a> {
    /// Appends to `source`, which must be at the start of a line.
    pub fn render(self, width: usize, source: &mut String) {
        let options = RenderOptions::new(width).with_indentation_policy(IndentationPolicy::Deferred);
        let outcome = self.node.render_fmt_with(options, source);
        debug_assert!(outcome.is_ok(), "only a hard line laid flat can fail, and `must_break` prevents that");
    }

    pub fn must_break(self) -> bool {
        self.must_break
    }

    /// Stays on one line if all of it fits. Otherwise it breaks at each of its own lines.
    pub fn group(self) -> Self {
        if self.must_break { self } else { self.map(Builder::group) }
    }

    /// Breaks every group around it.
    pub fn broken(self) -> Self {
        Self { must_break: true, ..self }
    }

    /// Stays on one line however long it is, unless it must break.
    pub fn flat(self) -> Self {
        if self.must_break { self } else { self.map(Builder::flatten) }
    }

    pub fn indent(self, columns: usize) -> Self {
        self.map(|builder| builder.indent(columns))
    }

    /// Counts indentation from the margin again.
    pub fn unindented(self) -> Self {
        self.map(Builder::dedent_to_root)
    }

    /// Chooses this document if its group breaks, and otherwise `flat`.
    pub fn or_flat(self, flat: Self) -> Self {
        self.documents.finish(self.builder().flat_alt(flat.builder()), flat.must_break)
    }

    /// Chooses this document if its group is flat or it fits up to its first possible break, and otherwise `fallback`.
    pub fn or_if_too_wide(self, fallback: Self) -> Self {
        self.map(|builder| builder.partial_union(fallback.builder()))
    }

    fn builder(self) -> Builder<'a> {
        DocBuilder(self.documents.arena, self.node.into())
    }

    fn map(self, change: impl FnOnce(Builder<'a>) -> Builder<'a>) -> Self {
        self.documents.finish(change(self.builder()), self.must_break)
    }
}

impl Add for Document<'_> {
    type Output = Self;

    fn add(self, next: Self) -> Self {
        self.documents.finish(self.builder().append(next.builder()), self.must_break || next.must_break)
    }
}

impl<'a> Add<&'a str> for Document<'a> {
    type Output = Self;

    fn add(self, text: &'a str) -> Self {
        self + self.documents.text(text)
    }
}

impl<Next> AddAssign<Next> for Document<'_>
where
    Self: Add<Next, Output = Self>,
{
    fn add_assign(&mut self, next: Next) {
        *self = *self + next;
    }
}
