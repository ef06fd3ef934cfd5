//! Reads `.tf.json`. Whether an object in a provider's body is a block is left to [`crate::schema::conform`].

use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::backend;
use crate::config::language::{self, Reading, TOP_LEVEL};
use crate::config::{Attribute, Block, Body, Element, Entry, Expr, ExprKind, Item, Number, ParsedFile};
use crate::hcl;
use crate::source::{Code, CommentLine, Comments, Diagnostic, FileId, Span, limits, with_cause};

pub fn read(file: FileId, text: &str, diagnostics: &mut Vec<Diagnostic>) -> ParsedFile {
    let mut parsed = ParsedFile::default();
    let mut reader = Reader { file, text, diagnostics };
    match reader.document() {
        Ok(document) => reader.top_level(&document, &mut parsed),
        Err(diagnostic) => {
            reader.diagnostics.push(diagnostic);
            parsed = ParsedFile::unreadable();
        }
    }
    parsed
}

struct Reader<'a> {
    file: FileId,
    text: &'a str,
    diagnostics: &'a mut Vec<Diagnostic>,
}

impl Reader<'_> {
    /// The file as a literal expression, which keeps the order, the repeated keys and the place of everything.
    fn document(&self) -> Result<Expr, Diagnostic> {
        if self.text.trim().is_empty() {
            return Ok(Expr::new(ExprKind::Object(Vec::new()), Span::new(self.file, 0..0)));
        }
        let raw = serde_json::from_str(self.text).map_err(|error| {
            let line_start: usize =
                self.text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
            let offset = line_start + error.column().saturating_sub(1);
            let start = self.text.floor_char_boundary(offset);
            let span = Span::new(self.file, start..self.text.ceil_char_boundary(offset + 1));
            match self.text.split_at_checked(start) {
                Some((before, rest)) if before.trim_end().ends_with(',') && rest.starts_with(['}', ']']) => {
                    Diagnostic::error(
                        Code::JsonSyntax,
                        span,
                        "JSON has no comma after the last item.",
                        "Remove the one before this.",
                    )
                }
                _ => with_cause(invalid(span, &error), self.text),
            }
        })?;
        self.node(raw, 0)
    }

    fn node(&self, raw: &RawValue, depth: usize) -> Result<Expr, Diagnostic> {
        let source = raw.get();
        let start = source.as_ptr().addr().saturating_sub(self.text.as_ptr().addr());
        let span = Span::new(self.file, start..start + source.len());
        if depth > limits::NESTING {
            let message = format!("This is nested more than {} levels deep.", limits::NESTING);
            return Err(Diagnostic::error(
                Code::ExpressionTooComplex,
                span,
                message,
                "Move the inner part into a local value.",
            ));
        }
        let fault = |error| invalid(span, &error);
        let kind = match source.as_bytes().first() {
            Some(b'{') => {
                let Members(members) = serde_json::from_str(source).map_err(fault)?;
                let entry = |(key, value)| {
                    Ok(Entry {
                        key: self.node(key, depth)?,
                        value: self.node(value, depth + 1)?,
                        comments: Comments::default(),
                    })
                };
                ExprKind::Object(map_exactly(members, entry)?)
            }
            Some(b'[') => {
                let items: Vec<&RawValue> = serde_json::from_str(source).map_err(fault)?;
                ExprKind::Tuple(map_exactly(items, |item| self.node(item, depth + 1).map(Element::new))?)
            }
            Some(b'"') => ExprKind::Text(serde_json::from_str(source).map_err(fault)?),
            Some(b'n') => ExprKind::Null,
            Some(b't' | b'f') => ExprKind::Bool(source == "true"),
            _ => ExprKind::Number(Number::parse(source).ok_or_else(|| {
                Diagnostic::error(
                    Code::NumberOutOfRange,
                    span,
                    "This number is out of range.",
                    "Use a smaller exponent.",
                )
            })?),
        };
        Ok(Expr::new(kind, span))
    }

    fn top_level(&mut self, document: &Expr, parsed: &mut ParsedFile) {
        for Entry { key, value, .. } in self.members(document) {
            let keyword = key.as_text().unwrap_or_default();
            if keyword == "//" {
                parsed.comments.extend(comment(value));
                continue;
            }
            let label_count = TOP_LEVEL.iter().find(|(known, _)| *known == keyword).map_or(0, |(_, count)| *count);
            self.blocks(&mut vec![keyword], &[], label_count, (key, value), &mut parsed.body.items);
        }
    }

    /// The members of an object, or of a list of objects.
    fn members<'e>(&mut self, value: &'e Expr) -> Vec<&'e Entry> {
        match &value.kind {
            ExprKind::Object(entries) => entries.iter().collect(),
            ExprKind::Tuple(elements) => elements.iter().flat_map(|element| self.members(&element.value)).collect(),
            ExprKind::Null => Vec::new(),
            _ => {
                let remedy = "In JSON, each label and each block body is an object.";
                self.diagnostics.push(Diagnostic::error(
                    Code::ExpectedJsonObject,
                    value.span,
                    "An object is expected here.",
                    remedy,
                ));
                Vec::new()
            }
        }
    }

    /// Reads the blocks at `place`, of whose labels `missing` are still to come.
    fn blocks<'e>(
        &mut self,
        place: &mut Vec<&'e str>,
        labels: &[String],
        missing: usize,
        (key, value): (&Expr, &'e Expr),
        out: &mut Vec<Item>,
    ) {
        if missing > 0 {
            for member in self.members(value).into_iter().filter(|member| member.key.as_text() != Some("//")) {
                let labels = [labels, &[member.key.as_text().unwrap_or_default().to_owned()]].concat();
                self.blocks(place, &labels, missing - 1, (&member.key, &member.value), out);
            }
            return;
        }
        let bodies = value
            .as_elements()
            .map_or_else(|| vec![value], |elements| elements.iter().map(|element| &element.value).collect());
        for body in bodies.into_iter().filter(|body| !body.is_null()) {
            let mut block =
                Block::new(place.last().copied().unwrap_or_default(), labels.to_vec(), Vec::new(), key.span);
            block.body = self.body(body, place, &mut block.comments);
            block.comments.blank_line_before = place.len() == 1;
            out.push(Item::Block(block));
        }
    }

    fn body<'e>(&mut self, object: &'e Expr, place: &mut Vec<&'e str>, comments: &mut Comments) -> Body {
        let mut items = Vec::new();
        let holds_provider_blocks =
            !matches!(place.as_slice(), ["locals" | "module" | "variable" | "output" | "terraform", ..]);
        for Entry { key, value, .. } in self.members(object) {
            let name = key.as_text().unwrap_or_default();
            let label_count = match name {
                "//" => {
                    comments.above.extend(comment(value));
                    continue;
                }
                "dynamic" if holds_provider_blocks && is_dynamic(value) => Some(1),
                _ => {
                    language::nested_block(place, name).or((holds_provider_blocks && holds_dynamic(value)).then_some(0))
                }
            };
            if let Some(label_count) = label_count {
                place.push(name);
                self.blocks(place, &[], label_count, (key, value), &mut items);
                place.pop();
            } else {
                let value = match language::reading(place, name) {
                    _ if backend::is_in_backend(place) => self.strings(value, backend::read),
                    _ if names_key_provider(place, name, value) => self.value(value, Reading::Keyword),
                    reading => self.value(value, reading),
                };
                items.push(Item::Attribute(Attribute {
                    span: key.span,
                    may_be_block: holds_provider_blocks,
                    ..Attribute::new(name, value)
                }));
            }
        }
        items.shrink_to_fit();
        Body { items }
    }

    /// Reads each string in a literal, keys too.
    fn strings(&mut self, literal: &Expr, read: fn(&str, Span) -> Result<Expr, Diagnostic>) -> Expr {
        let kind = match &literal.kind {
            ExprKind::Text(text) => return self.or_null(read(text, literal.span), literal.span),
            ExprKind::Tuple(elements) => {
                ExprKind::Tuple(elements.iter().map(|it| Element::new(self.strings(&it.value, read))).collect())
            }
            ExprKind::Object(entries) => {
                let entry = |Entry { key, value, .. }: &Entry| Entry {
                    key: self.strings(key, read),
                    value: self.strings(value, read),
                    comments: Comments::default(),
                };
                ExprKind::Object(entries.iter().map(entry).collect())
            }
            other => other.clone(),
        };
        Expr::new(kind, literal.span)
    }

    fn or_null(&mut self, read: Result<Expr, Diagnostic>, span: Span) -> Expr {
        read.unwrap_or_else(|diagnostic| {
            self.diagnostics.push(diagnostic);
            Expr::new(ExprKind::Null, span)
        })
    }

    /// Gives the strings in a literal their meaning.
    fn value(&mut self, literal: &Expr, reading: Reading) -> Expr {
        let kind = match &literal.kind {
            ExprKind::Text(text) => {
                let read = match reading {
                    Reading::Literal | Reading::Requirement => return literal.clone(),
                    Reading::Value => hcl::read_template(text, literal.span),
                    Reading::Keyword | Reading::Dependency if text.starts_with("${") => {
                        hcl::read_template(text, literal.span)
                    }
                    Reading::Keyword | Reading::Dependency | Reading::Type => hcl::read_expression(text, literal.span),
                };
                return self.or_null(read, literal.span);
            }
            ExprKind::Tuple(elements) => ExprKind::Tuple(
                elements.iter().map(|element| Element::new(self.value(&element.value, reading))).collect(),
            ),
            ExprKind::Object(entries) => {
                let entry = |Entry { key, value, .. }: &Entry| {
                    let is_aliases = reading == Reading::Requirement && key.as_text() == Some("configuration_aliases");
                    Entry {
                        key: if reading == Reading::Value { self.value(key, reading) } else { key.clone() },
                        value: self.value(value, if is_aliases { Reading::Keyword } else { reading }),
                        comments: Comments::default(),
                    }
                };
                ExprKind::Object(entries.iter().map(entry).collect())
            }
            other => other.clone(),
        };
        Expr::new(kind, literal.span)
    }
}

