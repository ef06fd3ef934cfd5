//! Parses JSON into a tree that keeps the order, the repeated keys and the place of everything.
//!
//! `serde_json` checks the syntax and decodes escapes, but gives no places. So a second pass over the checked text
//! builds the tree.

use std::borrow::Cow;

use serde_json::value::RawValue;

use crate::config::Number;
use crate::source::{Code, Diagnostic, FileId, Span, explain_syntax_error, limits};

pub struct Node<'a> {
    pub value: Value<'a>,
    pub span: Span,
}

pub enum Value<'a> {
    Null,
    Bool(bool),
    Number(Number),
    Text(Cow<'a, str>),
    Array(Vec<Node<'a>>),
    Object(Vec<Member<'a>>),
}

pub struct Member<'a> {
    pub key: Cow<'a, str>,
    pub key_span: Span,
    pub node: Node<'a>,
}

/// An empty text counts as an empty object.
pub fn parse(file: FileId, text: &str) -> Result<Node<'_>, Diagnostic> {
    if text.trim().is_empty() {
        return Ok(Node { value: Value::Object(Vec::new()), span: Span::new(file, 0..0) });
    }
    serde_json::from_str::<&RawValue>(text).map_err(|error| syntax_error(file, text, &error))?;
    Builder { file, length: text.len(), rest: text.trim_ascii_start() }.node(0)
}

impl<'a> Node<'a> {
    pub fn as_text(&self) -> Option<&str> {
        match &self.value {
            Value::Text(text) => Some(text),
            _ => None,
        }
    }

    /// Anything but an object has none.
    pub fn members(&self) -> &[Member<'a>] {
        match &self.value {
            Value::Object(members) => members,
            _ => &[],
        }
    }

    /// If the key is repeated, the last value counts.
    pub fn get(&self, key: &str) -> Option<&Self> {
        self.members().iter().rfind(|member| member.key == key).map(|member| &member.node)
    }

    /// Whether `test` holds for this node or any inside it.
    pub fn contains(&self, test: fn(&Self) -> bool) -> bool {
        test(self)
            || match &self.value {
                Value::Array(items) => items.iter().any(|item| item.contains(test)),
                Value::Object(members) => members.iter().any(|member| member.node.contains(test)),
                _ => false,
            }
    }
}

/// Walks a text that is known to be valid JSON.
struct Builder<'a> {
    file: FileId,
    /// The length of the whole text.
    length: usize,
    rest: &'a str,
}

impl<'a> Builder<'a> {
    fn node(&mut self, depth: usize) -> Result<Node<'a>, Diagnostic> {
        let start = self.offset();
        if depth > limits::NESTING {
            return Err(self.too_deep());
        }
        let value = if self.accept('{') {
            Value::Object(self.items('}', |this| this.member(depth + 1))?)
        } else if self.accept('[') {
            Value::Array(self.items(']', |this| this.node(depth + 1))?)
        } else if self.rest.starts_with('"') {
            Value::Text(self.string()?)
        } else {
            self.keyword_or_number()?
        };
        Ok(Node { value, span: self.span_from(start) })
    }

    /// Reads up to the end of a bracket that has just been opened.
    fn items<T>(
        &mut self,
        closer: char,
        item: impl Fn(&mut Self) -> Result<T, Diagnostic>,
    ) -> Result<Vec<T>, Diagnostic> {
        let mut items = Vec::new();
        loop {
            self.skip_past(',');
            if self.accept(closer) {
                return Ok(items);
            }
            // A growing list would take room for four items, and many have only one.
            items.reserve_exact(usize::from(items.is_empty()));
            items.push(item(self)?);
        }
    }

    fn member(&mut self, depth: usize) -> Result<Member<'a>, Diagnostic> {
        let start = self.offset();
        let (key, key_span) = (self.string()?, self.span_from(start));
        self.skip_past(':');
        Ok(Member { key, key_span, node: self.node(depth)? })
    }

    fn string(&mut self) -> Result<Cow<'a, str>, Diagnostic> {
        let start = self.offset();
        let inside = self.rest.strip_prefix('"').ok_or_else(lost)?;
        let end = inside.bytes().position(|byte| byte == b'"' || byte == b'\\');
        let (content, after) = end.and_then(|end| inside.split_at_checked(end)).ok_or_else(lost)?;
        if let Some(after) = after.strip_prefix('"') {
            self.rest = after;
            return Ok(content.into());
        }
        let source = self.raw_value()?;
        serde_json::from_str(source).map(Cow::Owned).map_err(|error| invalid(self.span_from(start), &error))
    }

    fn keyword_or_number(&mut self) -> Result<Value<'a>, Diagnostic> {
        let start = self.offset();
        let end = self.rest.bytes().position(|byte| matches!(byte, b',' | b']' | b'}') || byte.is_ascii_whitespace());
        let word;
        (word, self.rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        Ok(match word {
            "" => return Err(lost()),
            "null" => Value::Null,
            "true" => Value::Bool(true),
            "false" => Value::Bool(false),
            _ => Value::Number(Number::parse(word).ok_or_else(|| {
                let (message, remedy) = ("This number is out of range.", "Use a smaller exponent.");
                Diagnostic::error(Code::NumberOutOfRange, self.span_from(start), message, remedy)
            })?),
        })
    }

    fn too_deep(&mut self) -> Diagnostic {
        let start = self.offset();
        self.raw_value().err().unwrap_or_else(|| {
            let message = format!("This is nested more than {} levels deep.", limits::NESTING);
            let remedy = "Move the inner part into a local value.";
            Diagnostic::error(Code::ExpressionTooComplex, self.span_from(start), message, remedy)
        })
    }

    /// Skips the next value, and returns its source.
    fn raw_value(&mut self) -> Result<&'a str, Diagnostic> {
        let mut deserializer = serde_json::Deserializer::from_str(self.rest);
        let source = <&RawValue as serde::Deserialize>::deserialize(&mut deserializer).map_err(|_| lost())?.get();
        self.rest = self.rest.get(source.len()..).ok_or_else(lost)?;
        Ok(source)
    }

    fn accept(&mut self, character: char) -> bool {
        self.rest.strip_prefix(character).map(|rest| self.rest = rest).is_some()
    }

    /// Skips white space, and the separator if it is there.
    fn skip_past(&mut self, separator: char) {
        self.rest = self.rest.trim_ascii_start();
        self.accept(separator);
        self.rest = self.rest.trim_ascii_start();
    }

    fn offset(&self) -> usize {
        self.length - self.rest.len()
    }

    fn span_from(&self, start: usize) -> Span {
        Span::new(self.file, start..self.offset())
    }
}

