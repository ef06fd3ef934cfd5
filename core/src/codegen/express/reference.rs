//! References as code: getters where there are any, and look-ups for the steps that remain.

use super::text::escape;
use super::{Context, Kind, Token, Unfaithful};
use crate::cdk::Library;
use crate::cdk::surface::survives_snake_casing;
use crate::codegen::generator::Generator;
use crate::codegen::names::Role;
use crate::codegen::program::{StatementKind, Text, Value};
use crate::codegen::scope::Meaning;
use crate::config::{Address, Declaration, ExprKind, Reference, Step};
use crate::schema::{Fields, Property, Type, naming};
use crate::source::Comments;

/// A token for the start of a reference, and the steps still to take from it.
type Start<'s> = (Token, &'s [Step]);

impl Generator<'_> {
    pub(super) fn reference(&mut self, root: &str, steps: &[Step], wanted: &Type) -> Result<Token, Unfaithful> {
        let (token, rest) = match (self.scope.meaning(root), Reference::of(root, steps)) {
            (Some(meaning), _) => self.bound(root, meaning, steps, wanted)?,
            // OpenTofu wants the names in `encryption` as attributes, and a look-up writes some of them in brackets.
            (None, Reference::Declared(address, _))
                if matches!(root, "key_provider" | "method") && !self.index.contains_key(&address) =>
            {
                return Err(Unfaithful);
            }
            (None, Reference::Declared(address, rest)) => return self.declared(&address, rest, wanted),
            (None, Reference::Provided("count", _, rest)) if let Some(count) = self.scope.count => {
                (Token::new(Value::Variable(count).member("index"), Kind::Number), rest)
            }
            (None, Reference::Provided(root, name, rest)) => (self.named(&format!("{root}.{name}"))?, rest),
            (None, Reference::Itself([Step::Attribute(name), rest @ ..])) if survives_snake_casing(name) => {
                let kind = offered(wanted, rest, &[Kind::String, Kind::Number]).unwrap_or(Kind::AnyResolvable);
                (
                    Token::new(
                        Value::library("TerraformSelf", &format!("get{}", kind.word()), [Value::text(name)]),
                        kind,
                    ),
                    rest,
                )
            }
            (None, Reference::Itself(_) | Reference::Incomplete) => return Err(Unfaithful),
        };
        self.take_steps(token, rest, false)
    }

    fn bound<'s>(
        &mut self,
        root: &str,
        meaning: Meaning,
        steps: &'s [Step],
        wanted: &Type,
    ) -> Result<Start<'s>, Unfaithful> {
        let (iterator, is_key, rest) = match (meaning, steps) {
            (Meaning::Loop { iterator, is_key, depth }, _) if depth == self.scope.loop_bodies => {
                // In cdktf, an iterator's key and value are those of `each` even in a loop.
                if self.library == Library::Cdktf {
                    return Ok((self.reference_to(if is_key { "key" } else { "val" }), steps));
                }
                (iterator, is_key, steps)
            }
            (Meaning::Each(iterator), [Step::Attribute(name), rest @ ..]) if name == "key" || name == "value" => {
                if self.scope.loops > 0 {
                    return Ok((self.named(&format!("each.{name}"))?, rest));
                }
                (iterator, name == "key", rest)
            }
            (Meaning::Dynamic, [Step::Attribute(name), rest @ ..]) => {
                return Ok((self.named(&format!("{root}.{name}"))?, rest));
            }
            _ => return Err(Unfaithful),
        };
        let iterator = Value::Variable(iterator);
        Ok(match (is_key, rest) {
            // The key is a string for a map and anything for a list; a cast costs nothing at run time.
            (true, _) => {
                (Token::new(Value::RuntimeCast("asString", Box::new(iterator.member("key"))), Kind::String), rest)
            }
            (false, [Step::Attribute(name)]) => {
                let kind = Kind::standing_for(wanted).unwrap_or(Kind::Resolvable);
                let word = if *wanted == Type::Bool { "Boolean" } else { kind.word() };
                (Token::new(iterator.call(&format!("get{word}"), [Value::text(name)]), kind), &[])
            }
            (false, _) => (Token::new(iterator.member("value"), Kind::AnyResolvable), rest),
        })
    }

    /// Something that Terraform can name and the library has no object for.
    fn named(&mut self, name: &str) -> Result<Token, Unfaithful> {
        // The library's own names for a loop's variables would hide it.
        if self.scope.loop_bodies > 0 && matches!(name.split('.').next(), Some("key" | "val")) {
            return Err(Unfaithful);
        }
        Ok(self.reference_to(name))
    }

    pub(super) fn reference_to(&mut self, name: &str) -> Token {
        let is_string = name.starts_with("path.") || name.ends_with(".workspace");
        let variable = self.references.get(name).copied().unwrap_or_else(|| {
            let variable = self.names.add(Role::Reference, names_for_reference(name));
            let reference = Token::new(Value::Reference(Text::literal(name)), Kind::Resolvable);
            self.push(
                StatementKind::Let(variable, if is_string { reference.cast(&Type::String) } else { reference.value }),
                Comments::default(),
            );
            self.references.insert(name.to_owned(), variable);
            variable
        });
        Token::new(Value::Variable(variable), if is_string { Kind::String } else { Kind::Resolvable })
    }

    fn declared(&mut self, address: &Address, steps: &[Step], wanted: &Type) -> Result<Token, Unfaithful> {
        let declaration = self.index.get(address).and_then(|&position| self.config.declarations.get(position));
        let (Some(declaration), Some(&construct)) = (declaration, self.constructs.get(address)) else {
            // Not declared yet, because of a cycle, or declared inside a check block.
            let token = self.named(&address.to_string())?;
            return self.take_steps(token, steps, true);
        };
        let construct = Value::Variable(construct);
        let getter = |name: &str, kind| Token::new(construct.clone().member(name), kind);
        let scalars = [Kind::String, Kind::Number, Kind::StringList];
        let is_bool = *wanted == Type::Bool && steps.is_empty();
        // In a reusable class, a variable is a local value.
        let is_variable = matches!(address, Address::Variable(_)) && self.interface.is_none();
        let (token, rest) = match (address, steps) {
            _ if is_variable && is_bool => (getter("booleanValue", Kind::Resolvable), steps),
            _ if is_variable => match offered(wanted, steps, &scalars) {
                Some(kind) => (getter(&format!("{}Value", kind.word().to_lowercase()), kind), steps),
                None => (getter("value", Kind::AnyResolvable), steps),
            },
            (Address::Local(_) | Address::Variable(_), _) if is_bool => (getter("asBoolean", Kind::Resolvable), steps),
            (Address::Local(_) | Address::Variable(_), _) => match offered(
                wanted,
                steps,
                &[&scalars[..], &[Kind::StringMap, Kind::NumberMap, Kind::BoolMap]].concat(),
            ) {
                Some(kind) => (getter(&format!("as{}", kind.word()), kind), steps),
                None => (getter("expression", Kind::AnyResolvable), steps),
            },
            (Address::Module(_), [Step::Attribute(name), rest @ ..]) if !declaration.is_repeated() => {
                (output(construct, name, rest, wanted, Kind::AnyResolvable), rest)
            }
            (Address::Resource(_), [Step::Attribute(_), ..])
                if !declaration.is_repeated()
                    && let Some(start) = self.attribute(declaration, construct.clone(), steps, wanted) =>
            {
                start
            }
            _ => return self.take_steps(getter("fqn", Kind::String), steps, declaration.is_repeated()),
        };
        self.take_steps(token, rest, false)
    }

    fn attribute<'s>(
        &self,
        resource: &Declaration,
        construct: Value,
        steps: &'s [Step],
        wanted: &Type,
    ) -> Option<Start<'s>> {
        if self.remote_state_backend(resource).is_some() {
            let [Step::Attribute(outputs), name, rest @ ..] = steps else { return None };
            let name = name.as_attribute().filter(|_| outputs == "outputs")?;
            return Some((output(construct, name, rest, wanted, Kind::Resolvable), rest));
        }
        let fields = self.providers.class_of(resource).map(|(binding, _)| binding.fields.clone());
        typed_attribute(construct, &fields.unwrap_or_default(), steps, wanted)
    }

    /// `starts_at_instance`: the first step picks an instance, and Terraform wants its key in brackets.
    pub(super) fn take_steps(
        &mut self,
        source: Token,
        steps: &[Step],
        starts_at_instance: bool,
    ) -> Result<Token, Unfaithful> {
        let mut path = Vec::new();
        self.path(steps, starts_at_instance, &mut path)?;
        let lookup = match (steps, path.as_slice()) {
            ([], _) => return Ok(source),
            ([Step::Attribute(_) | Step::Index(_)], [Value::Text(_)]) => {
                Value::library("Fn", "lookup", [source.value].into_iter().chain(path))
            }
            _ => Value::library("Fn", "lookupNested", [source.value, Value::list(path)]),
        };
        Ok(Token::new(lookup, Kind::AnyString))
    }

    fn path(&mut self, steps: &[Step], starts_at_instance: bool, path: &mut Vec<Value>) -> Result<(), Unfaithful> {
        let quoted = |key: &str| Value::text(&format!("\"{}\"", escape(key, Context::Source)));
        for (index, step) in steps.iter().enumerate() {
            let key = match step {
                Step::Splat(each) if index + 1 == steps.len() => {
                    path.push(Value::text("*"));
                    return self.path(each, false, path);
                }
                Step::Splat(_) => return Err(Unfaithful),
                Step::Attribute(name) => {
                    // A position is written `.0`, and with a following `.e1` it would read as a number.
                    let is_exponent = name
                        .strip_prefix(['e', 'E'])
                        .is_some_and(|rest| rest.starts_with(|letter: char| letter.is_ascii_digit()));
                    if is_exponent { quoted(name) } else { Value::text(name) }
                }
                Step::Index(key) => match (&key.kind, step.as_position()) {
                    (ExprKind::Text(key), _)
                        if key == "*"
                            || starts_at_instance && index == 0
                            || matches!(path.last(), Some(Value::Number(_))) =>
                    {
                        quoted(key)
                    }
                    // Nor can two positions follow one another. Terraform converts the string.
                    (_, Some(position)) if matches!(path.last(), Some(Value::Number(_))) => {
                        Value::text(&position.to_string())
                    }
                    (ExprKind::Number(_), None) => return Err(Unfaithful),
                    _ => self.source(key)?,
                },
            };
            path.push(key);
        }
        Ok(())
    }
}

