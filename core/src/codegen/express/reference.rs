//! References. A getter reads the start of a reference where there is one, and a look-up takes the remaining steps.

use super::context::{Context, Unfaithful};
use super::getters::{self, Start};
use super::scope::Meaning;
use super::token::{Token, TokenKind};
use super::value::Expressions;
use crate::cdk::Library;
use crate::codegen::program::{self, Text, Value};
use crate::codegen::symbols::Getters;
use crate::config::{Address, Expr, ExprKind, Reference, Step};
use crate::schema::Type;

impl Expressions<'_> {
    pub(super) fn reference(&mut self, root: &str, steps: &[Step], wanted: &Type) -> Result<Token, Unfaithful> {
        let (token, rest) = match (self.scope.meaning(root), Reference::of(root, steps)) {
            (Some(meaning), _) => self.bound_name(root, meaning, steps, wanted)?,
            // OpenTofu needs the names in `encryption` as attributes, and a look-up writes some of them in brackets.
            (None, Reference::Declared(address, _))
                if matches!(root, "key_provider" | "method") && !self.symbols.is_in_configuration(&address) =>
            {
                return Err(Unfaithful);
            }
            (None, Reference::Declared(address, rest)) => return self.declared(&address, rest, wanted),
            (None, Reference::Provided("count", _, rest)) if let Some(count) = self.scope.count => {
                (Token::new(Value::Variable(count).member("index"), TokenKind::Number), rest)
            }
            (None, Reference::Provided(root, name, rest)) => (self.visible_reference(&[root, name].join("."))?, rest),
            (None, Reference::Itself(steps)) => getters::of_self(steps, wanted).ok_or(Unfaithful)?,
            (None, Reference::Incomplete) => return Err(Unfaithful),
        };
        self.take_steps(token, rest, false)
    }

    /// The option of a reusable class itself, if the expression is its variable and JSON can take the option as it is.
    pub(super) fn option(&self, expr: &Expr, wanted: &Type, context: Context) -> Option<Value> {
        let (ExprKind::Name(root, steps), Context::Json) = (&expr.kind, context) else { return None };
        let ("var", [Step::Attribute(name)]) = (root.as_str(), steps.as_slice()) else { return None };
        let (variable, own_type) = self.symbols.option(name)?;
        (self.scope.meaning(root).is_none() && is_assignable(own_type, wanted)).then_some(Value::Variable(*variable))
    }

    /// A token for something that Terraform can name, and that the library has no object for.
    pub(super) fn reference_to(&mut self, name: &str) -> Token {
        let is_string = name.starts_with("path.") || name.ends_with(".workspace");
        let variable = self.emitter.reference(name, || {
            let token = Token::new(Value::Reference(Text::literal(name)), TokenKind::Resolvable);
            (reference_candidates(name), if is_string { token.cast(&Type::String) } else { token.value })
        });
        Token::new(Value::Variable(variable), if is_string { TokenKind::String } else { TokenKind::Resolvable })
    }

    /// As [`Self::reference_to`], unless the library's own names for a loop's variables would hide the name.
    fn visible_reference(&mut self, name: &str) -> Result<Token, Unfaithful> {
        if self.scope.loop_bodies > 0 && matches!(name.split('.').next(), Some("key" | "val")) {
            return Err(Unfaithful);
        }
        Ok(self.reference_to(name))
    }

    /// The start of a reference to a name that `for_each`, a dynamic block or a loop binds.
    fn bound_name<'s>(
        &mut self,
        root: &str,
        meaning: Meaning,
        steps: &'s [Step],
        wanted: &Type,
    ) -> Result<Start<'s>, Unfaithful> {
        match (meaning, steps) {
            (Meaning::Loop { iterator, is_key, depth }, _) if depth == self.scope.loop_bodies => {
                // In cdktf, an iterator's key and value always mean those of `each`, even in a loop.
                if self.symbols.library == Library::Cdktf {
                    return Ok((self.reference_to(if is_key { "key" } else { "val" }), steps));
                }
                Ok(getters::of_iterator(iterator, is_key, steps, wanted))
            }
            (Meaning::Each(iterator), [Step::Attribute(name), rest @ ..]) if name == "key" || name == "value" => {
                if self.scope.loops > 0 {
                    return Ok((self.visible_reference(&format!("each.{name}"))?, rest));
                }
                Ok(getters::of_iterator(iterator, name == "key", rest, wanted))
            }
            (Meaning::Dynamic, [Step::Attribute(name), rest @ ..]) => {
                Ok((self.visible_reference(&[root, name].join("."))?, rest))
            }
            _ => Err(Unfaithful),
        }
    }

    fn declared(&mut self, address: &Address, steps: &[Step], wanted: &Type) -> Result<Token, Unfaithful> {
        let Some(construct) = self.symbols.construct(address) else {
            // The block is inside a check block, or a cycle puts its declaration later.
            let token = self.visible_reference(&address.to_string())?;
            return self.take_steps(token, steps, true);
        };
        if let Some((token, rest)) = getters::of_construct(construct, steps, wanted) {
            return self.take_steps(token, rest, false);
        }
        let whole = Token::new(Value::Variable(construct.variable).member("fqn"), TokenKind::String);
        self.take_steps(whole, steps, matches!(construct.getters, Getters::Repeated))
    }

    /// If `starts_at_instance`, the first step picks an instance, and Terraform needs its key in brackets.
    pub(super) fn take_steps(
        &mut self,
        source: Token,
        steps: &[Step],
        starts_at_instance: bool,
    ) -> Result<Token, Unfaithful> {
        let mut path = Vec::new();
        self.push_steps(steps, starts_at_instance, &mut path)?;
        let lookup = match (steps, path.as_slice()) {
            ([], _) => return Ok(source),
            ([Step::Attribute(_) | Step::Index(_)], [Value::Text(_)]) => {
                Value::library("Fn", "lookup", [source.value].into_iter().chain(path))
            }
            _ => Value::library("Fn", "lookupNested", [source.value, Value::list(path)]),
        };
        Ok(Token::new(lookup, TokenKind::AnyString))
    }

    fn push_steps(
        &mut self,
        steps: &[Step],
        starts_at_instance: bool,
        path: &mut Vec<Value>,
    ) -> Result<(), Unfaithful> {
        let quoted = |key: &str| Value::text(format!("\"{}\"", Context::Source.escape(key)));
        for (index, step) in steps.iter().enumerate() {
            let follows_position = matches!(path.last(), Some(Value::Number(_)));
            let key = match step {
                Step::Splat(each) if index + 1 == steps.len() => {
                    path.push(Value::text("*"));
                    return self.push_steps(each, false, path);
                }
                Step::Splat(_) => return Err(Unfaithful),
                // The library writes a position as `.0`, and `.0.e1` would be read as a number.
                Step::Attribute(name) if looks_like_exponent(name) => quoted(name),
                Step::Attribute(name) => Value::text(name),
                Step::Index(key) => match (&key.kind, step.as_position()) {
                    (ExprKind::Text(key), _) if key == "*" || starts_at_instance && index == 0 || follows_position => {
                        quoted(key)
                    }
                    // `.0.1` would be read as a number too. Terraform converts the string to a position.
                    (_, Some(position)) if follows_position => Value::text(position.to_string()),
                    (ExprKind::Number(_), None) => return Err(Unfaithful),
                    _ => self.source(key)?,
                },
            };
            path.push(key);
        }
        Ok(())
    }
}

fn looks_like_exponent(name: &str) -> bool {
    matches!(name.as_bytes(), [b'e' | b'E', b'0'..=b'9', ..])
}

fn reference_candidates(name: &str) -> Vec<String> {
    if name == "null" {
        return vec!["null_value".to_owned(), "terraform_null".to_owned()];
    }
    let short = name.strip_suffix(".value").filter(|short| *short != "each");
    short.into_iter().chain([name]).map(str::to_owned).collect()
}

/// Whether a property of the wanted type takes an option without a cast.
fn is_assignable(option: &program::Type, wanted: &Type) -> bool {
    match (option, wanted) {
        (program::Type::String, Type::String | Type::Any)
        | (program::Type::Number, Type::Number | Type::Any)
        | (program::Type::Bool, Type::Bool | Type::Any) => true,
        (program::Type::List(own), Type::List(element) | Type::Set(element))
        | (program::Type::Map(own), Type::Map(element)) => {
            matches!(
                (&**own, &**element),
                (program::Type::String, Type::String) | (program::Type::Number, Type::Number)
            )
        }
        _ => false,
    }
}