/// OpenTofu takes a reference to a key provider with or without `${ }` around it.
fn names_key_provider(place: &[&str], argument: &str, value: &Expr) -> bool {
    matches!((place, argument), (["terraform", "encryption", _], "keys" | "chain"))
        && value.as_text().is_some_and(|text| text.starts_with("key_provider."))
}

/// Collecting results would take room for four items where most have one.
fn map_exactly<A, B>(items: Vec<A>, map: impl Fn(A) -> Result<B, Diagnostic>) -> Result<Vec<B>, Diagnostic> {
    let mut mapped = Vec::with_capacity(items.len());
    for item in items {
        mapped.push(map(item)?);
    }
    Ok(mapped)
}

fn invalid(span: Span, error: &serde_json::Error) -> Diagnostic {
    let message = error.to_string();
    let cause = message.split(" at line ").next().unwrap_or_default();
    Diagnostic::error(
        Code::JsonSyntax,
        span,
        format!("This is not valid JSON: {cause}."),
        "Check the commas, quotes and brackets just before it. JSON has no comments.",
    )
}

fn comment(value: &Expr) -> impl Iterator<Item = CommentLine> {
    value.as_text().into_iter().flat_map(str::lines).map(|line| CommentLine::Text(line.to_owned()))
}

/// Whether the value of a `dynamic` key has the shape of dynamic blocks.
fn is_dynamic(value: &Expr) -> bool {
    value.contains(|inner| inner.entry("for_each").is_some() && inner.entry("content").is_some())
}

/// Only a block can hold a dynamic block, so this tells one from an object even with no schema.
fn holds_dynamic(value: &Expr) -> bool {
    value.contains(|inner| inner.entry("dynamic").is_some_and(is_dynamic))
}

/// An object's members, unparsed and in order.
struct Members<'a>(Vec<(&'a RawValue, &'a RawValue)>);

impl<'de> Deserialize<'de> for Members<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Members(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Members<'de> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(member) = map.next_entry()? {
            self.0.push(member);
        }
        Ok(self)
    }
}