fn names_for_reference(name: &str) -> Vec<String> {
    if name == "null" {
        return vec!["null_value".to_owned(), "terraform_null".to_owned()];
    }
    let short = name.strip_suffix(".value").filter(|short| *short != "each");
    short.into_iter().chain([name]).map(str::to_owned).collect()
}

/// The kind of getter to use, if the reference ends here and the class has one for the wanted type.
fn offered(wanted: &Type, rest: &[Step], kinds: &[Kind]) -> Option<Kind> {
    Kind::standing_for(wanted).filter(|kind| rest.is_empty() && kinds.contains(kind))
}

/// An output of a module or of a remote state.
fn output(construct: Value, name: &str, rest: &[Step], wanted: &Type, untyped: Kind) -> Token {
    let (method, kind) = match offered(wanted, rest, &[Kind::String, Kind::Number, Kind::StringList]) {
        Some(kind) => (format!("get{}", kind.word()), kind),
        None if *wanted == Type::Bool && rest.is_empty() => ("getBoolean".to_owned(), Kind::Resolvable),
        None => ("get".to_owned(), untyped),
    };
    Token::new(construct.call(&method, [Value::text(name)]), kind)
}

/// Follows the getters of a resource, or of an object in one, as far as they write the same reference.
fn typed_attribute<'s>(owner: Value, fields: &Fields, steps: &'s [Step], wanted: &Type) -> Option<Start<'s>> {
    let (Step::Attribute(name), rest) = steps.split_first()? else { return None };
    let field = fields
        .get(name)
        .filter(|field| matches!(field.property, Property::Required | Property::Optional | Property::ReadOnly));
    let by_name = |kind: Option<Kind>| {
        let (method, kind) = match kind {
            Some(Kind::Resolvable) | None => ("interpolationForAttribute".to_owned(), Kind::Resolvable),
            Some(kind) => (format!("get{}Attribute", kind.word()), kind),
        };
        Some((Token::new(owner.clone().call(&method, [Value::text(name)]), kind), rest))
    };
    let Some(field) = field else { return by_name(Kind::standing_for(wanted).filter(|_| rest.is_empty())) };
    let getter = owner.clone().member(&naming::property(name));
    let kind = Kind::standing_for(&field.value)?;

    let object = match (&field.value, rest) {
        (Type::Object, _) => Some((getter.clone(), rest)),
        (Type::List(_), [index, after @ ..]) if field.value.is_sequence_of_objects() => match index.as_position() {
            Some(0) if field.is_single => Some((getter.clone(), after)),
            Some(position) if !field.is_single => {
                Some((getter.clone().call("get", [Value::Number(position.to_string())]), after))
            }
            _ => None,
        },
        _ => None,
    };
    if let Some(start) = object.and_then(|(object, after)| typed_attribute(object, &field.fields, after, wanted)) {
        return Some(start);
    }
    match (&field.value, rest) {
        // The getter of a set wraps it in `tolist()`, and that of a single block picks its first element.
        (Type::Set(_), _) => by_name(Some(kind)),
        _ if field.is_single => by_name(None),
        // A map that cannot be set is an object with a `lookup` method.
        (Type::Map(element), [key, after @ ..])
            if field.property == Property::ReadOnly
                && **element == Type::String
                && let Some(key) = key
                    .as_key()
                    .filter(|key| escape(key, Context::Source) == *key && !key.contains(['\n', '{', '}'])) =>
        {
            Some((Token::new(getter.call("lookup", [Value::text(key)]), Kind::String), after))
        }
        (Type::Map(_), _) if field.property == Property::ReadOnly => by_name(Some(kind)),
        _ => Some((Token::new(getter, kind), rest)),
    }
}
