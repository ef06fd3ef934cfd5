//! Terragrunt's JSON syntax, in which only a key's name tells a block from an argument.

use crate::config::{Attribute, Block, Body, Entry, Expr, Item};
use crate::json;
use crate::source::{Code, Diagnostic, FileId, Span};

/// The JSON reader knows Terraform's blocks and not Terragrunt's, so the document is wrapped in one local value.
const OPENING: &str = r#"{"locals":{"unit":"#;
const CLOSING: &str = "}}";

pub fn read(file: FileId, text: &str, diagnostics: &mut Vec<Diagnostic>) -> Body {
    let mut found = Vec::new();
    let parsed = json::read(file, &[OPENING, text, CLOSING].concat(), &mut found);
    let reader = Reader { length: text.len() };
    diagnostics.extend(found.into_iter().map(|mut diagnostic| {
        diagnostic.span = diagnostic.span.map(|span| reader.span(span));
        diagnostic
    }));
    let Some(document) = parsed.body.all_blocks().find_map(|block| block.body.value("unit")) else {
        return Body::default();
    };
    if objects(document).is_empty() {
        let remedy = "Write one key for each block or argument.";
        diagnostics.push(Diagnostic::error(
            Code::ExpectedJsonObject,
            reader.span(document.span),
            "An object is expected here.",
            remedy,
        ));
    }
    Body { items: members(document).flat_map(|member| reader.items(member)).collect() }
}

struct Reader {
    length: usize,
}

impl Reader {
    fn items(&self, member: &Entry) -> Vec<Item> {
        let keyword = name(member);
        let is_labelled = match keyword {
            "dependency" | "feature" | "unit" | "stack" => true,
            "include" => members(&member.value).all(|inner| !objects(&inner.value).is_empty()),
            "locals" | "dependencies" | "terraform" => false,
            _ => return vec![self.attribute(member)],
        };
        let blocks = |labels: Vec<String>, Entry { key, value, .. }: &Entry| {
            let block = |object| {
                let items = members(object).map(|member| self.attribute(member)).collect();
                Item::Block(Block::new(keyword, labels.clone(), items, self.span(key.span)))
            };
            objects(value).into_iter().map(block).collect::<Vec<_>>()
        };
        if !is_labelled {
            return blocks(Vec::new(), member);
        }
        let label = |inner: &Entry| vec![name(inner).to_owned()];
        members(&member.value).flat_map(|inner| blocks(label(inner), inner)).collect()
    }

    /// Diagnostics point only at whole values, so the spans inside a value need no correction.
    fn attribute(&self, member: &Entry) -> Item {
        let value = Expr::new(member.value.kind.clone(), self.span(member.value.span));
        Item::Attribute(Attribute::new(name(member), value))
    }

    fn span(&self, span: Span) -> Span {
        let offset = |offset: usize| offset.saturating_sub(OPENING.len()).min(self.length);
        Span::new(span.file, offset(span.range().start)..offset(span.range().end))
    }
}

/// A key that holds an interpolation gets the empty name, which no block or argument of Terragrunt has.
fn name(member: &Entry) -> &str {
    member.key.as_text().unwrap_or("")
}

/// The value itself if it is an object, or the objects in it if it is a list.
fn objects(value: &Expr) -> Vec<&Expr> {
    let values = value.as_elements().map_or_else(|| vec![value], |all| all.iter().map(|item| &item.value).collect());
    values.into_iter().filter(|value| value.as_entries().is_some()).collect()
}

fn members(value: &Expr) -> impl Iterator<Item = &Entry> {
    let entries = objects(value).into_iter().filter_map(Expr::as_entries).flatten();
    entries.filter(|entry| entry.key.as_text() != Some("//"))
}
