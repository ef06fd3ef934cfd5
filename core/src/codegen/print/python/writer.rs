//! Writes the parts of a file that always take whole lines.

use super::names::Namespace;
use super::printer::{Context, Printer, WIDTH};
use crate::codegen::print::document::{Document, Outlives, lay_out, spaces};

pub struct Writer<'a> {
    pub context: &'a Context<'a>,
    pub source: String,
    /// The names of the file's constants.
    pub constants: Namespace,
    follows_definition: bool,
}

impl<'w> Writer<'w> {
    pub fn new(context: &'w Context<'w>) -> Self {
        Self { context, source: String::new(), constants: Namespace::default(), follows_definition: false }
    }

    pub fn line(&mut self, indent: usize, text: &str) {
        self.source.extend([&*spaces(indent), text, "\n"]);
    }

    /// The source of one statement, without a final line break.
    pub fn lay_out(
        &self,
        indent: usize,
        build: impl for<'a> FnOnce(Printer<'a>, Outlives<'a, 'w>) -> Document<'a>,
    ) -> String {
        let (mut source, context) = (String::with_capacity(2 * WIDTH), self.context);
        lay_out(&mut source, indent, WIDTH, |documents, outlives: Outlives<'_, 'w>| {
            build(Printer { context, documents, field_quote: None }, outlives)
        });
        source
    }

    pub fn open_section(&mut self) {
        if !self.source.is_empty() {
            self.source += if self.follows_definition { "\n\n" } else { "\n" };
        }
        self.follows_definition = false;
    }

    /// A function or class has two empty lines on each side.
    pub fn open_definition(&mut self) {
        self.follows_definition = true;
        self.open_section();
        self.follows_definition = true;
    }
}
