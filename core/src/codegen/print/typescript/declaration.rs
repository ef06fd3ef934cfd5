//! Interfaces, classes and tests.

use std::collections::BTreeSet;

use super::comment::documentation;
use super::escape::string_literal;
use super::key::key_form;
use super::printer::{INDENT, Printer};
use super::writer::Writer;
use crate::codegen::print::document::Document;
use crate::codegen::print::rows::NO_COMMENTS;
use crate::codegen::print::rows::{Content, rows, statement_rows};
use crate::codegen::print::usage::{RESOLVABLE, SCOPE_TYPE};
use crate::codegen::program::walk::variables_read;
use crate::codegen::program::{Class, Parameter, Record, Test, Type, Variable};

impl<'w> Writer<'w> {
    pub(super) fn record(&mut self, record: &'w Record) {
        self.interface(&record.name, record.fields.is_empty(), |writer| {
            for field in &record.fields {
                writer.source += &documentation(&field.description, None, INDENT);
                writer.line(INDENT, |printer, _| printer.signature(&field.key, field.is_optional, &field.value));
            }
        });
    }

    pub(super) fn class(&mut self, class: &'w Class) {
        let config_type = self.imports.free_name(&format!("{}Config", class.name));
        if !class.options.is_empty() {
            self.interface(&config_type, false, |writer| writer.options(&class.options));
        }
        self.open_section();
        self.source += &documentation(&class.description, None, 0);
        let base = class.base.as_ref().map(|base| format!(" extends {}", self.imports.name(base)));
        self.source += &format!("export class {}{} {{\n", class.name, base.unwrap_or_default());
        for field in &class.fields {
            self.source += &documentation(&field.description, None, INDENT);
            self.line(INDENT, |printer, _| {
                printer.documents.text("public ") + printer.signature(&field.name, false, &field.value)
            });
        }
        if !class.fields.is_empty() {
            self.source.push('\n');
        }
        self.constructor(class, &config_type);
        self.source += "}\n";
    }

    pub(super) fn test(&mut self, test: &'w Test) {
        self.open_section();
        self.source += &format!("{}({}, () => {{", self.imports.free_name("test"), string_literal(&test.name));
        if !test.body.is_empty() {
            self.source.push('\n');
        }
        self.rows(&statement_rows(&test.body), INDENT);
        self.source += "});\n";
    }

    fn interface(&mut self, name: &str, is_empty: bool, members: impl FnOnce(&mut Self)) {
        self.open_section();
        self.source += &format!("export interface {name} {{{}", if is_empty { "" } else { "\n" });
        members(self);
        self.source += "}\n";
    }

    fn options(&mut self, options: &'w [Parameter]) {
        for row in rows(options.iter().map(|option| (&option.comments, option))) {
            if row.after_gap {
                self.source.push('\n');
            }
            match row.content {
                Content::Comment(text) => self.line(INDENT, |printer, _| printer.comment(text)),
                Content::Item { item: option, beside, .. } => {
                    let default = option.literal_default().map(|value| self.source_of(value));
                    self.source += &documentation(&option.description, default.as_deref(), INDENT);
                    self.line(INDENT, |printer, _| {
                        let name = printer.variables.get(option.variable);
                        printer.signature(name, option.default.is_some(), &option.value)
                            + printer.comment_beside(beside)
                    });
                }
            }
        }
    }

    fn constructor(&mut self, class: &'w Class, config_type: &str) {
        let has_parameters = class.all_parameters().next().is_some();
        let read = if has_parameters { variables_read(&class.body) } else { BTreeSet::new() };
        let options: Vec<_> = class.options.iter().filter(|option| read.contains(&option.variable)).collect();
        let config = self.imports.free_name(if options.is_empty() { "_config" } else { "config" });
        let is_optional = class.options.iter().all(|option| option.default.is_some());
        let last = format!("{config}: {config_type}{}", if is_optional { " = {}" } else { "" });
        let is_empty = class.base.is_none() && class.body.is_empty();
        self.line(INDENT, |printer, _| {
            let parameters = printer.parameters(class, &read, (!class.options.is_empty()).then_some(last));
            printer.documents.text("constructor") + parameters + if is_empty { " {}" } else { " {" }
        });
        if is_empty {
            return;
        }
        if class.base.is_some() {
            self.source += "    super(scope, id);\n";
        }
        if !options.is_empty() {
            self.source += if class.base.is_some() { "\n" } else { "" };
            self.line(2 * INDENT, |printer, _| printer.destructuring(&options, config) + ";");
        }
        if !class.body.is_empty() && (class.base.is_some() || !options.is_empty()) {
            self.source.push('\n');
        }
        self.rows(&statement_rows(&class.body), 2 * INDENT);
        self.source += "  }\n";
    }
}

