//! Makes up the arguments for a class that the program defines and never instantiates. Each argument without a default
//! is an outside value, and so becomes a variable.

use crate::schema::naming::snake_case;
use crate::synth::machine::{Call, Class, Found, FunctionBody, Machine, Origin, Outcome, OutsideValue, Result, Value};
use crate::synth::syntax::{Annotation, Parameter, Passing, Pattern, Shape};

/// The usual names for a parameter that holds all the properties.
pub const PROPERTIES: [&str; 8] = ["args", "cfg", "config", "options", "opts", "params", "props", "settings"];

/// The evaluator and the library look for these on any object.
const HOOKS: [&str; 7] = ["constructor", "fqn", "resolve", "then", "toJSON", "toString", "valueOf"];

/// Limits the nesting of types, which may refer to themselves.
const DEPTH: usize = 4;

static UNKNOWN: Annotation = Annotation { shape: Shape::Any, is_optional: false };

/// The call of a class's constructor that starts with these arguments.
pub fn call_of<'a>(m: &Machine<'a>, class: &'a Class<'a>, first: Vec<Value<'a>>) -> Result<'a, Call<'a>> {
    Arguments { m, prefix: "", depth: 0 }.call(class, first)
}

/// An object that has any property that is read from it.
pub fn properties<'a>(m: &Machine<'a>, declared: Vec<(&'a str, Value<'a>)>) -> Value<'a> {
    m.builtin_object("the properties", property, declared)
}

fn property<'a>(m: &Machine<'a>, this: Value<'a>, name: &'a str) -> Found<'a> {
    match name {
        "get" | "__getitem__" if m.is_python() => {
            m.method(name, this, |m, call| m.with_default(m.member(call.this, m.known_text(call.at(0))?)?, call.at(1)))
        }
        _ if is_hook(name) => Ok(None),
        _ => leaf(m, m.keep(snake_case(name)), &UNKNOWN).map(Some),
    }
}

/// `vpc.id`, where `vpc` is an argument of a type that is not known.
pub fn member_of_argument<'a>(m: &Machine<'a>, owner: Value<'a>, name: &'a str) -> Found<'a> {
    let is_open = |outside: &&OutsideValue| {
        outside.content.is_none()
            && outside.annotation().is_some_and(|outside| matches!(outside.shape, Shape::Any | Shape::Named(_)))
    };
    let outside = m.as_outside(owner).filter(is_open).filter(|_| !is_hook(name));
    outside.map(|outside| leaf(m, m.keep(format!("{}_{}", outside.name, snake_case(name))), &UNKNOWN)).transpose()
}

fn is_hook(name: &str) -> bool {
    name.starts_with(['_', '<', '#']) || HOOKS.contains(&name)
}

/// The value that the user supplies, which is JSON unless it is a string, or else a token.
fn leaf<'a>(m: &Machine<'a>, name: &'a str, annotation: &'a Annotation) -> Outcome<'a> {
    let outside = OutsideValue::new(name, Origin::Argument(annotation), m.span.get());
    let Some(supplied) = m.supplied(outside) else {
        return Ok(m.outside_token(OutsideValue { is_number: annotation.shape == Shape::Number, ..outside }));
    };
    let Value::Text(text) = supplied else { return Ok(supplied) };
    let content = m.known_text(supplied)?;
    let is_json = match annotation.shape {
        Shape::Text => false,
        Shape::Any | Shape::Named(_) => content.starts_with(['[', '{']) || matches!(content, "true" | "false"),
        _ => true,
    };
    if is_json { m.standard().parse_json(m, text) } else { Ok(supplied) }
}

#[derive(Clone, Copy)]
struct Arguments<'m, 'a> {
    m: &'m Machine<'a>,
    /// The prefix for the names of the variables.
    prefix: &'a str,
    depth: usize,
}

