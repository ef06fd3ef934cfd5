//! Dataclasses, classes and tests.

use std::cell::LazyCell;
use std::collections::BTreeMap;

use super::comment::{docstring, docstring_lines};
use super::expression::Expression;
use super::names::{self, Namespace};
use super::printer::{INDENT, Printer, WIDTH};
use super::writer::Writer;
use crate::codegen::print::document::Document;
use crate::codegen::print::rows::{NO_COMMENTS, statement_rows};
use crate::codegen::print::usage::SCOPE_TYPE;
use crate::codegen::program::{Class, Parameter, Record, RecordField, Type, Value, Variable};

/// This leaves room on the line of the `def` for a number that makes the name unique.
const LONGEST_TEST_NAME: usize = WIDTH - "def _9999() -> None:".len();

/// The names of the defaults that are set before their class.
type Constants = BTreeMap<Variable, String>;

impl<'w> Writer<'w> {
    pub(super) fn record(&mut self, record: &'w Record) {
        self.open_definition();
        self.line(0, "@dataclass(frozen=True, kw_only=True)");
        self.line(0, &format!("class {}:", names::avoid_keyword(&record.name)));
        if record.fields.is_empty() {
            self.line(INDENT, "pass");
        }
        for (index, field) in record.fields.iter().enumerate() {
            let code = self.record_field(self.context.fields.get(&record.name, &field.key), field);
            self.attribute(&code, &field.description, index + 1 == record.fields.len());
        }
    }

    pub(super) fn class(&mut self, class: &'w Class) {
        let constants = self.default_constants(class);
        self.open_definition();
        let head = self.lay_out(0, |printer, _| {
            let documents = printer.documents;
            let base = class.base.iter().map(|base| documents.text(printer.context.class_name(base)));
            let name = documents.text(format!("class {}", names::avoid_keyword(&class.name)));
            name + documents.concat(base.map(|base| printer.around("(", base, ")").group())) + ":"
        });
        self.line(0, &head);
        let description = docstring(&docstring_lines(&class.description, INDENT), INDENT);
        if !description.is_empty() {
            self.source.extend([&description, "\n"]);
        }
        for (index, field) in class.fields.iter().enumerate() {
            let code = self.lay_out(INDENT, |printer, _| {
                let annotation = printer.generic("Final", printer.annotation(&field.value, false));
                printer.documents.text(names::member(&field.name)) + ": " + annotation
            });
            self.attribute(&code, &field.description, index + 1 == class.fields.len());
        }
        if !class.fields.is_empty() {
            self.source.push('\n');
        }
        self.constructor(class, &constants);
    }

    pub(super) fn main(&mut self) {
        let file = self.context.file;
        if file.main.is_empty() {
            return;
        }
        self.open_section();
        if file.tests.is_empty() {
            self.line(0, "if __name__ == \"__main__\":");
        }
        self.rows(&statement_rows(&file.main), if file.tests.is_empty() { INDENT } else { 0 });
    }

    pub(super) fn tests(&mut self) {
        let file = self.context.file;
        let mut namespace = LazyCell::new(|| {
            Namespace::holding(file.variable_names.all.iter().map(|name| names::member(name).into_owned()))
        });
        for test in &file.tests {
            self.open_definition();
            let name = namespace.claim(&test_name(&test.name));
            self.line(0, &format!("def {name}() -> None:"));
            if test.body.is_empty() {
                self.line(INDENT, "pass");
            }
            self.rows(&statement_rows(&test.body), INDENT);
        }
    }

    /// Editors show the string after an attribute as its documentation.
    fn attribute(&mut self, code: &str, description: &str, is_last: bool) {
        self.line(0, code);
        let description = docstring(&docstring_lines(description, INDENT), INDENT);
        self.source += &description;
        if !description.is_empty() && !is_last {
            self.source.push('\n');
        }
    }

    fn record_field(&self, name: &str, field: &'w RecordField) -> String {
        if name == field.key && !field.is_optional {
            return self.lay_out(INDENT, |printer, _| printer.target(name, &field.value, false));
        }
        self.annotated(
            INDENT,
            |printer, _| printer.target(name, &field.value, field.is_optional),
            |printer, _| {
                let documents = printer.documents;
                if name == field.key {
                    return Expression::atom(documents.text("None"));
                }
                let key = (&NO_COMMENTS, documents.text("\"key\": ") + printer.string(&field.key));
                let metadata = documents.text("metadata=") + printer.listed("{", vec![key], "}", false);
                let arguments = field.is_optional.then(|| documents.text("default=None")).into_iter().chain([metadata]);
                printer.call_with(Expression::atom(documents.text("field")), arguments.collect())
            },
        )
    }