fn lost() -> Diagnostic {
    Diagnostic::internal("the JSON reader has lost its place")
}

fn syntax_error(file: FileId, text: &str, error: &serde_json::Error) -> Diagnostic {
    let line_start: usize = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    let offset = line_start + error.column().saturating_sub(1);
    let (before, rest) = text.split_at(text.floor_char_boundary(offset));
    let span = Span::new(file, before.len()..text.ceil_char_boundary(offset + 1));
    if before.trim_end().ends_with(',') && rest.starts_with(['}', ']']) {
        let message = "JSON does not allow a comma after the last item.";
        return Diagnostic::error(Code::JsonSyntax, span, message, "Remove the comma before this bracket.");
    }
    explain_syntax_error(invalid(span, error), text)
}

fn invalid(span: Span, error: &serde_json::Error) -> Diagnostic {
    let message = error.to_string();
    let cause = message.split_once(" at line ").map_or(message.as_str(), |(cause, _place)| cause);
    let remedy = "Check the commas, quotes and brackets just before it. JSON has no comments.";
    Diagnostic::error(Code::JsonSyntax, span, format!("This is not valid JSON: {cause}."), remedy)
}

#[cfg(test)]
mod tests {
    use super::{Node, Value, parse};
    use crate::source::{Code, FileId, limits};

    /// Also checks that each span covers exactly the source of its node.
    fn to_json(node: &Node<'_>, text: &str) -> serde_json::Value {
        let json = match &node.value {
            Value::Null => serde_json::Value::Null,
            Value::Bool(flag) => (*flag).into(),
            Value::Number(number) => number.as_str().parse().unwrap(),
            Value::Text(string) => string.as_ref().into(),
            Value::Array(items) => items.iter().map(|item| to_json(item, text)).collect(),
            Value::Object(members) => members.iter().map(|it| (it.key.as_ref(), to_json(&it.node, text))).collect(),
        };
        let source = text.get(node.span.range()).unwrap();
        assert_eq!((source.trim(), &source.parse::<serde_json::Value>().unwrap()), (source, &json));
        json
    }

    #[test]
    fn the_tree_is_what_serde_reads() {
        let nested = " {\"a\" :[ ] ,\r\n\t\"\":{ },\"é\\\"\":[1,-0.5 ,true,null,[false]],\"b\":\"\\\\\",\"c\":\"],\\u00e9\\\"}\"} ";
        for text in [nested, "7", " \"a\"", "[[],{}]"] {
            to_json(&parse(FileId::default(), text).unwrap(), text);
        }
    }

    #[test]
    fn an_error_points_at_the_value() {
        let deep = "[".repeat(1_000) + &"]".repeat(1_000);
        for (text, code, range) in [
            ("[1, 1e9999]", Code::NumberOutOfRange, 4..10),
            ("{\"\\ud800\": 1}", Code::JsonSyntax, 1..9),
            ("[1,]", Code::JsonSyntax, 3..4),
            (&deep, Code::ExpressionTooComplex, limits::NESTING + 1..deep.len() - limits::NESTING - 1),
        ] {
            let error = parse(FileId::default(), text).err().unwrap();
            assert_eq!((error.code, error.span.unwrap().range()), (code, range));
        }
    }
}