impl<'a> Arguments<'_, 'a> {
    fn call(self, class: &'a Class<'a>, first: Vec<Value<'a>>) -> Result<'a, Call<'a>> {
        let m = self.m;
        let skipped = first.len() + usize::from(m.is_python());
        let mut call = Call::new(first, Vec::new());
        for (position, parameter) in parameters(m, class).iter().enumerate() {
            let name = if let Pattern::Variable(name, _) = &parameter.binding { name.as_str() } else { "" };
            match parameter.passing {
                Passing::OtherPositions | Passing::OtherKeywords => {}
                Passing::Position | Passing::Either if position < skipped => {}
                _ if parameter.default.is_some() => {
                    call.positional.extend((!m.is_python()).then_some(Value::Undefined))
                }
                Passing::Position => call.positional.push(self.value(name, &parameter.annotation)?),
                Passing::Either | Passing::Keyword => {
                    call.keywords.push((name, self.value(name, &parameter.annotation)?))
                }
            }
        }
        Ok(call)
    }

    fn value(self, name: &'a str, annotation: &'a Annotation) -> Outcome<'a> {
        let m = self.m;
        m.spend(64)?;
        let holds_properties = self.depth == 0 && (name.is_empty() || PROPERTIES.contains(&name));
        let own = m.keep(format!("{}{}", self.prefix, snake_case(name)));
        let inner = Self {
            prefix: if holds_properties { "" } else { m.keep(format!("{own}_")) },
            depth: self.depth + 1,
            ..self
        };
        let shape = self.declared(&annotation.shape);
        // An optional group of settings is left out, as a caller may.
        if annotation.is_optional && !holds_properties && matches!(shape, Shape::Fields(..)) {
            return Ok(Value::Undefined);
        }
        match (shape, self.class_of(&annotation.shape)) {
            _ if self.depth > DEPTH => leaf(m, own, &UNKNOWN),
            (Shape::Fields(..), Some(class)) => m.call(class.into(), Call::new([], inner.fields(shape, 0)?)),
            (_, Some(class)) if !parameters(m, class).is_empty() => {
                m.call(class.into(), inner.call(class, Vec::new())?)
            }
            (Shape::Fields(..), _) if self.depth == 0 => Ok(properties(m, inner.fields(shape, 0)?)),
            (Shape::Fields(..), _) => Ok(m.record(inner.fields(shape, 0)?).into()),
            (Shape::Any | Shape::Named(_) | Shape::Map(_), _) if holds_properties => Ok(properties(m, Vec::new())),
            _ => leaf(m, own, annotation),
        }
    }

    /// The fields of a type, including those of the types that it extends.
    fn fields(self, shape: &'a Shape, depth: usize) -> Result<'a, Vec<(&'a str, Value<'a>)>> {
        let (Shape::Fields(fields, bases), ..=DEPTH) = (self.declared(shape), depth) else { return Ok(Vec::new()) };
        let mut values = Vec::new();
        for base in bases {
            values.extend(self.fields(base, depth + 1)?);
        }
        for (name, annotation) in fields {
            values.retain(|(other, _)| other != name);
            self.m.spend(values.len())?;
            values.push((name.as_str(), self.value(name, annotation)?));
        }
        Ok(values)
    }

    fn declared(self, shape: &'a Shape) -> &'a Shape {
        let Shape::Named(name) = shape else { return shape };
        let trees = self.m.trees.borrow();
        trees.iter().find_map(|tree| tree.types.get(name)).unwrap_or(shape)
    }

    /// A class of the program's own that only holds data.
    fn class_of(self, shape: &'a Shape) -> Option<&'a Class<'a>> {
        let (Shape::Named(name), true) = (shape, self.m.is_python()) else { return None };
        let class = self.m.entry_variable(name)?.as_class()?;
        (class.syntax.is_some() && !class.is_a("Construct") && !class.is_a("Enum")).then_some(class)
    }
}

/// The parameters of the nearest constructor that the program has written.
fn parameters<'a>(m: &Machine<'a>, class: &'a Class<'a>) -> &'a [Parameter] {
    let name = if m.is_python() { "__init__" } else { "constructor" };
    match class.lineage().find_map(|class| class.members.get(name)) {
        Some(Value::Function(function)) => match function.code {
            FunctionBody::Written(closure) => &closure.syntax.parameters,
            FunctionBody::Native(_) => &[],
        },
        _ => &[],
    }
}
