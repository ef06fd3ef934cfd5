//! Import declarations.

use std::collections::BTreeMap;

use super::escape::string_literal;
use super::{Document, INDENT, Printer};
use crate::cdk::Bindings;
use crate::codegen::program::Package;

/// Modules in the order in which they are imported.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Module {
    FileSystem,
    Library,
    Constructs,
    Prebuilt(String),
    Generated(String),
}

impl<'a> Printer<'a> {
    /// `None` if the file imports nothing.
    pub(super) fn import_declarations(self) -> Option<Document<'a>> {
        let library = self.file.library.name();
        let mut modules = BTreeMap::<Module, Vec<Document>>::new();
        for (symbol, alias) in self.imports.classes() {
            let module = match &symbol.package {
                Package::Here => continue,
                Package::Library => Module::Library,
                Package::Constructs => Module::Constructs,
                Package::Provider { provider, module, bindings: Bindings::Prebuilt } => {
                    Module::Prebuilt(format!("@{library}/provider-{provider}/lib/{module}"))
                }
                Package::Provider { provider, module, bindings: Bindings::Generated } => {
                    Module::Generated(format!("./.gen/providers/{provider}/{module}"))
                }
            };
            let name = self.documents.text(&symbol.name);
            modules.entry(module).or_default().push(alias.map_or(name, |alias| name + " as " + alias));
        }
        if self.imports.uses_reference {
            modules.entry(Module::Library).or_default().push(self.documents.text("ref"));
        }
        if self.imports.copies_folders {
            modules.entry(Module::FileSystem).or_default().push(self.documents.text("cpSync"));
        }

        let declarations = modules.into_iter().map(|(module, names)| {
            let path = match &module {
                Module::FileSystem => "node:fs",
                Module::Library => library,
                Module::Constructs => "constructs",
                Module::Prebuilt(path) | Module::Generated(path) => path,
            };
            self.import_declaration(names, path)
        });
        declarations.reduce(|above, below| above + self.documents.hard_line() + below)
    }

    fn import_declaration(self, names: Vec<Document<'a>>, path: &str) -> Document<'a> {
        let documents = self.documents;
        let is_single = names.len() == 1;
        let names = documents.line() + documents.join(names, documents.text(",") + documents.line());
        let names = names.indent(INDENT) + documents.trailing_comma() + documents.line();
        let names = if is_single { names.flat() } else { names.group() };
        documents.text("import {") + names + "} from " + documents.text(string_literal(path)) + ";"
    }
}
