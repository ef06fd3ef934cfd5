//! Turns expressions into values. Spelling, the order of keys and the names of loop variables make no difference.

use std::fmt::Write;

use super::value::{Meaning, Members, Origin, Value};
use crate::config::{Address, Entry, Expr, ExprKind, Loop, Number, Part, Reference, Renames, Step, UnaryOperator};
use crate::schema::{Field, Fields, Type};

/// What Terraform converts a value to.
#[derive(Debug, Clone, Copy)]
pub enum Expected<'a> {
    /// The value is not converted.
    Exact,
    /// Each string, number or boolean is converted to a fixed type. So `80` means the same as `"80"`.
    Converted,
    /// A provider decides, and there is no schema. An object may be a block. So it means the same as a list of just
    /// that object, and its null members do not count.
    Unknown,
    Typed(&'a Type, &'a Fields),
}

pub struct Scope<'a> {
    pub renames: &'a Renames,
    /// Loop variables and iterators, outermost first.
    pub bound: Vec<&'a str>,
}

impl<'a> Expected<'a> {
    pub fn of(field: &'a Field) -> Self {
        Self::Typed(&field.value, &field.fields)
    }

    /// The value of the blocks of one type, or of the elements of a tuple.
    pub fn sequence<'v>(self, mut elements: Vec<Value<'v>>, origin: Origin<'v>) -> Value<'v> {
        let may_be_one = matches!(self, Self::Unknown | Self::Typed(Type::Object, _)) && elements.len() == 1;
        match elements.pop_if(|only| may_be_one && matches!(only.meaning, Meaning::Members(_))) {
            Some(only) => only,
            None if matches!(self, Self::Typed(Type::Set(_), _)) => Meaning::set(elements).at(origin),
            None => Meaning::List(elements).at(origin),
        }
    }

    fn element(self) -> Self {
        match self {
            Self::Typed(Type::List(element) | Type::Set(element), fields) => Self::Typed(element, fields),
            Self::Typed(Type::Object, _) => self,
            Self::Typed(..) => Self::Exact,
            other => other,
        }
    }

    fn member(self, key: Option<&str>) -> Self {
        match self {
            Self::Typed(Type::Map(element), fields) => Self::Typed(element, fields),
            Self::Typed(Type::Object, fields) => key.and_then(|key| fields.get(key)).map_or(Self::Unknown, Self::of),
            Self::Typed(..) => Self::Exact,
            other => other,
        }
    }

    fn scalar(self, value: Value<'_>) -> Value<'_> {
        match self {
            Self::Typed(Type::Number, _) if let Some(number) = value.as_text().and_then(Number::parse) => {
                Meaning::Text(number.to_string().into()).at(value.origin)
            }
            Self::Converted | Self::Typed(Type::String | Type::Number | Type::Bool, _) => value.stringified(),
            _ => value,
        }
    }
}

impl<'a> Scope<'a> {
    pub fn value(&mut self, expr: &'a Expr, expected: Expected<'_>) -> Value<'a> {
        let origin = Origin::Expr(expr);
        let meaning = match &expr.kind {
            ExprKind::Null => Meaning::Null,
            ExprKind::Bool(flag) => Meaning::Bool(*flag),
            ExprKind::Number(number) => Meaning::Number(number.as_str().into()),
            ExprKind::Text(text) => Meaning::Text(text.into()),
            ExprKind::Template(parts) => self.template(parts),
            ExprKind::Tuple(elements) => {
                let elements = elements.iter().map(|element| self.value(&element.value, expected.element()));
                return expected.sequence(elements.collect(), origin);
            }
            ExprKind::Object(entries) => self.object(entries, expected),
            ExprKind::Name(root, steps) => self.name(root, steps),
            ExprKind::Traversal(source, steps) => {
                let source = self.exact(source);
                self.steps(source.meaning, steps)
            }
            ExprKind::Call(call) => {
                let arguments = call.arguments.iter().map(|argument| self.exact(&argument.value));
                let expansion = call.expands.then(|| Meaning::Operation("...", Vec::new()).implied());
                Meaning::Call(&call.name, arguments.chain(expansion).collect())
            }
            ExprKind::Unary(UnaryOperator::Not, operand) => Meaning::Operation("!", vec![self.exact(operand)]),
            ExprKind::Unary(UnaryOperator::Negate, operand) => negated(self.exact(operand)),
            ExprKind::Binary(left, operator, right) => {
                Meaning::Operation(operator.as_str(), vec![self.exact(left), self.exact(right)])
            }
            ExprKind::Conditional { condition, then, otherwise } => {
                Meaning::Operation("?", [condition, then, otherwise].map(|part| self.exact(part)).into())
            }
            ExprKind::For(each) => self.in_loop(if each.groups { "for ..." } else { "for" }, &each.head, |this| {
                let parts = [each.key.as_ref(), Some(&each.value), each.condition.as_ref()];
                parts
                    .map(|part| Meaning::List(part.map(|expr| this.exact(expr)).into_iter().collect()).implied())
                    .into()
            }),
        };
        expected.scalar(meaning.at(origin))
    }

