//! What a file uses. A printer finds its imports and its helper functions from this.

use std::collections::BTreeSet;

use crate::codegen::program::{File, Package, StatementKind, Symbol, Type, Value, walk};

/// The type of `scope`.
pub static SCOPE_TYPE: Symbol = Symbol { package: Package::Constructs, name: std::borrow::Cow::Borrowed("Construct") };
pub static RESOLVABLE: Symbol = Symbol::library("IResolvable");

#[derive(Default)]
pub struct Usage<'a> {
    /// The classes that the file names, including its own.
    pub classes: BTreeSet<&'a Symbol>,
    pub has_null: bool,
    pub has_runtime_cast: bool,
    pub has_reference: bool,
    pub parses_json: bool,
    /// Whether a [`Value::Data`] may be absent.
    pub has_absent_data: bool,
    /// Whether a [`Value::Data`] holds records.
    pub has_record_data: bool,
    pub copies_folders: bool,
    pub has_assertions: bool,
}

/// Whether a language writes the class of a struct.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StructClasses {
    Written,
    Inferred,
}

impl<'a> Usage<'a> {
    pub fn of(file: &'a File, struct_classes: StructClasses) -> Self {
        let mut usage = Self::default();
        for base in file.classes.iter().flat_map(|class| &class.base) {
            usage.classes.extend([base, &SCOPE_TYPE]);
        }
        for statement in walk::statements(file) {
            usage.copies_folders |= matches!(statement.kind, StatementKind::CopyFolder { .. });
            usage.has_assertions |= matches!(statement.kind, StatementKind::Assert(_) | StatementKind::AssertHas(..));
        }
        usage.classes.extend(walk::types(file).filter_map(|stated| match stated {
            Type::Named(symbol) => Some(symbol),
            Type::Bool | Type::Resolvable => Some(&RESOLVABLE),
            _ => None,
        }));
        for value in walk::values(file) {
            match value {
                Value::Class(class) | Value::New(class, _) => _ = usage.classes.insert(class),
                Value::Struct(fields) if struct_classes == StructClasses::Written => {
                    usage.classes.extend(&fields.class)
                }
                Value::Null => usage.has_null = true,
                Value::RuntimeCast(..) => usage.has_runtime_cast = true,
                Value::Reference(_) => usage.has_reference = true,
                Value::ParseJson(_) => usage.parses_json = true,
                Value::Data { may_be_absent, holds_records, .. } => {
                    usage.has_absent_data |= may_be_absent;
                    usage.has_record_data |= holds_records;
                }
                _ => {}
            }
        }
        usage
    }
}