impl<'a> Printer<'a> {
    fn parameters(self, class: &'a Class, read: &BTreeSet<Variable>, config: Option<String>) -> Document<'a> {
        let documents = self.documents;
        let scope = documents.text("scope: ") + self.imports.name(&SCOPE_TYPE);
        let inherited = class.base.iter().flat_map(|_| [scope, documents.text("id: string")]);
        let own = class.parameters.iter().map(|own| (&own.comments, self.parameter(own, read.contains(&own.variable))));
        let plain = |parameter| (&NO_COMMENTS, parameter);
        let all: Vec<_> =
            inherited.map(plain).chain(own).chain(config.map(|config| plain(documents.text(config)))).collect();
        if all.is_empty() {
            return documents.text("()");
        }
        let inside = self.listed(&rows(all.into_iter()), documents.hard_line());
        self.bracketed("(", inside, ")").group()
    }

    fn parameter(self, parameter: &'a Parameter, is_read: bool) -> Document<'a> {
        let documents = self.documents;
        let comment = documentation(&parameter.description, None, 2 * INDENT);
        let lines = comment.lines().map(|line| line.get(2 * INDENT..).unwrap_or(line).to_owned());
        let mut code = documents.concat(lines.map(|line| documents.text(line) + documents.hard_line()));
        let name = self.variables.get(parameter.variable);
        code +=
            if is_read { documents.text(name) } else { documents.text(self.imports.free_name(&format!("_{name}"))) };
        code += if parameter.may_be_absent() { "?" } else { "" };
        code + self.annotation(&parameter.value) + self.initializer(parameter)
    }

    fn destructuring(self, options: &[&'a Parameter], config: String) -> Document<'a> {
        let documents = self.documents;
        let bindings =
            options.iter().map(|option| documents.text(self.variables.get(option.variable)) + self.initializer(option));
        let bindings = documents.join(bindings, documents.text(",") + documents.line()) + documents.trailing_comma();
        let left = documents.text("const ") + self.braces(bindings).group() + " =";
        // Prettier breaks a complex pattern in preference to what follows it.
        let is_complex = options.len() > 2 && options.iter().any(|option| option.literal_default().is_some());
        let space = if is_complex { documents.text(" ") } else { documents.line() };
        left + (space + documents.text(config)).indent(INDENT).group()
    }

    fn initializer(self, parameter: &'a Parameter) -> Document<'a> {
        parameter
            .literal_default()
            .map_or(self.documents.empty(), |value| self.documents.text(" = ") + self.value(value))
    }

    fn signature(self, key: &str, is_optional: bool, value: &'a Type) -> Document<'a> {
        let key = key_form(key).write(key.into());
        let mark = if is_optional { "?" } else { "" };
        self.documents.text(format!("readonly {key}{mark}")) + self.annotation(value) + ";"
    }

    fn annotation(self, value: &'a Type) -> Document<'a> {
        let space = if *value == Type::Bool { self.documents.line() } else { self.documents.text(" ") };
        let spelled = space + self.type_name(value, true);
        self.documents.text(":") + if *value == Type::Bool { spelled.indent(INDENT).group() } else { spelled }
    }

    /// A union breaks with the group around it if `shares_group`.
    fn type_name(self, value: &'a Type, shares_group: bool) -> Document<'a> {
        let documents = self.documents;
        let resolvable = self.imports.name(&RESOLVABLE);
        let enclosed = |open, inside, close| self.bracketed(open, inside, close).group();
        match value {
            Type::String => documents.text("string"),
            Type::Number => documents.text("number"),
            Type::Any => documents.text("any"),
            Type::Resolvable => documents.text(resolvable),
            Type::Named(symbol) => documents.text(self.imports.name(symbol)),
            Type::Bool => {
                let union = documents.text("| ").or_flat(documents.empty()) + "boolean" + documents.line() + "| ";
                if shares_group { union + resolvable } else { (union + resolvable).group() }
            }
            Type::List(element) if **element == Type::Bool => enclosed("(", self.type_name(element, true), ")") + "[]",
            Type::List(element) => self.type_name(element, false) + "[]",
            // The file has its own type with the name `Record`.
            Type::Map(element) if self.imports.is_taken("Record") => self
                .braces(
                    documents.text("[key: string]")
                        + self.annotation(element)
                        + documents.text(";").or_flat(documents.empty()),
                )
                .group(),
            Type::Map(element) => {
                enclosed("Record<", documents.text("string,") + documents.line() + self.type_name(element, false), ">")
            }
        }
    }
}
