//! The classes that a file imports, and the name under which it knows each.

use std::collections::{BTreeMap, BTreeSet};

use crate::cdk::Library;
use crate::codegen::program::{File, Package, Symbol, VariableNames};
use crate::source::numbered;

pub struct Imports<'a> {
    classes: BTreeSet<&'a Symbol>,
    /// The classes that cannot keep their own name.
    aliases: BTreeMap<&'a Symbol, String>,
    /// The names of the classes that the file declares or imports.
    taken: BTreeSet<String>,
    variables: &'a VariableNames,
}

impl<'a> Imports<'a> {
    /// `globals` are the language's own names, which an import must not hide.
    pub fn new(file: &'a File, used: impl IntoIterator<Item = &'a Symbol>, globals: &[&str]) -> Self {
        let classes: BTreeSet<&Symbol> = used.into_iter().filter(|class| class.package != Package::Here).collect();
        let aliases = choose_aliases(&classes, file, globals);
        let imported = classes.iter().map(|class| aliases.get(class).map_or(&*class.name, String::as_str));
        let taken = declared_names(file).chain(imported).map(str::to_owned).collect();
        Self { classes, aliases, taken, variables: &file.variable_names }
    }

    /// Each class with its alias, ordered by package and then by name.
    pub fn classes(&self) -> impl Iterator<Item = (&'a Symbol, Option<&str>)> {
        self.classes.iter().map(|class| (*class, self.aliases.get(class).map(String::as_str)))
    }

    /// The name of a class in the code.
    pub fn name(&'a self, class: &'a Symbol) -> &'a str {
        self.aliases.get(class).map_or(&class.name, String::as_str)
    }

    pub fn is_taken(&self, name: &str) -> bool {
        self.taken.contains(name) || self.variables.all.contains(name)
    }

    /// A name for something that the printer adds. It is `wanted`, with a number if the file has that name already.
    pub fn free_name(&self, wanted: &str) -> String {
        numbered(wanted, "").find(|name| !self.is_taken(name)).unwrap_or_else(|| wanted.to_owned())
    }
}

/// The file's own names have priority, and then the library's. If several providers have a class of the same name, all
/// of them get an alias, so that a reader never has to guess whose `Instance` it is.
fn choose_aliases<'a>(classes: &BTreeSet<&'a Symbol>, file: &File, globals: &[&str]) -> BTreeMap<&'a Symbol, String> {
    let variables = &file.variable_names.all;
    let mut claimed: BTreeSet<&str> = declared_names(file).chain(globals.iter().copied()).collect();
    let mut counts = BTreeMap::<&str, usize>::new();
    for class in classes {
        *counts.entry(&class.name).or_default() += 1;
    }

    let (mut aliases, mut alias_names) = (BTreeMap::new(), BTreeSet::new());
    for &class in classes {
        let name = &*class.name;
        let is_ambiguous = matches!(class.package, Package::Provider(_)) && counts.get(name) > Some(&1);
        if !is_ambiguous && !variables.contains(name) && claimed.insert(name) {
            continue;
        }
        let stem = owner_prefix(&class.package, file.library) + name;
        let is_taken = |alias: &str| claimed.contains(alias) || counts.contains_key(alias) || variables.contains(alias);
        let alias = numbered(&stem, "").find(|alias| !is_taken(alias) && alias_names.insert(alias.clone()));
        aliases.extend(alias.map(|alias| (class, alias)));
    }
    aliases
}

fn declared_names(file: &File) -> impl Iterator<Item = &str> {
    let records = file.records.iter().map(|record| record.name.as_str());
    file.classes.iter().map(|class| class.name.as_str()).chain(records)
}

/// The start of an alias: `GoogleBeta` for the provider `google-beta`.
fn owner_prefix(package: &Package, library: Library) -> String {
    let owner = match package {
        Package::Provider(module) => &module.provider,
        Package::Library => library.name(),
        Package::Constructs => "constructs",
        Package::Project(module) => module,
        Package::Here => "",
    };
    let from_first_letter = owner.trim_start_matches(|character: char| !character.is_ascii_alphabetic());
    let mut prefix = String::new();
    for word in from_first_letter.split(|character: char| !character.is_ascii_alphanumeric()) {
        let mut characters = word.chars();
        prefix.extend(characters.next().map(|first| first.to_ascii_uppercase()));
        prefix.extend(characters);
    }
    prefix
}
