//! Replaces the tokens in a value with Terraform's expressions.

use super::interop::{fields, object, received};
use super::{address, cross_stack, iterator};
use crate::source::Code;
use crate::synth::machine::{
    DynamicPlace, LIST_MARK, MAP_VALUE, Machine, Node, Outcome, Result, TEXT_MARK, Token, TokenKind, Value,
    marked_tokens_in, number_tokens_in, token_of_collection, token_of_number, token_of_part,
};
use crate::synth::remedy::JSON_ROUTE;
use crate::synth::syntax::Collection;

#[derive(Clone, Copy)]
pub struct Resolver<'m, 'a> {
    pub m: &'m Machine<'a>,
    pub stack: &'a Node<'a>,
    /// This is the first pass, which connects the stacks.
    pub is_preparing: bool,
    /// The value is already inside an expression, so a reference needs no `${}`.
    pub is_in_expression: bool,
    pub is_in_call: bool,
    pub is_in_for: bool,
    depth: usize,
}

/// The library's own limit.
const DEPTH: usize = 200;

impl<'m, 'a> Resolver<'m, 'a> {
    pub fn new(m: &'m Machine<'a>, stack: &'a Node<'a>) -> Self {
        let (is_preparing, is_in_expression, is_in_call, is_in_for) = Default::default();
        Self { m, stack, is_preparing, is_in_expression, is_in_call, is_in_for, depth: 0 }
    }

    pub fn preparing(self) -> Self {
        Self { is_preparing: true, ..self }
    }

