//! Import declarations.

use std::collections::BTreeMap;

use super::escape::string_literal;
use super::{Imports, WIDTH};
use crate::cdk::{Bindings, Library};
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

/// One declaration for each module, each ending in a line break.
pub fn declarations(imports: &Imports, library: Library) -> String {
    let library = library.name();
    let mut modules = BTreeMap::<Module, Vec<String>>::new();
    for (symbol, alias) in imports.classes() {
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
        let name = &symbol.name;
        modules.entry(module).or_default().push(alias.map_or_else(|| name.clone(), |it| format!("{name} as {it}")));
    }
    if imports.uses_reference {
        modules.entry(Module::Library).or_default().push("ref".to_owned());
    }
    if imports.copies_folders {
        modules.entry(Module::FileSystem).or_default().push("cpSync".to_owned());
    }

    let declarations = modules.iter().map(|(module, names)| {
        let path = match module {
            Module::FileSystem => "node:fs",
            Module::Library => library,
            Module::Constructs => "constructs",
            Module::Prebuilt(path) | Module::Generated(path) => path,
        };
        declaration(names, &string_literal(path))
    });
    declarations.collect()
}

/// A single name stays on its line, however long that is.
fn declaration(names: &[String], path: &str) -> String {
    let one_line = format!("import {{ {} }} from {path};", names.join(", "));
    if names.len() == 1 || one_line.chars().count() <= WIDTH {
        return one_line + "\n";
    }
    format!("import {{\n  {},\n}} from {path};\n", names.join(",\n  "))
}
