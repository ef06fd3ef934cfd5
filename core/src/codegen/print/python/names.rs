//! How names are spelled in Python, and which of them generated code must leave alone.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use crate::codegen::print::imports::Imports;
use crate::codegen::print::words::is_among;
use crate::codegen::program::{File, Record};
use crate::schema::naming::{camel_case, snake_case};

/// Whether a variable must not have this name, which is given in camelCase.
pub fn is_reserved(name: &str) -> bool {
    let name = words(name);
    is_keyword(&name) || [BUILT_INS, NAMES_IN_USE].iter().any(|list| is_among(list, &name))
}

/// A method, property, parameter or variable, as jsii-pacmak names it.
pub fn member(name: &str) -> Cow<'_, str> {
    avoid_keyword(words(name))
}

/// The module for a binding's folder.
pub fn binding_module(folder: &str) -> String {
    member(&camel_case(folder)).into_owned()
}

/// Appends `_` to a name that is a keyword.
pub fn avoid_keyword<'a>(name: impl Into<Cow<'a, str>>) -> Cow<'a, str> {
    let name = name.into();
    if is_keyword(&name) { name + "_" } else { name }
}

/// Turns any text into lower-case words that an identifier may hold.
pub fn slug(text: &str) -> String {
    let words = text.split(|character: char| !character.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    words.map(snake_case).collect::<Vec<_>>().join("_")
}

/// Gives out names, and adds a number to a name that is taken.
#[derive(Default)]
pub struct Namespace {
    taken: BTreeSet<String>,
    last_numbers: BTreeMap<String, usize>,
}

impl Namespace {
    pub fn holding(names: impl IntoIterator<Item = String>) -> Self {
        Self { taken: names.into_iter().collect(), ..Self::default() }
    }

    pub fn claim(&mut self, wanted: &str) -> String {
        let number = self.last_numbers.entry(wanted.to_owned()).or_insert(1);
        let mut name = wanted.to_owned();
        while !self.taken.insert(name.clone()) {
            *number += 1;
            name = format!("{}_{number}", wanted.trim_end_matches('_'));
        }
        name
    }
}

/// The attributes of records whose names differ from their keys, by record and key.
pub struct FieldNames<'a>(BTreeMap<&'a str, BTreeMap<&'a str, String>>);

impl<'a> FieldNames<'a> {
    pub fn of(file: &'a File, imports: &Imports) -> Self {
        Self(file.records.iter().map(|record| (record.name.as_str(), renamed_fields(record, imports))).collect())
    }

    pub fn get<'s>(&'s self, record: &str, key: &'s str) -> &'s str {
        self.0.get(record).and_then(|fields| fields.get(key)).map_or(key, String::as_str)
    }

    pub fn renames_any(&self) -> bool {
        self.0.values().any(|fields| !fields.is_empty())
    }
}

fn renamed_fields<'a>(record: &'a Record, imports: &Imports) -> BTreeMap<&'a str, String> {
    // In a class body, an attribute hides whatever later lines mean by its name.
    let clashes = |name: &str| {
        is_keyword(name)
            || is_among("bool field float self str", name)
            || (name.starts_with(|first: char| first.is_ascii_uppercase())
                && (imports.is_taken(name) || GLOBALS.iter().any(|global| name.starts_with(global))))
    };
    // Python mangles or reserves a name that starts with two underscores, and normalizes a name that is not ASCII.
    let is_usable = |key: &&str| {
        key.starts_with(|first: char| !first.is_ascii_digit())
            && key.chars().all(|character| character.is_ascii_alphanumeric() || character == '_')
            && !key.starts_with("__")
            && !clashes(key)
    };
    let (kept, renamed): (Vec<_>, Vec<_>) = record.fields.iter().map(|field| field.key.as_str()).partition(is_usable);
    let mut namespace = Namespace::holding(kept.into_iter().map(str::to_owned));
    let rename = |key| {
        let wanted = match slug(key) {
            name if clashes(&name) => name + "_",
            name if name.starts_with(|first: char| first.is_ascii_lowercase()) => name,
            name => format!("key_{name}"),
        };
        (key, namespace.claim(&wanted))
    };
    renamed.into_iter().map(rename).collect()
}

/// The name in snake_case, in which a unit of storage counts as one word.
fn words(name: &str) -> Cow<'_, str> {
    if name.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit()) {
        return name.into();
    }
    if !name.as_bytes().windows(2).any(|pair| pair == b"iB") {
        return snake_case(name).into();
    }
    let mut name = name.to_owned();
    for (unit, word) in [("KiB", "Kib"), ("MiB", "Mib"), ("GiB", "Gib")] {
        let stands_alone = |&start: &usize| {
            let (before, after) = (name.get(..start), name.get(start + unit.len()..));
            before.is_some_and(|text| !text.ends_with(|character: char| character.is_ascii_uppercase()))
                && after.is_some_and(|text| !text.starts_with(|character: char| character.is_ascii_lowercase()))
        };
        let starts: Vec<_> = name.match_indices(unit).map(|(start, _)| start).filter(stands_alone).collect();
        starts.into_iter().for_each(|start| name.replace_range(start..start + unit.len(), word));
    }
    snake_case(&name).into()
}

fn is_keyword(name: &str) -> bool {
    name.len() <= "continue".len() && is_among(KEYWORDS, name)
}

const KEYWORDS: &str = "False None True and as assert async await break class continue def del elif else except \
    finally for from global if import in is lambda nonlocal not or pass raise return try while with yield";

const BUILT_INS: &str = "abs aiter all anext any ascii bin bool breakpoint bytearray bytes callable chr classmethod \
    compile complex copyright credits delattr dict dir divmod enumerate eval exec exit filter float format frozenset \
    getattr globals hasattr hash help hex id input int isinstance issubclass iter len license list locals map max \
    memoryview min next object oct open ord pow print property quit range repr reversed round set setattr slice \
    sorted staticmethod str sum super tuple type vars zip";

/// The names that the printer itself writes, and `l`, which linters take for a digit.
const NAMES_IN_USE: &str = "self scope ref or_null as_data json shutil dataclass field fields is_dataclass l";

/// Classes of the standard library that annotations use, or that nobody expects to mean something else.
pub const GLOBALS: &[&str] = &["Any", "Exception", "Final", "Mapping", "Sequence", "Warning"];
