//! Variables' types and defaults as those of options.

use std::collections::{BTreeMap, BTreeSet};

use crate::codegen::names::identifier;
use crate::codegen::program::{Element, Entry, Package, Record, RecordField, Symbol, Type, Value};
use crate::config::{self, Expr, ExprKind, ObjectAttribute, VariableType};
use crate::hcl::write::escape_template;
use crate::schema::naming::pascal_case;
use crate::source::{CommentLine, Comments};

/// The records that stand for a class's object types.
#[derive(Default)]
pub struct Records {
    records: Vec<Record>,
    positions: BTreeMap<String, usize>,
    taken: BTreeSet<String>,
}

impl Records {
    pub fn new(class: &str) -> Self {
        Self { taken: BTreeSet::from([class.to_owned(), format!("{class}Config")]), ..Self::default() }
    }

    pub fn finish(self) -> Vec<Record> {
        self.records
    }

    /// The type in code. A record in it is named `prefix` and then `name`.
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
                let name =
                    crate::source::numbered(&stem, "").find(|name| self.taken.insert(name.clone())).unwrap_or_default();
                let fields = attributes.iter().map(|attribute| self.field(attribute, &name)).collect();
                self.positions.insert(name.clone(), self.records.len());
                self.records.push(Record { name: name.clone(), fields });
                Type::Named(Symbol { package: Package::Here, name })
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
        let default = attribute
            .default
            .as_ref()
            .map(|default| crate::hcl::write::expression(default, crate::hcl::write::Layout::Flat).text);
        lines.extend(default.map(|default| format!("Defaults to {default}.")));
        let value = self.declare(&attribute.value, record, &attribute.name);
        RecordField {
            key: attribute.name.clone(),
            description: lines.join("\n"),
            value,
            is_optional: attribute.is_optional,
        }
    }

    /// A literal as a value of the type. `None` if the type has no room for it.
    pub fn value(&self, literal: &Expr, wanted: &Type) -> Option<Value> {
        let entries = |entry: &dyn Fn(&str, &Expr) -> Option<Option<Value>>| {
            let mut lowered: Vec<Entry> = Vec::new();
            let last = std::collections::BTreeMap::from_iter(
                literal.as_entries()?.iter().map(|it| (it.key.as_text(), &it.value)),
            );
            for config::Entry { key, value, comments } in literal.as_entries()? {
                let key = key.as_text()?;
                if last.get(&Some(key)).is_some_and(|last| std::ptr::eq(*last, value)) {
                    lowered.extend(
                        entry(key, value)?.map(|value| Entry::new(&escape_template(key), value, comments.clone())),
                    );
                }
            }
            Some(lowered)
        };
        let list = |elements: &[config::Element], wanted: &Type| {
            let element = |element: &config::Element| {
                Some(Element { value: self.value(&element.value, wanted)?, comments: element.comments.clone() })
            };
            elements.iter().map(element).collect::<Option<_>>().map(Value::List)
        };
        match (&literal.kind, wanted) {
            (ExprKind::Null, Type::Any) => Some(Value::Null),
            (ExprKind::Text(text), Type::String | Type::Any) => Some(Value::text(&escape_template(text))),
            (ExprKind::Bool(flag), Type::Bool | Type::Any) => Some(Value::Bool(*flag)),
            (ExprKind::Number(number), Type::Number | Type::Any) if number.fits_double() => {
                Some(Value::Number(number.to_string()))
            }
            (ExprKind::Number(number), Type::Any) => Some(Value::text(&format!("${{{number}}}"))),
            (ExprKind::Tuple(elements), Type::List(element)) => list(elements, element),
            (ExprKind::Tuple(elements), Type::Any) => list(elements, wanted),
            (_, Type::Map(element)) => entries(&|_, value| self.value(value, element).map(Some)).map(Value::Map),
            (_, Type::Any) => entries(&|_, value| self.value(value, wanted).map(Some)).map(Value::Map),
            (_, Type::Named(Symbol { name, .. })) => {
                let fields = &self.records.get(*self.positions.get(name)?)?.fields;
                let field = |key: &str, value: &Expr| match fields.iter().find(|field| field.key == key) {
                    Some(field) if !(field.is_optional && value.is_null()) => self.value(value, &field.value).map(Some),
                    _ => Some(None),
                };
                let is_complete = fields.iter().all(|field| field.is_optional || literal.entry(&field.key).is_some());
                entries(&field).filter(|_| is_complete).map(|entries| Value::Record(name.clone(), entries))
            }
            _ => None,
        }
    }
}

/// A literal as Terraform converts it to the type: primitives change, and attributes that the type lacks go.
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