    /// Linters take a default that is built in the signature for a mistake, unless its annotation is read-only.
    fn default_constants(&mut self, class: &'w Class) -> Constants {
        let mut constants = Constants::new();
        for parameter in class.all_parameters() {
            let default = match (&parameter.value, &parameter.default) {
                (Type::List(_) | Type::Map(_), Some(Value::List(_) | Value::Map(_))) => continue,
                (_, None | Some(Value::Absent | Value::Bool(_) | Value::Number(_) | Value::Text(_))) => continue,
                (_, Some(default)) => default,
            };
            if constants.is_empty() {
                self.open_section();
            }
            let wanted = format!("default_{}", self.context.variable_name(parameter.variable));
            let name = self.constants.claim(&wanted.to_uppercase());
            let code = self.annotated(
                0,
                |printer, _| printer.target(&name, &parameter.value, false),
                |printer, _| printer.expression(default),
            );
            self.line(0, &code);
            constants.insert(parameter.variable, name);
        }
        constants
    }

    fn constructor(&mut self, class: &'w Class, constants: &Constants) {
        let head = self.lay_out(INDENT, |printer, _| printer.signature(class, constants));
        self.line(0, &head);
        let description = docstring(&self.parameter_descriptions(class), 2 * INDENT);
        self.source += &description;
        if class.base.is_some() {
            self.line(2 * INDENT, "super().__init__(scope, id)");
            if !class.body.is_empty() {
                self.source.push('\n');
            }
        } else if class.body.is_empty() && description.is_empty() {
            self.line(2 * INDENT, "pass");
        }
        self.rows(&statement_rows(&class.body), 2 * INDENT);
    }

    /// In Google's style, which editors show at a call.
    fn parameter_descriptions(&self, class: &Class) -> Vec<String> {
        let mut lines = Vec::new();
        for parameter in class.all_parameters().filter(|parameter| !parameter.description.trim().is_empty()) {
            let entry = format!("{}: {}", self.context.variable_name(parameter.variable), parameter.description.trim());
            for (index, line) in docstring_lines(&entry, 4 * INDENT).into_iter().enumerate() {
                let indent = if index == 0 { INDENT } else { 2 * INDENT };
                lines.push(format!("{:indent$}{line}", "").trim_end().to_owned());
            }
        }
        if !lines.is_empty() {
            lines.splice(..0, [String::new(), "Args:".to_owned()]);
        }
        lines
    }
}

impl<'a> Printer<'a> {
    fn signature(self, class: &'a Class, constants: &Constants) -> Document<'a> {
        let documents = self.documents;
        let plain = |text: String| (&NO_COMMENTS, documents.text(text));
        let own = |parameter: &'a Parameter| (&parameter.comments, self.parameter(parameter, constants));
        let mut parameters = vec![plain("self".to_owned())];
        if class.base.is_some() {
            parameters
                .extend([format!("scope: {}", self.context.class_name(&SCOPE_TYPE)), "id: str".to_owned()].map(plain));
        }
        parameters.extend(class.parameters.iter().map(own));
        parameters.extend((!class.options.is_empty()).then(|| plain("*".to_owned())));
        parameters.extend(class.options.iter().map(own));
        let parameters = self.items(parameters);
        let parameters = if class.options.len() > 1 { parameters.broken() } else { parameters.group() };
        documents.text("def __init__") + (self.around("(", parameters, ")") + " -> None:").group()
    }

    fn parameter(self, parameter: &'a Parameter, constants: &Constants) -> Document<'a> {
        let annotation = self.annotation(&parameter.value, parameter.may_be_absent());
        let start = self.documents.text(self.context.variable_name(parameter.variable)) + ": " + annotation;
        match (constants.get(&parameter.variable), &parameter.default) {
            (Some(constant), _) => start + " = " + self.documents.text(constant.clone()),
            (None, Some(default)) => start + " = " + self.value(default),
            (None, None) => start,
        }
    }
}

fn test_name(title: &str) -> String {
    let name = format!("test_{}", names::slug(&title.to_ascii_lowercase()));
    match name.get(..=LONGEST_TEST_NAME).and_then(|too_long| too_long.rsplit_once('_')) {
        Some((whole_words, _)) => whole_words.to_owned(),
        None => name,
    }
}
