//! Turns the types and defaults of variables into the types and defaults of options.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;

use crate::codegen::candidates::identifier;
use crate::codegen::program::{Element, Entry, Package, Record, RecordField, Symbol, Type, Value};
use crate::config::{self, Expr, ExprKind, ObjectAttribute, VariableType};
use crate::hcl::write::{Layout, escape_template, expression};
use crate::schema::naming::pascal_case;
use crate::source::{CommentLine, Comments, numbered};

/// The records that stand for a class's object types.
pub struct Records {
    /// The fields of each record, by its name. A record comes after those that it mentions.
    records: IndexMap<String, Vec<RecordField>>,
    taken: BTreeSet<String>,
}

impl Records {
    pub fn new(class: &str) -> Self {
        Self { taken: BTreeSet::from([class.to_owned(), format!("{class}Config")]), records: IndexMap::new() }
    }

    pub fn finish(self) -> Vec<Record> {
        self.records.into_iter().map(|(name, fields)| Record { name, fields }).collect()
    }

    /// The type in code. The name of a record in it is `prefix`, followed by `name`.
    pub fn declare(&mut self, source: &VariableType, prefix: &str, name: &str) -> Type {
        match source {
            VariableType::String => Type::String,
            VariableType::Number => Type::Number,
            VariableType::Bool => Type::Bool,
            VariableType::Any | VariableType::Tuple(_) => Type::Any,
            VariableType::List(element) | VariableType::Set(element) => {
                Type::List(Box::new(self.declare(element, prefix, name)))
            }
            VariableType::Map(element) => Type::Map(Box::new(self.declare(element, prefix, name))),
            VariableType::Object(attributes) if attributes.is_empty() => Type::Map(Box::new(Type::Any)),
            VariableType::Object(attributes) => {
                let stem = format!("{prefix}{}", pascal_case(&identifier(name)));
                let name = numbered(&stem, "").find(|name| self.taken.insert(name.clone())).unwrap_or(stem.clone());
                let fields = attributes.iter().map(|attribute| self.field(attribute, &name)).collect();
                self.records.insert(name.clone(), fields);
                Type::Named(Symbol::new(Package::Here, name))
            }
        }
    }

    fn field(&mut self, attribute: &ObjectAttribute, record: &str) -> RecordField {
        let mut comments = Comments::default();
        comments.absorb(&attribute.comments);
        let mut lines: Vec<String> = comments
            .above
            .into_iter()
            .filter_map(|line| if let CommentLine::Text(text) = line { Some(text) } else { None })
            .collect();
        let default = attribute.default.as_ref().map(|default| expression(default, Layout::Flat).text);
        lines.extend(default.map(|default| format!("Defaults to {default}.")));
        let value = self.declare(&attribute.value, record, &attribute.name);
        RecordField {
            key: attribute.name.clone(),
            description: lines.join("\n"),
            value,
            is_optional: attribute.is_optional,
        }
    }

    /// A literal as a value of the wanted type, or `None` if that type cannot hold it.
    pub fn value(&self, literal: &Expr, wanted: &Type) -> Option<Value> {
        match (&literal.kind, wanted) {
            (ExprKind::Null, Type::Any) => Some(Value::Null),
            (ExprKind::Text(text), Type::String | Type::Any) => Some(Value::text(escape_template(text))),
            (ExprKind::Bool(flag), Type::Bool | Type::Any) => Some(Value::Bool(*flag)),
            (ExprKind::Number(number), Type::Number | Type::Any) if number.fits_double() => {
                Some(Value::Number(number.to_string()))
            }
            (ExprKind::Number(number), Type::Any) => Some(Value::text(format!("${{{number}}}"))),
            (ExprKind::Tuple(elements), Type::List(element)) => self.list(elements, element),
            (ExprKind::Tuple(elements), Type::Any) => self.list(elements, wanted),
            (_, Type::Map(element)) => self.entries(literal, |_, _| Some(element)).map(Value::Map),
            (_, Type::Any) => self.entries(literal, |_, _| Some(wanted)).map(Value::Map),
            (_, Type::Named(record)) => self.record_value(literal, &record.name),
            _ => None,
        }
    }

    fn list(&self, elements: &[config::Element], wanted: &Type) -> Option<Value> {
        let element = |element: &config::Element| {
            Some(Element { value: self.value(&element.value, wanted)?, comments: element.comments.clone() })
        };
        elements.iter().map(element).collect::<Option<_>>().map(Value::List)
    }

    fn record_value(&self, object: &Expr, record: &str) -> Option<Value> {
        let fields = self.records.get(record)?;
        if !fields.iter().all(|field| field.is_optional || object.entry(&field.key).is_some()) {
            return None;
        }
        let entries = self.entries(object, |key, value| {
            let field = fields.iter().find(|field| field.key == key)?;
            (!(field.is_optional && value.is_null())).then_some(&field.value)
        });
        Some(Value::Record(record.to_owned(), entries?))
    }

    /// The entries of an object. `type_of` gives the type for a key and its value, or `None` to leave the entry out.
    fn entries<'t>(&self, object: &Expr, type_of: impl Fn(&str, &Expr) -> Option<&'t Type>) -> Option<Vec<Entry>> {
        let entries = object.as_entries()?;
        // If a key is repeated, Terraform takes its last entry.
        let last_entries: BTreeMap<_, usize> = entries.iter().map(|entry| entry.key.as_text()).zip(0..).collect();
        let mut lowered = Vec::new();
        for (index, config::Entry { key, value, comments }) in entries.iter().enumerate() {
            let key = key.as_text()?;
            if last_entries.get(&Some(key)) == Some(&index)
                && let Some(wanted) = type_of(key, value)
            {
                lowered.push(Entry::new(escape_template(key), self.value(value, wanted)?, comments.clone()));
            }
        }
        Some(lowered)
    }
}

/// A literal as Terraform converts it to the type: primitives change their type, and unknown attributes are dropped.
pub fn conformed(literal: &Expr, wanted: &VariableType) -> Expr {
    let mut literal = literal.clone();
    conform(&mut literal, wanted);
    literal
}

fn conform(literal: &mut Expr, wanted: &VariableType) {
    match (&mut literal.kind, wanted) {
        (ExprKind::Tuple(elements), VariableType::List(element) | VariableType::Set(element)) => {
            elements.iter_mut().for_each(|inner| conform(&mut inner.value, element));
        }
        (ExprKind::Tuple(elements), VariableType::Tuple(types)) => {
            elements.iter_mut().zip(types).for_each(|(inner, wanted)| conform(&mut inner.value, wanted));
        }
        (ExprKind::Object(entries), VariableType::Map(element)) => {
            entries.iter_mut().for_each(|entry| conform(&mut entry.value, element))
        }
        (ExprKind::Object(entries), VariableType::Object(attributes)) => entries.retain_mut(|entry| {
            let attribute = attributes.iter().find(|attribute| entry.key.as_text() == Some(&attribute.name));
            attribute.inspect(|attribute| conform(&mut entry.value, &attribute.value)).is_some()
        }),
        (_, VariableType::String) => literal.coerce_to_string(),
        (_, VariableType::Number) => literal.coerce_to_number(),
        (_, VariableType::Bool) => literal.coerce_to_bool(),
        _ => {}
    }
}
