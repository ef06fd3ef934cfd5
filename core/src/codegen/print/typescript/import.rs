//! Import declarations.

use std::collections::BTreeMap;

use super::escape::string_literal;
use super::{Imports, WIDTH};
use crate::cdk::Bindings;
use crate::codegen::print::walk;
use crate::codegen::program::{File, Package, StatementKind};
use crate::source::path;

/// Modules in the order in which they are imported.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Module {
    FileSystem,
    Jest,
    Library,
    Constructs,
    Prebuilt(String),
    Generated(String),
    Project(String),
}

/// One declaration for each module, each ending in a line break.
pub fn declarations(imports: &Imports, file: &File) -> String {
    let library = file.library.name();
    let mut modules = BTreeMap::<Module, Vec<String>>::new();
    for (symbol, alias) in imports.classes() {
        let module = match &symbol.package {
            Package::Here => continue,
            Package::Project(module) => Module::Project(relative_path(&file.module, module)),
            Package::Library => Module::Library,
            Package::Constructs => Module::Constructs,
            Package::Provider { provider, module, bindings: Bindings::Prebuilt } => {
                Module::Prebuilt(format!("{}/lib/{module}", file.library.npm_package(provider)))
            }
            Package::Provider { provider, module, bindings: Bindings::Generated } => {
                Module::Generated(relative_path(&file.module, &format!(".gen/providers/{provider}/{module}")))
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
    let asserts =
        walk::statements(file).any(|it| matches!(it.kind, StatementKind::Assert(_) | StatementKind::AssertHas(..)));
    for (name, is_used) in [("expect", asserts), ("test", !file.tests.is_empty())] {
        if is_used {
            let local = imports.free_name(name);
            let specifier = if local == name { local } else { format!("{name} as {local}") };
            modules.entry(Module::Jest).or_default().push(specifier);
        }
    }

    let declarations = modules.iter().map(|(module, names)| {
        let path = match module {
            Module::FileSystem => "node:fs",
            Module::Jest => "@jest/globals",
            Module::Library => library,
            Module::Constructs => "constructs",
            Module::Prebuilt(path) | Module::Generated(path) | Module::Project(path) => path,
        };
        declaration(names, &string_literal(path))
    });
    declarations.collect()
}

/// How the module `from` spells `to`. Both are paths in the project.
fn relative_path(from: &str, to: &str) -> String {
    let way = path::relative(path::parent(from), to);
    if way.starts_with("../") { way } else { format!("./{way}") }
}

/// A single name stays on its line, however long that is.
fn declaration(names: &[String], path: &str) -> String {
    let one_line = format!("import {{ {} }} from {path};", names.join(", "));
    if names.len() == 1 || one_line.chars().count() <= WIDTH {
        return one_line + "\n";
    }
    format!("import {{\n  {},\n}} from {path};\n", names.join(",\n  "))
}
