//! Writes the parts of a file that always take whole lines.

use super::comment::line_comment;
use super::printer::{Place, Printer, WIDTH};
use crate::codegen::print::document::{Document, Outlives, lay_out, spaces};
use crate::codegen::print::imports::Imports;
use crate::codegen::print::rows::{Content, Row};
use crate::codegen::program::{File, StatementKind, Value};

pub struct Writer<'a> {
    pub file: &'a File,
    pub imports: &'a Imports<'a>,
    pub source: String,
}

impl<'w> Writer<'w> {
    pub fn open_section(&mut self) {
        if !self.source.is_empty() {
            self.source.push('\n');
        }
    }

    pub fn text_section(&mut self, lines: &str) {
        if !lines.is_empty() {
            self.open_section();
        }
        self.source += lines;
    }

    pub fn section(&mut self, rows: &[Row<'w, &'w StatementKind>]) {
        if !rows.is_empty() {
            self.open_section();
        }
        self.rows(rows, 0);
    }

    pub fn rows(&mut self, rows: &[Row<'w, &'w StatementKind>], indent: usize) {
        for row in rows {
            if row.after_gap {
                self.source.push('\n');
            }
            match row.content {
                Content::Comment(text) => self.source.extend([&*spaces(indent), &line_comment(text), "\n"]),
                Content::Item { item, beside, .. } => {
                    self.line(indent, |printer, _| printer.statement(item) + ";" + printer.comment_beside(beside));
                }
            }
        }
    }

    pub fn line(&mut self, indent: usize, build: impl for<'a> FnOnce(Printer<'a>, Outlives<'a, 'w>) -> Document<'a>) {
        let (variables, imports) = (&*self.file.variable_names, self.imports);
        lay_out(&mut self.source, indent, WIDTH, |documents, outlives: Outlives<'_, 'w>| {
            build(Printer { variables, imports, documents, place: Place::default() }, outlives)
        });
        self.source.push('\n');
    }

    /// The source of a value, for a comment that quotes it. A short value takes one line.
    pub fn source_of(&self, value: &'w Value) -> String {
        let mut writer = Writer { source: String::new(), ..*self };
        writer.line(0, |printer, _| printer.inline().value(value));
        writer.source
    }
}