    pub fn exact(&mut self, expr: &'a Expr) -> Value<'a> {
        self.value(expr, Expected::Exact)
    }

    fn object(&mut self, entries: &'a [Entry], expected: Expected<'_>) -> Meaning<'a> {
        let members = entries.iter().map(|Entry { key, value, .. }| {
            (self.exact(key).stringified(), self.value(value, expected.member(key.as_text())))
        });
        let mut members = Members::new(members.collect());
        if matches!(expected, Expected::Unknown | Expected::Typed(Type::Object, _)) {
            members.remove_nulls();
        }
        Meaning::Members(members)
    }

    fn name(&mut self, root: &'a str, steps: &'a [Step]) -> Meaning<'a> {
        if let Some(position) = self.bound.iter().rposition(|name| *name == root) {
            return self.steps(Meaning::Bound(position), steps);
        }
        match Reference::of(root, steps) {
            Reference::Declared(address, rest) => self.steps(Meaning::Name(self.renamed(&address).into()), rest),
            _ => self.steps(Meaning::Name(root.into()), steps),
        }
    }

    /// The text of the address that a declaration has on the other side.
    pub fn renamed(&self, address: &Address) -> String {
        // Most addresses fit, so the string is allocated only once. Writing to a string cannot fail.
        let mut text = String::with_capacity(64);
        _ = write!(text, "{}", self.renames.get(address).unwrap_or(address));
        text
    }

    /// Puts a source and all its steps into one list, so that parentheses make no difference.
    pub fn steps(&mut self, source: Meaning<'a>, steps: &'a [Step]) -> Meaning<'a> {
        let mut operands = match source {
            _ if steps.is_empty() => return source,
            Meaning::Operation(".", operands) => operands,
            _ => {
                let mut operands = Vec::with_capacity(1 + steps.len());
                operands.push(source.implied());
                operands
            }
        };
        operands.extend(steps.iter().map(|step| match step {
            Step::Attribute(name) => Value::text(name),
            Step::Index(key) => self.exact(key).stringified(),
            Step::Splat(each) => Meaning::Operation("[*]", vec![self.steps(Meaning::Null, each).implied()]).implied(),
        }));
        Meaning::Operation(".", operands)
    }

    fn template(&mut self, parts: &'a [Part]) -> Meaning<'a> {
        let mut pieces: Vec<Value<'a>> = Vec::with_capacity(parts.len());
        for part in parts {
            let piece = match part {
                Part::Text(text) => Value::text(text),
                Part::Value(value) => self.exact(value).stringified(),
                Part::If { condition, then, otherwise } => {
                    let [then, otherwise] = [then, otherwise].map(|branch| self.template(branch).implied());
                    Meaning::Operation("%if", vec![self.exact(condition), then, otherwise]).implied()
                }
                Part::For { head, body } => {
                    self.in_loop("%for", head, |this| vec![this.template(body).implied()]).implied()
                }
            };
            match (pieces.last_mut().map(|last| &mut last.meaning), piece.as_text()) {
                (Some(Meaning::Text(last)), Some(text)) => last.to_mut().push_str(text),
                _ => pieces.push(piece),
            }
        }
        let is_single = pieces.len() == 1;
        match pieces.pop_if(|only| is_single && only.as_text().is_some()) {
            Some(text) => text.meaning,
            None => Meaning::Operation("template", pieces),
        }
    }

    /// The key takes a position in `bound` even if it has no name, because the library always names it.
    fn in_loop(
        &mut self,
        name: &'static str,
        head: &'a Loop,
        body: impl FnOnce(&mut Self) -> Vec<Value<'a>>,
    ) -> Meaning<'a> {
        let (mut operands, depth) = (vec![self.exact(&head.collection)], self.bound.len());
        self.bound.extend([head.key_name.as_deref().unwrap_or_default(), &head.value_name]);
        operands.extend(body(self));
        self.bound.truncate(depth);
        Meaning::Operation(name, operands)
    }
}

fn negated(operand: Value<'_>) -> Meaning<'_> {
    match &operand.meaning {
        Meaning::Number(digits) if digits == "0" => operand.meaning,
        Meaning::Number(digits) => {
            Meaning::Number(digits.strip_prefix('-').map_or_else(|| format!("-{digits}"), str::to_owned).into())
        }
        _ => Meaning::Operation("-", vec![operand]),
    }
}
