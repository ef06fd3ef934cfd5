//! Import declarations.

use std::collections::BTreeMap;

use super::escape::string_literal;
use super::printer::WIDTH;
use crate::cdk::Bindings;
use crate::codegen::print::imports::Imports;
use crate::codegen::print::usage::Usage;
use crate::codegen::program::{BindingModule, File, Package};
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
pub fn declarations(file: &File, usage: &Usage, imports: &Imports) -> String {
    let library = file.library.name();
    let mut modules = BTreeMap::<Module, Vec<String>>::new();
    for (symbol, alias) in imports.classes() {
        let module = match &symbol.package {
            Package::Here => continue,
            Package::Project(module) => Module::Project(relative_path(&file.module, module)),
            Package::Library => Module::Library,
            Package::Constructs => Module::Constructs,
            Package::Provider(module) => binding_module(module, file),
        };
        let name = &symbol.name;
        modules
            .entry(module)
            .or_default()
            .push(alias.map_or_else(|| name.to_string(), |alias| format!("{name} as {alias}")));
    }
    if usage.has_reference {
        modules.entry(Module::Library).or_default().push("ref".to_owned());
    }
    if usage.copies_folders {
        modules.entry(Module::FileSystem).or_default().push("cpSync".to_owned());
    }
    for (name, is_used) in [("expect", usage.has_assertions), ("test", !file.tests.is_empty())] {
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

fn binding_module(BindingModule { provider, folder, bindings }: &BindingModule, file: &File) -> Module {
    match bindings {
        Bindings::Prebuilt => Module::Prebuilt(format!("{}/lib/{folder}", file.library.npm_package(provider))),
        Bindings::Generated => {
            Module::Generated(relative_path(&file.module, &format!(".gen/providers/{provider}/{folder}")))
        }
    }
}

/// The path by which the module `from` imports `to`. Both are paths in the project.
fn relative_path(from: &str, to: &str) -> String {
    let relative = path::relative(path::parent(from), to);
    if relative.starts_with("../") { relative } else { format!("./{relative}") }
}

/// A single name stays on its line, however long that is.
fn declaration(names: &[String], path: &str) -> String {
    let one_line = format!("import {{ {} }} from {path};", names.join(", "));
    if names.len() == 1 || one_line.chars().count() <= WIDTH {
        return one_line + "\n";
    }
    format!("import {{\n  {},\n}} from {path};\n", names.join(",\n  "))
}
