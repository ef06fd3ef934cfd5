//! Expressions, by what they mean. Parentheses, escapes, heredoc indentation and strip markers are gone.

use super::Number;
use crate::source::{Comments, Span};

#[derive(Debug, Clone)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Debug, Clone)]
pub enum ExprKind {
    Null,
    Bool(bool),
    Number(Number),
    Text(String),
    /// It always gives a string. At least one part is not text, and no two texts are adjacent.
    Template(Vec<Part>),
    Tuple(Vec<Element>),
    Object(Vec<Entry>),
    /// A name with the steps taken from it: `var.zones[0]`.
    Name(String, Vec<Step>),
    /// Steps taken from anything but a name.
    Traversal(Box<Expr>, Vec<Step>),
    Call(Call),
    Unary(UnaryOperator, Box<Expr>),
    Binary(Box<Expr>, BinaryOperator, Box<Expr>),
    Conditional {
        condition: Box<Expr>,
        then: Box<Expr>,
        otherwise: Box<Expr>,
    },
    For(Box<ForExpr>),
}

#[derive(Debug, Clone)]
pub enum Part {
    Text(String),
    Value(Expr),
    If { condition: Expr, then: Vec<Part>, otherwise: Vec<Part> },
    For { head: Loop, body: Vec<Part> },
}

#[derive(Debug, Clone)]
pub struct Element {
    pub value: Expr,
    pub comments: Comments,
}

#[derive(Debug, Clone)]
pub struct Entry {
    pub key: Expr,
    pub value: Expr,
    pub comments: Comments,
}

#[derive(Debug, Clone)]
pub enum Step {
    Attribute(String),
    Index(Expr),
    /// The steps taken from each element. Later steps are taken from the resulting list.
    Splat(Vec<Step>),
}

#[derive(Debug, Clone)]
pub struct Call {
    /// It includes the namespace, if there is one, as in `provider::aws::arn_parse`.
    pub name: String,
    pub arguments: Vec<Element>,
    /// Whether the last argument is followed by `...`.
    pub expands: bool,
}

/// `for key, value in collection`
#[derive(Debug, Clone)]
pub struct Loop {
    pub key_name: Option<String>,
    pub value_name: String,
    pub collection: Expr,
}

#[derive(Debug, Clone)]
pub struct ForExpr {
    pub head: Loop,
    /// It is present if the result is an object.
    pub key: Option<Expr>,
    pub value: Expr,
    /// Whether the value is followed by `...`.
    pub groups: bool,
    pub condition: Option<Expr>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum UnaryOperator {
    Not,
    Negate,
}

pub use hcl_edit::expr::BinaryOperator;

impl Expr {
    pub fn new(kind: ExprKind, span: Span) -> Self {
        Self { kind, span }
    }

    pub fn text(text: impl Into<String>, span: Span) -> Self {
        Self::new(ExprKind::Text(text.into()), span)
    }

    /// Names joined by dots.
    pub fn name<const COUNT: usize>(root: &str, attributes: [&str; COUNT], span: Span) -> Self {
        Self::new(ExprKind::Name(root.to_owned(), attributes.map(|name| Step::Attribute(name.to_owned())).into()), span)
    }

    pub fn call<const COUNT: usize>(name: &str, arguments: [Self; COUNT]) -> Self {
        let span = arguments.first().map(|first| first.span).unwrap_or_default();
        Self::new(
            ExprKind::Call(Call {
                name: name.to_owned(),
                arguments: arguments.map(Element::new).into(),
                expands: false,
            }),
            span,
        )
    }

    /// The string that `parts` make.
    pub fn template(parts: Vec<Part>, span: Span) -> Self {
        let mut parts = Part::join(parts);
        match parts.as_mut_slice() {
            [] => Self::text("", span),
            [Part::Text(text)] => Self::text(std::mem::take(text), span),
            _ => Self::new(ExprKind::Template(parts), span),
        }
    }

    pub fn as_text(&self) -> Option<&str> {
        match &self.kind {
            ExprKind::Text(text) => Some(text),
            _ => None,
        }
    }

    /// A lone name, such as a keyword.
    pub fn as_name(&self) -> Option<&str> {
        match &self.kind {
            ExprKind::Name(name, steps) if steps.is_empty() => Some(name),
            _ => None,
        }
    }

    /// Names joined by dots, up to the first index: `aws.west`.
    pub fn dotted_name(&self) -> Option<String> {
        let ExprKind::Name(root, steps) = &self.kind else { return None };
        let names: Vec<&str> =
            std::iter::once(root.as_str()).chain(steps.iter().map_while(Step::as_attribute)).collect();
        Some(names.join("."))
    }

    pub fn as_elements(&self) -> Option<&[Element]> {
        match &self.kind {
            ExprKind::Tuple(elements) => Some(elements),
            _ => None,
        }
    }

    pub fn as_entries(&self) -> Option<&[Entry]> {
        match &self.kind {
            ExprKind::Object(entries) => Some(entries),
            _ => None,
        }
    }

    /// The value under a literal key of an object.
    pub fn entry(&self, key: &str) -> Option<&Self> {
        self.as_entries()?.iter().rfind(|entry| entry.key.as_text() == Some(key)).map(|entry| &entry.value)
    }

