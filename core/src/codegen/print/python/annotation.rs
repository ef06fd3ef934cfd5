//! Type annotations.

use super::printer::Printer;
use crate::codegen::print::document::Document;
use crate::codegen::print::rows::NO_COMMENTS;
use crate::codegen::print::usage::RESOLVABLE;
use crate::codegen::program::Type;

impl<'a> Printer<'a> {
    /// An annotation inside brackets.
    pub(super) fn annotation(self, value: &'a Type, admits_none: bool) -> Document<'a> {
        self.documents.join(self.alternatives(value, admits_none), self.documents.line() + "| ").group()
    }

    /// `name: annotation` in a statement, where a union can break only in parentheses.
    pub(super) fn target(self, name: &str, value: &'a Type, admits_none: bool) -> Document<'a> {
        let annotation = match self.alternatives(value, admits_none).as_slice() {
            [only] => *only,
            _ => self.parenthesized_if_broken(self.annotation(value, admits_none)),
        };
        self.documents.text(format!("{name}: ")) + annotation
    }

    /// The members of the union for a type.
    fn alternatives(self, value: &'a Type, admits_none: bool) -> Vec<Document<'a>> {
        let documents = self.documents;
        let class = |symbol| documents.text(self.context.class_name(symbol));
        let mut alternatives =
            match value {
                Type::String => vec![documents.text("str")],
                Type::Number => vec![documents.text("float")],
                Type::Bool => vec![documents.text("bool"), class(&RESOLVABLE)],
                Type::Resolvable => vec![class(&RESOLVABLE)],
                Type::Any => return vec![documents.text(self.context.imports.free_name("Any"))],
                Type::Named(symbol) => vec![class(symbol)],
                Type::List(element) => vec![self.generic("Sequence", self.annotation(element, false))],
                Type::Map(element) => {
                    let arguments = [documents.text("str"), self.annotation(element, false)];
                    vec![self.generic(
                        "Mapping",
                        self.items(arguments.map(|argument| (&NO_COMMENTS, argument)).into()).group(),
                    )]
                }
            };
        alternatives.extend(admits_none.then(|| documents.text("None")));
        alternatives
    }

    pub(super) fn generic(self, name: &str, arguments: Document<'a>) -> Document<'a> {
        self.documents.text(self.context.imports.free_name(name)) + self.around("[", arguments, "]").group()
    }
}
