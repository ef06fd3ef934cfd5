//! Statements, and whether parentheses let their last expression move to lines of its own.

use super::comment::{comment_beside, line_comment, without_empty_comments};
use super::expression::{Expression, Link, Start};
use super::names;
use super::printer::{Printer, WIDTH};
use super::text::columns;
use super::writer::Writer;
use crate::codegen::print::document::{Document, Outlives};
use crate::codegen::print::rows::{Content, Row};
use crate::codegen::program::{StatementKind, Value};

/// When the formatter puts parentheses around what follows `=` or `assert`.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Parentheses {
    Never,
    /// The first line is too long without them, and no line is with them.
    IfAllThenFits,
    IfFirstLineIsTooLong,
    IfBroken,
}

impl<'w> Writer<'w> {
    pub(super) fn rows(&mut self, rows: &[Row<'w, &'w StatementKind>], indent: usize) {
        for (index, row) in without_empty_comments(rows).enumerate() {
            if row.after_gap && index > 0 {
                self.source.push('\n');
            }
            match row.content {
                Content::Comment(text) => self.line(indent, &line_comment(text)),
                Content::Item { item, beside, .. } => self.statement(item, beside, indent),
            }
        }
    }

    /// `name: annotation = value`. The annotation breaks only if the value cannot move below it.
    pub(super) fn annotated(
        &self,
        indent: usize,
        target: impl for<'a> Fn(Printer<'a>, Outlives<'a, 'w>) -> Document<'a>,
        value: impl for<'a> Fn(Printer<'a>, Outlives<'a, 'w>) -> Expression<'a>,
    ) -> String {
        if fits(&self.lay_out(indent, |printer, outlives| target(printer, outlives).flat() + " = (")) {
            return self
                .fit(indent, |printer, outlives| (target(printer, outlives).flat() + " = ", value(printer, outlives)));
        }
        self.lay_out(indent, |printer, outlives| {
            target(printer, outlives) + " = " + printer.bare(&value(printer, outlives))
        })
    }

    /// `spell` gives the start of a statement, and the expression that ends it.
    fn fit(
        &self,
        indent: usize,
        spell: impl for<'a> Fn(Printer<'a>, Outlives<'a, 'w>) -> (Document<'a>, Expression<'a>),
    ) -> String {
        let mut parentheses = Parentheses::Never;
        let preferred = self.lay_out(indent, |printer, outlives| {
            let (start, last) = spell(printer, outlives);
            parentheses = Parentheses::around(&last);
            match parentheses {
                Parentheses::IfBroken => start + printer.parenthesized_if_broken(printer.enclosed(&last)),
                _ => start + printer.bare(&last),
            }
        });
        if matches!(parentheses, Parentheses::Never | Parentheses::IfBroken) || preferred.lines().take(1).all(fits) {
            return preferred;
        }
        let parenthesized = self.lay_out(indent, |printer, outlives| {
            let (start, last) = spell(printer, outlives);
            start + printer.around("(", printer.enclosed(&last), ")").broken()
        });
        let helps = parentheses == Parentheses::IfFirstLineIsTooLong || parenthesized.lines().all(fits);
        if helps { parenthesized } else { preferred }
    }

    fn statement(&mut self, statement: &'w StatementKind, beside: Option<&str>, indent: usize) {
        let ending_in = |start: String, value: &'w Value| {
            self.fit(indent, |printer, _| (printer.documents.text(start.clone()), printer.expression(value)))
        };
        let code = match statement {
            StatementKind::Let(variable, value) => {
                ending_in([&*self.context.variable_name(*variable), " = "].concat(), value)
            }
            StatementKind::SetField(name, value) => ending_in(format!("self.{} = ", names::member(name)), value),
            StatementKind::Assert(value) => ending_in("assert ".to_owned(), value),
            StatementKind::AssertHas(map, key) => self.fit(indent, |printer, _| {
                let operands = vec![Expression::atom(printer.string(key)), printer.expression(map)];
                (printer.documents.text("assert "), Expression::Operation("in ", operands))
            }),
            StatementKind::Run(value) => self.lay_out(indent, |printer, _| printer.bare(&printer.expression(value))),
            StatementKind::CopyFolder { from, to } => self.lay_out(indent, |printer, _| printer.folder_copy(from, to)),
        };

        // The formatter would take the code apart to make room for a comment, so a comment without room goes above.
        match comment_beside(beside) {
            Some(comment) if has_room(&code, &comment) => self.line(0, &(code + &comment)),
            Some(comment) => {
                self.line(indent, comment.trim_start());
                self.line(0, &code);
            }
            None => self.line(0, &code),
        }
    }
}

impl<'a> Printer<'a> {
    fn folder_copy(self, from: &'a Value, to: &'a Value) -> Document<'a> {
        let arguments = vec![self.value(from), self.value(to), self.documents.text("dirs_exist_ok=True")];
        self.bare(&self.call_with(Expression::atom(self.documents.text("shutil.copytree")), arguments))
    }
}

impl Parentheses {
    fn around(expression: &Expression) -> Self {
        match expression {
            Expression::Chain(chain) if chain.is_long() => Self::IfBroken,
            Expression::Chain(chain) if chain.start == Start::Atom => Self::IfAllThenFits,
            Expression::Chain(_) => Self::Never,
            Expression::Operation(_, operands) => match operands.as_slice() {
                [_, Expression::Chain(last)] if last.last_link() == Some(Link::Call) => Self::IfFirstLineIsTooLong,
                _ => Self::IfBroken,
            },
        }
    }
}

/// Whether a comment can follow the last line of a statement.
fn has_room(code: &str, comment: &str) -> bool {
    let last_line = code.rsplit_once('\n').map_or(code, |(_, last)| last);
    let is_parenthesized = code.lines().next().is_some_and(|line| line.ends_with(" ("));
    !is_parenthesized && columns(last_line) + columns(comment) <= WIDTH
}

fn fits(line: &str) -> bool {
    columns(line) <= WIDTH
}
