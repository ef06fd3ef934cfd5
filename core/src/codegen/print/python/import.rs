//! Import statements, in isort's order.

use std::collections::{BTreeMap, BTreeSet};

use super::helpers::Needs;
use super::names::{binding_module, unlike_keywords};
use super::{Context, WIDTH, Writer};
use crate::cdk::{Bindings, Library};
use crate::codegen::print::walk;
use crate::codegen::program::{File, Package, Type};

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

impl Writer<'_> {
    pub(super) fn imports(&mut self, needs: &Needs) {
        let mut sections = BTreeMap::<Section, String>::new();
        for (is_needed, module) in [(needs.json, "json"), (self.context.imports.copies_folders, "shutil")] {
            if is_needed {
                *sections.entry(Section::Standard).or_default() += &format!("import {module}\n");
            }
        }
        let mut imports: Vec<_> = standard_imports(self.context, needs).chain(class_imports(self.context)).collect();
        imports.sort_by_cached_key(|import| {
            let is_constant = import.name.len() > 1 && !import.name.contains(char::is_lowercase);
            let kind = (!is_constant, import.name.starts_with(char::is_lowercase));
            (natural_order(&import.module), kind, natural_order(&import.name), import.name.clone())
        });
        for of_module in imports.chunk_by(|first, second| first.module == second.module) {
            // Names share the statement of the first of them, but an alias has its own.
            let mut plain = Some(of_module.iter().filter(|it| it.alias.is_none()).map(|it| it.name.clone()));
            for Import { section, module, name, alias } in of_module {
                let names: Option<Vec<_>> = match alias {
                    Some(alias) => Some(vec![format!("{name} as {alias}")]),
                    None => plain.take().map(Iterator::collect),
                };
                sections.entry(*section).or_default().extend(names.map(|names| statement(module, &names)));
            }
        }
        for statements in sections.values() {
            self.open_section();
            self.source += statements;
        }
    }
}

fn standard_imports(context: &Context, needs: &Needs) -> impl Iterator<Item = Import> {
    let file = context.file;
    let states = |is_wanted: fn(&Type) -> bool| walk::types(file).any(is_wanted);
    let candidates = [
        ("__future__", "annotations", mentions_later_class(file)),
        ("collections.abc", "Mapping", needs.as_data || states(|it| matches!(it, Type::Map(_)))),
        ("collections.abc", "Sequence", states(|it| matches!(it, Type::List(_)))),
        ("dataclasses", "dataclass", !file.records.is_empty()),
        ("dataclasses", "field", context.fields.renames_any()),
        ("dataclasses", "fields", needs.as_data),
        ("dataclasses", "is_dataclass", needs.as_data),
        ("typing", "Any", needs.as_data || needs.or_null || states(|it| *it == Type::Any)),
        ("typing", "Final", file.classes.iter().any(|class| !class.fields.is_empty())),
    ];
    candidates.into_iter().filter(|(.., is_needed)| *is_needed).map(|(module, name, _)| Import {
        section: if module == "__future__" { Section::Future } else { Section::Standard },
        module: module.to_owned(),
        name: name.to_owned(),
        // Variables are kept from the functions' names, but a record may have that of a class.
        alias: Some(context.imports.free_name(name)).filter(|it| it != name && it.starts_with(char::is_uppercase)),
    })
}

/// Annotations are evaluated as the file is read, unless it asks otherwise.
fn mentions_later_class(file: &File) -> bool {
    let classes: BTreeSet<_> = file.classes.iter().map(|class| &class.name).collect();
    walk::types(file)
        .any(|it| matches!(it, Type::Named(class) if class.package == Package::Here && classes.contains(&class.name)))
}

fn class_imports(context: &Context) -> impl Iterator<Item = Import> {
    context.imports.classes().filter_map(|(symbol, alias)| {
        let (section, module) = module_of(&symbol.package, context.file.library)?;
        Some(Import { section, module, name: unlike_keywords(symbol.name.clone()), alias: alias.map(str::to_owned) })
    })
}

fn module_of(package: &Package, library: Library) -> Option<(Section, String)> {
    Some(match package {
        Package::Here => return None,
        Package::Library => (Section::Installed, library.name().to_owned()),
        Package::Constructs => (Section::Installed, "constructs".to_owned()),
        Package::Project(module) => (Section::Project, module.replace('/', ".")),
        Package::Provider { provider, module, bindings } => {
            let (section, package) = match bindings {
                Bindings::Prebuilt => (Section::Installed, library.python_package(provider)),
                Bindings::Generated => (Section::Project, format!("imports.{provider}")),
            };
            (section, format!("{}.{}", package.replace('-', "_"), binding_module(module)))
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
fn natural_order(name: &str) -> Vec<(u8, usize, Vec<u8>)> {
    let lowered = name.to_ascii_lowercase();
    let key = |part: &[u8]| match part {
        [b'1'..=b'9', ..] => (b'1', part.len(), part.to_vec()),
        _ => (part.first().copied().unwrap_or_default(), 0, part.to_vec()),
    };
    lowered.as_bytes().chunk_by(|first, second| first.is_ascii_digit() && second.is_ascii_digit()).map(key).collect()
}
