//! What a file has to import, and the name that each imported class goes by.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::LazyLock;

use super::walk;
use crate::cdk::Library;
use crate::codegen::program::{File, Package, StatementKind, Symbol, Type, Value, VariableNames};
use crate::source::numbered;

/// The type of `scope`.
pub static SCOPE_TYPE: LazyLock<Symbol> =
    LazyLock::new(|| Symbol { package: Package::Constructs, name: "Construct".to_owned() });
pub static RESOLVABLE: LazyLock<Symbol> = LazyLock::new(|| Symbol::library("IResolvable"));

/// What a language adds to the names that the program tree states outright.
pub struct Language<'a> {
    /// Classes that its own spelling brings in.
    pub implied: &'a [&'a Symbol],
    /// Names that an import must not hide.
    pub globals: &'a [&'a str],
    pub spells_struct_classes: bool,
}

#[derive(Default)]
pub struct Imports<'a> {
    /// Each class from outside the file, with its alias if it needs one.
    classes: BTreeMap<&'a Symbol, Option<String>>,
    /// What the file declares or imports.
    taken: BTreeSet<String>,
    variables: Rc<VariableNames>,
    pub uses_reference: bool,
    pub copies_folders: bool,
}

impl<'a> Imports<'a> {
    pub fn of(file: &'a File, language: &Language<'a>) -> Self {
        let mut imports = Self { variables: file.variable_names.clone(), ..Self::default() };
        language.implied.iter().for_each(|symbol| imports.add(symbol));
        imports.collect(file, language);
        imports.alias_clashes(file, language);
        let imported = imports.classes.iter().map(|(symbol, alias)| alias.as_ref().unwrap_or(&symbol.name));
        imports.taken = declared_names(file).chain(imported).cloned().collect();
        imports
    }

    /// Each class with its alias, ordered by package and then by name.
    pub fn classes(&self) -> impl Iterator<Item = (&'a Symbol, Option<&str>)> {
        self.classes.iter().map(|(symbol, alias)| (*symbol, alias.as_deref()))
    }

    /// What the code calls a class.
    pub fn name(&'a self, symbol: &'a Symbol) -> &'a str {
        self.classes.get(symbol).and_then(Option::as_deref).unwrap_or(&symbol.name)
    }

    pub fn is_taken(&self, name: &str) -> bool {
        self.taken.contains(name) || self.variables.all.contains(name)
    }

    /// A name for something that the printer brings in: `wanted`, with a number if the file has that already.
    pub fn free_name(&self, wanted: &str) -> String {
        numbered(wanted, "").find(|name| !self.is_taken(name)).unwrap_or_default()
    }

    fn add(&mut self, symbol: &'a Symbol) {
        if symbol.package != Package::Here {
            self.classes.entry(symbol).or_default();
        }
    }

    fn collect(&mut self, file: &'a File, language: &Language) {
        for base in file.classes.iter().flat_map(|class| &class.base) {
            self.add(base);
            self.add(&SCOPE_TYPE);
        }
        self.copies_folders = walk::statements(file).any(|it| matches!(it.kind, StatementKind::CopyFolder { .. }));
        for stated in walk::types(file) {
            match stated {
                Type::Named(symbol) => self.add(symbol),
                Type::Bool | Type::Resolvable => self.add(&RESOLVABLE),
                _ => {}
            }
        }
        for value in walk::values(file) {
            match value {
                Value::Class(class) | Value::New(class, _) => self.add(class),
                Value::Struct(fields) if language.spells_struct_classes => {
                    fields.class.iter().for_each(|class| self.add(class));
                }
                Value::Reference(_) => self.uses_reference = true,
                _ => {}
            }
        }
    }

    /// The file's own names come first, then the library's. Providers that share a name all give it up,
    /// so that a reader never has to guess whose `Instance` it is.
    fn alias_clashes(&mut self, file: &File, language: &Language) {
        let mut claimed: BTreeSet<&str> =
            declared_names(file).map(String::as_str).chain(language.globals.iter().copied()).collect();
        let mut claimants = BTreeMap::<&str, usize>::new();
        for symbol in self.classes.keys() {
            *claimants.entry(&symbol.name).or_default() += 1;
        }

        let mut aliases = BTreeSet::new();
        for (symbol, alias) in &mut self.classes {
            let name = symbol.name.as_str();
            let yields = matches!(symbol.package, Package::Provider { .. }) && claimants.get(name) > Some(&1);
            if !yields && !self.variables.all.contains(name) && claimed.insert(name) {
                continue;
            }
            let stem = owner_prefix(&symbol.package, file.library) + name;
            let is_taken =
                |it: &str| claimed.contains(it) || claimants.contains_key(it) || self.variables.all.contains(it);
            *alias = numbered(&stem, "").find(|it| !is_taken(it) && aliases.insert(it.clone()));
        }
    }
}

fn declared_names(file: &File) -> impl Iterator<Item = &String> {
    let records = file.records.iter().map(|record| &record.name);
    file.classes.iter().map(|class| &class.name).chain(records)
}

/// `GoogleBeta` for the provider `google-beta`.
fn owner_prefix(package: &Package, library: Library) -> String {
    let owner = match package {
        Package::Provider { provider, .. } => provider,
        Package::Library => library.name(),
        Package::Constructs => "constructs",
        Package::Project(module) => module,
        Package::Here => "",
    };
    let mut prefix = String::new();
    for word in owner.trim_start_matches(|c: char| !c.is_ascii_alphabetic()).split(|c: char| !c.is_ascii_alphanumeric())
    {
        let mut letters = word.chars();
        prefix.extend(letters.next().map(|first| first.to_ascii_uppercase()));
        prefix.extend(letters);
    }
    prefix
}
