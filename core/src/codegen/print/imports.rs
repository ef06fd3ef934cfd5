//! What a file has to import, and the name that each imported class goes by.

use std::collections::{BTreeMap, BTreeSet};

use crate::cdk::Library;
use crate::codegen::program::{File, Package, Piece, StatementKind, Symbol, Text, Value};

/// What a language adds to the names that the program tree states outright.
pub struct Language<'a> {
    /// Classes that its own spelling brings in, such as the type of `scope`.
    pub implied: &'a [Symbol],
    /// Names that an import must not hide.
    pub globals: &'a [&'a str],
    pub spells_struct_classes: bool,
}

#[derive(Default)]
pub struct Imports<'a> {
    /// Each class from outside the file, with its alias if it needs one.
    classes: BTreeMap<&'a Symbol, Option<String>>,
    pub uses_reference: bool,
    pub copies_folders: bool,
}

impl<'a> Imports<'a> {
    pub fn of(file: &'a File, language: &Language<'a>) -> Self {
        let mut imports = Self::default();
        language.implied.iter().for_each(|symbol| imports.add(symbol));
        imports.collect(file, language);
        imports.alias_clashes(file, language);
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

    fn add(&mut self, symbol: &'a Symbol) {
        if symbol.package != Package::Here {
            self.classes.entry(symbol).or_default();
        }
    }

    fn collect(&mut self, file: &'a File, language: &Language) {
        file.classes.iter().for_each(|class| self.add(&class.base));
        let mut pending = Vec::new();
        for statement in file.classes.iter().flat_map(|class| &class.body).chain(&file.main) {
            match &statement.kind {
                StatementKind::Let(_, value) | StatementKind::Run(value) => pending.push(value),
                StatementKind::CopyFolder { from, to } => {
                    self.copies_folders = true;
                    pending.extend([from, to]);
                }
            }
            while let Some(value) = pending.pop() {
                self.visit(value, language, &mut pending);
            }
        }
    }

    fn visit(&mut self, value: &'a Value, language: &Language, pending: &mut Vec<&'a Value>) {
        match value {
            Value::Null | Value::Absent | Value::Bool(_) | Value::Number(_) | Value::Variable(_) | Value::This => {}
            Value::Text(text) => pending.extend(interpolated(text)),
            Value::List(elements) => pending.extend(elements.iter().map(|element| &element.value)),
            Value::Map(entries) => {
                pending.extend(entries.iter().flat_map(|entry| interpolated(&entry.key).chain([&entry.value])));
            }
            Value::Struct(fields) => {
                if let Some(class) = fields.class.as_ref().filter(|_| language.spells_struct_classes) {
                    self.add(class);
                }
                pending.extend(fields.properties.iter().map(|property| &property.value));
            }
            Value::Class(class) => self.add(class),
            Value::Member(inner, _) | Value::RuntimeCast(_, inner) => pending.push(inner),
            Value::Call(receiver, _, arguments) => pending.extend(arguments.iter().chain([&**receiver])),
            Value::New(class, arguments) => {
                self.add(class);
                pending.extend(arguments);
            }
            Value::Reference(text) => {
                self.uses_reference = true;
                pending.extend(interpolated(text));
            }
        }
    }

    /// The file's own names come first, then the library's. Providers that share a name all give it up,
    /// so that a reader never has to guess whose `Instance` it is.
    fn alias_clashes(&mut self, file: &File, language: &Language) {
        let declared = file.classes.iter().map(|class| &class.name).chain(&file.variable_names);
        let mut claimed: BTreeSet<&str> =
            declared.map(String::as_str).chain(language.globals.iter().copied()).collect();
        let mut claimants = BTreeMap::<&str, usize>::new();
        for symbol in self.classes.keys() {
            *claimants.entry(&symbol.name).or_default() += 1;
        }

        let mut aliases = BTreeSet::new();
        for (symbol, alias) in &mut self.classes {
            let name = symbol.name.as_str();
            let yields = matches!(symbol.package, Package::Provider { .. }) && claimants.get(name) > Some(&1);
            if !yields && claimed.insert(name) {
                continue;
            }
            let stem = owner_prefix(&symbol.package, file.library) + name;
            let mut candidate = stem.clone();
            let mut number = 1;
            while claimed.contains(candidate.as_str())
                || claimants.contains_key(candidate.as_str())
                || !aliases.insert(candidate.clone())
            {
                number += 1;
                candidate = format!("{stem}{number}");
            }
            *alias = Some(candidate);
        }
    }
}

fn interpolated(text: &Text) -> impl Iterator<Item = &Value> {
    text.pieces.iter().filter_map(|piece| match piece {
        Piece::Value(value) => Some(value),
        Piece::Literal(_) => None,
    })
}

/// `GoogleBeta` for the provider `google-beta`.
fn owner_prefix(package: &Package, library: Library) -> String {
    let owner = match package {
        Package::Provider { provider, .. } => provider,
        Package::Library => library.name(),
        Package::Constructs => "constructs",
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
