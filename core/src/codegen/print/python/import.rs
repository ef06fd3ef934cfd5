//! Import statements, in isort's order.

use std::collections::{BTreeMap, BTreeSet};

use super::names::{avoid_keyword, binding_module};
use super::printer::{Context, WIDTH};
use crate::cdk::{Bindings, Library};
use crate::codegen::print::usage::Usage;
use crate::codegen::program::walk;
use crate::codegen::program::{BindingModule, File, Package, Type};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Section {
    Future,
    Standard,
    Installed,
    Project,
}

struct Import {
    section: Section,
    module: String,
    name: String,
    alias: Option<String>,
}

/// The import statements of each section, in whole lines.
pub fn sections(context: &Context, usage: &Usage) -> Vec<String> {
    let mut sections = BTreeMap::<Section, String>::new();
    for (is_needed, module) in [(usage.parses_json, "json"), (usage.copies_folders, "shutil")] {
        if is_needed {
            *sections.entry(Section::Standard).or_default() += &format!("import {module}\n");
        }
    }
    let mut imports: Vec<_> = standard_imports(context, usage).chain(class_imports(context)).collect();
    imports.sort_by_cached_key(|import| {
        let is_constant = import.name.len() > 1 && !import.name.contains(char::is_lowercase);
        let kind = (!is_constant, import.name.starts_with(char::is_lowercase));
        (natural_order(&import.module), kind, natural_order(&import.name), import.name.clone())
    });
    for of_module in imports.chunk_by(|first, second| first.module == second.module) {
        // All names without an alias share the statement of the first one. Each alias has a statement of its own.
        let mut plain =
            Some(of_module.iter().filter(|import| import.alias.is_none()).map(|import| import.name.clone()));
        for Import { section, module, name, alias } in of_module {
            let names: Option<Vec<_>> = match alias {
                Some(alias) => Some(vec![format!("{name} as {alias}")]),
                None => plain.take().map(Iterator::collect),
            };
            sections.entry(*section).or_default().extend(names.map(|names| statement(module, &names)));
        }
    }
    sections.into_values().collect()
}

fn standard_imports(context: &Context, usage: &Usage) -> impl Iterator<Item = Import> {
    let file = context.file;
    let states = |is_wanted: fn(&Type) -> bool| walk::types(file).any(is_wanted);
    let candidates = [
        ("__future__", "annotations", mentions_later_class(file)),
        ("collections.abc", "Mapping", usage.has_record_data || states(|stated| matches!(stated, Type::Map(_)))),
        ("collections.abc", "Sequence", states(|stated| matches!(stated, Type::List(_)))),
        ("dataclasses", "dataclass", !file.records.is_empty()),
        ("dataclasses", "field", context.fields.renames_any()),
        ("dataclasses", "fields", usage.has_record_data),
        ("dataclasses", "is_dataclass", usage.has_record_data),
        ("typing", "Any", usage.has_record_data || usage.has_absent_data || states(|stated| *stated == Type::Any)),
        ("typing", "Final", file.classes.iter().any(|class| !class.fields.is_empty())),
    ];
    candidates.into_iter().filter(|(.., is_needed)| *is_needed).map(|(module, name, _)| Import {
        section: if module == "__future__" { Section::Future } else { Section::Standard },
        module: module.to_owned(),
        name: name.to_owned(),
        // No variable can have the name of one of these functions, but a record may have the name of a class.
        alias: Some(context.imports.free_name(name))
            .filter(|alias| alias != name && alias.starts_with(char::is_uppercase)),
    })
}

/// Python evaluates annotations while it reads the file, unless the file imports `annotations`.
fn mentions_later_class(file: &File) -> bool {
    let classes: BTreeSet<&str> = file.classes.iter().map(|class| class.name.as_str()).collect();
    walk::types(file)
        .any(|stated| matches!(stated, Type::Named(class) if class.package == Package::Here && classes.contains(&*class.name)))
}

fn class_imports(context: &Context) -> impl Iterator<Item = Import> {
    context.imports.classes().filter_map(|(symbol, alias)| {
        let (section, module) = module_of(&symbol.package, context.file.library)?;
        Some(Import {
            section,
            module,
            name: avoid_keyword(&*symbol.name).into_owned(),
            alias: alias.map(str::to_owned),
        })
    })
}

fn module_of(package: &Package, library: Library) -> Option<(Section, String)> {
    Some(match package {
        Package::Here => return None,
        Package::Library => (Section::Installed, library.name().to_owned()),
        Package::Constructs => (Section::Installed, "constructs".to_owned()),
        Package::Project(module) => (Section::Project, module.replace('/', ".")),
        Package::Provider(module) => {
            let BindingModule { provider, folder, bindings } = &**module;
            let (section, package) = match bindings {
                Bindings::Prebuilt => (Section::Installed, library.python_package(provider)),
                Bindings::Generated => (Section::Project, format!("imports.{provider}")),
            };
            (section, format!("{}.{}", package.replace('-', "_"), binding_module(folder)))
        }
    })
}

fn statement(module: &str, names: &[String]) -> String {
    let one_line = format!("from {module} import {}", names.join(", "));
    if one_line.len() <= WIDTH {
        return one_line + "\n";
    }
    format!("from {module} import (\n    {},\n)\n", names.join(",\n    "))
}

/// A key that ignores case, and puts `ipv4` before `ipv10`. A number with a leading zero counts as a fraction.
fn natural_order(name: &str) -> Vec<(Option<u8>, usize, Vec<u8>)> {
    let lowered = name.to_ascii_lowercase();
    let key = |part: &[u8]| match part {
        [b'1'..=b'9', ..] => (Some(b'1'), part.len(), part.to_vec()),
        _ => (part.first().copied(), 0, part.to_vec()),
    };
    lowered.as_bytes().chunk_by(|first, second| first.is_ascii_digit() && second.is_ascii_digit()).map(key).collect()
}