    pub fn resolve(self, value: Value<'a>) -> Outcome<'a> {
        let m = self.m;
        if self.depth > DEPTH {
            return Err(m.refuse(Code::InvalidConstructValue, "This construct is given a value that contains itself."));
        }
        m.nested(|| match (value.primitive(), token_of_collection(m, value)) {
            (_, Some(token)) | (Value::Token(token), _) => self.token(token),
            (Value::Text(text), _) => self.text(text),
            (Value::Unknown(unknown), _) => self.text(m.unknown_text(unknown)?),
            (Value::Number(number), _) => token_of_number(m, number).map_or(Ok(value), |token| self.token(token)),
            (Value::List(list), _) if list.kind != Collection::Iterator => self.list(list.to_vec()),
            (Value::Object(_), _) if let Some(node) = value.as_node() => Err(m.refuse(
                Code::ConstructAsValue,
                format!(
                    "The construct {} is used where a value is expected, such as one of its attributes.",
                    node.path
                ),
            )),
            (Value::Object(object), _) if object.class.syntax.is_none() && !object.class.is_a("Workspaces") => {
                Err(m.unsupported(format!("{} as a value", object.class.name)))
            }
            (Value::Table(table), _) if table.get("resolve").is_none() => self.table(value),
            (Value::Table(_) | Value::Object(_) | Value::Module(_), _) => {
                match m.try_method(value, "resolve", [self.context()])? {
                    Some(resolved) => self.resolve(received(m, resolved)?),
                    None => self.table(value),
                }
            }
            (plain @ (Value::Undefined | Value::Null | Value::Bool(_) | Value::Integer(_)), _) => Ok(plain),
            _ => Err(m.refuse(
                Code::InvalidConstructValue,
                format!("This construct is given {}, which cannot be written as a Terraform value.", m.kind_of(value)),
            )),
        })
    }

    fn deeper(self) -> Self {
        Self { depth: self.depth + 1, ..self }
    }

    fn list(self, items: Vec<Value<'a>>) -> Outcome<'a> {
        if items.iter().any(|item| token_of_part(self.m, *item).is_some()) {
            return Err(self.m.refuse(
                Code::TokenModified,
                "The program adds items to a list that only Terraform will know. This needs Fn.concat.",
            ));
        }
        let items: Result<Vec<_>> = items.into_iter().map(|item| self.deeper().resolve(item)).collect();
        Ok(self.m.list(items?.into_iter().filter(|item| !item.is_undefined())))
    }

    fn table(self, table: Value<'a>) -> Outcome<'a> {
        let fields = fields(self.m, table)?;
        let mut resolved = Vec::with_capacity(fields.len());
        for (key, value) in fields {
            if token_of_part(self.m, key.into()).is_some() {
                return Err(self.m.refuse(
                    Code::TokenModified,
                    "The program adds keys to a map that only Terraform will know. This needs Fn.merge.",
                ));
            }
            match (self.text(key)?, self.deeper().resolve(value)?) {
                (_, Value::Undefined) => {}
                (Value::Text(key), value) => resolved.push((key, value)),
                _ => {
                    return Err(self
                        .m
                        .refuse(Code::InvalidConstructValue, "This construct is given a key that is not a string."));
                }
            }
        }
        Ok(object(self.m, resolved))
    }

    /// The argument for a `resolve` or `produce` method.
    fn context(self) -> Value<'a> {
        self.m.builtin_object("ResolveContext", |_, _, _| Ok(None), [("scope", self.stack.object)])
    }

    fn text(self, text: &'a str) -> Outcome<'a> {
        let m = self.m;
        m.spend(text.len() / 16)?;
        // Most texts hold no token. Each mark has a bracket, and each number token has a minus sign.
        if text != MAP_VALUE && !text.bytes().any(|byte| matches!(byte, b'[' | b'-')) {
            return Ok(text.into());
        }
        if text.contains(LIST_MARK) || text == MAP_VALUE {
            return Err(m.refuse(
                Code::TokenInspected,
                "The program reads an item of a collection that only Terraform will know. This needs a function of Fn.",
            ));
        }
        if has_recased_token(text) {
            return Err(m.stop(
                Code::TokenModified,
                "The program changes the case of a value that only Terraform will know.",
                "Use Fn.upper or Fn.lower.",
            ));
        }
        let (mut parts, mut done, mut inner, mut quotes) = (Vec::new(), 0, self, 0);
        for (place, token) in marked_tokens_in(m, text, TEXT_MARK) {
            let before = m.substring(text, done..place.start)?;
            // Inside the program's own `${`, a token loses its braces.
            if let Some(last) = before.rfind("${").max(before.rfind('}')).filter(|_| !self.is_in_call) {
                inner.is_in_expression =
                    self.is_in_expression || before.get(last..).is_some_and(|rest| rest.starts_with('$'));
            }
            quotes = match before.rsplit_once("${") {
                Some((_, opened)) => opened.matches('"').count(),
                None => quotes + before.matches('"').count(),
            };
            let is_given = m.as_outside(token.into()).is_some_and(|outside| outside.content.is_some());
            let resolved = inner.resolve(token.into())?;
            if inner.is_in_expression == self.is_in_expression {
                parts.extend([before.into(), resolved]);
            } else if is_given && quotes % 2 == 1 {
                parts.extend([before.into(), "${".into(), resolved, "}".into()]);
            } else {
                // An outside value is part of the expression itself here.
                m.inlined(m.substring(text, place.clone())?.into())?;
                parts.extend([before.into(), resolved]);
            }
            done = place.end;
        }
        match self.joined(parts, self.m.substring(text, done..text.len())?)? {
            Value::Text(text) => self.numbers(text),
            other => Ok(other),
        }
    }

    fn numbers(self, text: &'a str) -> Outcome<'a> {
        let is_of_number = |character: char| character.is_ascii_digit() || "-+.|".contains(character);
        let (mut parts, mut done) = (Vec::new(), 0);
        for (place, token) in number_tokens_in(self.m, text) {
            // The previous number may have swallowed the sign and the digits of this one.
            let before = self.m.substring(text, done.min(place.start)..place.start)?;
            let after = self.m.substring(text, place.end..text.len())?;
            // The library would write `${${count.index}}`, which Terraform cannot read.
            let opened = text.get(..place.start).and_then(|start| start.rsplit_once("${"));
            let is_in_expression = self.is_in_expression
                || opened.is_some_and(|(outer, inner)| !outer.ends_with('$') && !inner.contains(['}', '"']));
            self.m.spend(place.start / 64)?;
            parts.extend([before.into(), Self { is_in_expression, ..self }.token(token)?]);
            done = place.end;
            let swallowed = after.len()
                - after.trim_start_matches(|character| is_of_number(character) || "eE".contains(character)).len();
            if matches!(token.kind, TokenKind::Outside(_)) {
                continue;
            }
            if before.ends_with(is_of_number)
                || after.starts_with(|character: char| {
                    character.is_ascii_digit() || character == '-' && after.starts_with("-8.1")
                })
            {
                let message = "The library cannot separate this number from the text before it, so it writes a placeholder such as -8.1e+298.";
                // The digits depend on how many tokens the real run has made, so the name in a deployed state cannot be
                // known.
                if !self.m.context.project.is_snippet {
                    let remedy = format!("Put the number in Token.asString, unless this is deployed. {JSON_ROUTE}");
                    return Err(self.m.stop(Code::NumberTokenAfterText, message, remedy));
                }
                self.m.warn(
                    Code::NumberTokenAfterText,
                    message,
                    "The result has the number that was meant. If this is deployed, give its cdktf.out.",
                );
            } else if swallowed > 0 {
                let lost = self.m.substring(after, 0..swallowed)?;
                let message =
                    format!("The library reads \"{lost}\" as part of the number before it, and leaves it out.");
                self.m.warn(
                    Code::LibraryQuirkKept,
                    message,
                    "The result leaves it out too, so that it matches your state.",
                );
                done += swallowed;
            }
        }
        self.joined(parts, self.m.substring(text, done..text.len())?)
    }

    /// A token with no text around it keeps its type.
    fn joined(self, parts: Vec<Value<'a>>, rest: &'a str) -> Outcome<'a> {
        match (parts.as_slice(), rest) {
            ([], _) => Ok(rest.into()),
            ([Value::Text(""), only], "") => Ok(*only),
            _ => {
                let mut text = String::new();
                for part in parts.into_iter().chain([rest.into()]).filter(|part| !part.is_undefined()) {
                    self.m.append(&mut text, self.m.javascript_text(part)?)?;
                }
                Ok(self.m.text(text))
            }
        }
    }

    fn token(self, token: &'a Token<'a>) -> Outcome<'a> {
        let m = self.m;
        match &token.kind {
            TokenKind::Value(value) => self.resolve(*value),
            TokenKind::Attribute(attribute) => self.resolve(attribute.address(m)?),
            TokenKind::Outside(outside) => self.outside_reference(outside),
            TokenKind::Dependency(construct) => {
                Self { is_in_expression: true, ..self }.resolve(address::address_of(m, *construct)?)
            }
            TokenKind::IteratorPart(in_for, elsewhere) => self.written(if self.is_in_for { in_for } else { elsewhere }),
            TokenKind::Reference(address, home) => match home.filter(|home| !std::ptr::eq(*home, self.stack)) {
                Some(home) => self.written(cross_stack::reference(m, home, self.stack, address, self.is_preparing)?),
                None => self.written(address),
            },
            TokenKind::Lazy { producer, omits_empty } => {
                match received(m, m.call_method(*producer, "produce", [self.context()])?)? {
                    Value::List(list) if list.is_empty() && *omits_empty => Ok(Value::Undefined),
                    produced => self.resolve(produced),
                }
            }
            &TokenKind::Dynamic { iterator, content, place } => match place {
                DynamicPlace::Expression => {
                    self.resolve(iterator::for_expression(m, iterator, Value::Undefined, content)?)
                }
                DynamicPlace::Argument => {
                    Err(m.refuse(Code::DynamicBlockInList, "A dynamic block cannot be inside a list of blocks."))
                }
                DynamicPlace::Block => {
                    let block = [
                        ("for_each", iterator::for_each(m, iterator)?),
                        ("iterator", "each".into()),
                        ("content", content),
                    ];
                    Self { is_in_for: false, ..self }.resolve(object(m, block))
                }
            },
            expression => self.expression(expression),
        }
    }

    /// An expression's text, in braces unless it is inside another.
    pub fn written(self, expression: &'a str) -> Outcome<'a> {
        let text = if self.is_in_expression { expression } else { self.m.keep(["${", expression, "}"].concat()) };
        Self { is_in_expression: true, ..self }.resolve(text.into())
    }
}

fn has_recased_token(text: &str) -> bool {
    const NAME: &str = "TfToken";
    let mut words = text.match_indices('[').filter_map(|(end, _)| text.get(end.checked_sub(NAME.len())?..end));
    words.any(|word| word != NAME && word.eq_ignore_ascii_case(NAME))
}