    /// Whether it is `path.module`, `path.root` or `path.cwd`.
    pub fn is_folder(&self) -> bool {
        matches!(&self.kind, ExprKind::Name(root, _) if root == "path")
    }

    pub fn is_null(&self) -> bool {
        matches!(self.kind, ExprKind::Null)
    }

    /// Calls `visit` on this expression and on all inside it, with the loop variables in scope there.
    pub fn walk<'a>(&'a self, bound: &mut Vec<&'a str>, visit: &mut impl FnMut(&'a Self, &[&'a str])) {
        visit(self, bound);
        match &self.kind {
            ExprKind::Null | ExprKind::Bool(_) | ExprKind::Number(_) | ExprKind::Text(_) => {}
            ExprKind::Template(parts) => walk_parts(parts, bound, visit),
            ExprKind::Tuple(elements) | ExprKind::Call(Call { arguments: elements, .. }) => {
                elements.iter().for_each(|element| element.value.walk(bound, visit));
            }
            ExprKind::Object(entries) => {
                entries.iter().flat_map(|entry| [&entry.key, &entry.value]).for_each(|part| part.walk(bound, visit));
            }
            ExprKind::Name(_, steps) => walk_steps(steps, bound, visit),
            ExprKind::Traversal(source, steps) => {
                source.walk(bound, visit);
                walk_steps(steps, bound, visit);
            }
            ExprKind::Unary(_, operand) => operand.walk(bound, visit),
            ExprKind::Binary(left, _, right) => [left, right].iter().for_each(|part| part.walk(bound, visit)),
            ExprKind::Conditional { condition, then, otherwise } => {
                [condition, then, otherwise].iter().for_each(|part| part.walk(bound, visit));
            }
            ExprKind::For(each) => {
                each.head.collection.walk(bound, visit);
                let depth = bound.len();
                bound.extend(each.head.names());
                each.key.iter().chain([&each.value]).chain(&each.condition).for_each(|part| part.walk(bound, visit));
                bound.truncate(depth);
            }
        }
    }

    /// Whether `test` holds for this expression or any inside it.
    pub fn contains(&self, test: impl Fn(&Self) -> bool) -> bool {
        let mut found = false;
        self.walk(&mut Vec::new(), &mut |inner, _| found = found || test(inner));
        found
    }
}

fn walk_parts<'a>(parts: &'a [Part], bound: &mut Vec<&'a str>, visit: &mut impl FnMut(&'a Expr, &[&'a str])) {
    for part in parts {
        match part {
            Part::Text(_) => {}
            Part::Value(value) => value.walk(bound, visit),
            Part::If { condition, then, otherwise } => {
                condition.walk(bound, visit);
                walk_parts(then, bound, visit);
                walk_parts(otherwise, bound, visit);
            }
            Part::For { head, body } => {
                head.collection.walk(bound, visit);
                let depth = bound.len();
                bound.extend(head.names());
                walk_parts(body, bound, visit);
                bound.truncate(depth);
            }
        }
    }
}

fn walk_steps<'a>(steps: &'a [Step], bound: &mut Vec<&'a str>, visit: &mut impl FnMut(&'a Expr, &[&'a str])) {
    for step in steps {
        match step {
            Step::Attribute(_) => {}
            Step::Index(key) => key.walk(bound, visit),
            Step::Splat(each) => walk_steps(each, bound, visit),
        }
    }
}

impl Part {
    /// Merges neighbouring texts, and strings interpolated into them.
    pub fn join(parts: Vec<Self>) -> Vec<Self> {
        let mut joined = Vec::with_capacity(parts.len());
        for part in parts {
            match part {
                Self::Value(Expr { kind: ExprKind::Text(text), .. }) => Self::Text(text).append_to(&mut joined),
                Self::Value(Expr { kind: ExprKind::Template(inner), .. }) => {
                    inner.into_iter().for_each(|part| part.append_to(&mut joined));
                }
                other => other.append_to(&mut joined),
            }
        }
        joined.shrink_to_fit();
        joined
    }

    fn append_to(self, parts: &mut Vec<Self>) {
        match (parts.last_mut(), self) {
            (Some(Self::Text(last)), Self::Text(text)) => last.push_str(&text),
            (_, Self::Text(text)) if text.is_empty() => {}
            (_, part) => parts.push(part),
        }
    }
}

impl Element {
    pub fn new(value: Expr) -> Self {
        Self { value, comments: Comments::default() }
    }
}

impl Step {
    pub fn as_attribute(&self) -> Option<&str> {
        match self {
            Self::Attribute(name) => Some(name),
            _ => None,
        }
    }

    /// The name in `.name` or `["name"]`.
    pub fn as_key(&self) -> Option<&str> {
        match self {
            Self::Index(key) => key.as_text(),
            other => other.as_attribute(),
        }
    }

    /// A literal position in a list.
    pub fn as_position(&self) -> Option<u32> {
        match self {
            Self::Index(Expr { kind: ExprKind::Number(number), .. }) => number.as_str().parse().ok(),
            _ => None,
        }
    }
}

impl Call {
    /// Its name without `core::`, which every built-in function may have in front.
    pub fn built_in_name(&self) -> &str {
        self.name.strip_prefix("core::").unwrap_or(&self.name)
    }
}

impl Loop {
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.key_name.as_deref().into_iter().chain([self.value_name.as_str()])
    }
}
