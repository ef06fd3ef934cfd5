//! The lines that declare each address, in whatever form the stack was written.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Stack;
use crate::config::{Body, Declaration, Item};
use crate::source::{Sources, Span};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Landmark {
    pub path: String,
    /// Lines are counted from 1.
    pub first_line: usize,
    pub last_line: usize,
}

/// The key is the address. A provider's is `provider.aws` or `provider.aws.west`.
pub type Landmarks = BTreeMap<String, Landmark>;

impl Stack {
    pub fn landmarks(&self, sources: &Sources) -> Landmarks {
        let mut landmarks = Landmarks::new();
        for declaration in &self.config.declarations {
            landmarks.extend(declaration.display_address().zip(landmark(declaration, sources)));
        }
        landmarks
    }
}

fn landmark(declaration: &Declaration, sources: &Sources) -> Option<Landmark> {
    let (head, origin) = (declaration.span, sources.origin(declaration.span));
    // A block that code adds through an override has the whole stack as its origin, so it has no lines of its own.
    if origin != head && origin == sources.origin(Span::new(head.file, 0..0)) {
        return None;
    }
    let end = if origin == head { end_of(&declaration.body, head) } else { origin.range().end };
    let file = sources.file(origin.file)?;
    let ((first_line, start), (line, _)) = (file.line(origin.range().start), file.line(end));
    let is_last_line = file.line(file.text.trim_end().len()).0 == line;
    let closing = if is_last_line {
        0
    } else {
        lines_to_closing_bracket(file.text.get(end..)?, indentation(file.text.get(start..)?))
    };
    Some(Landmark { path: file.path.clone(), first_line, last_line: line + closing })
}

/// The end of the last item in the body that lies after `head`. Arguments from an override file do not count.
fn end_of(body: &Body, head: Span) -> usize {
    let end = |item: &Item| match item {
        Item::Attribute(attribute) => {
            (attribute.value.span.file == head.file).then(|| attribute.value.span.range().end)
        }
        Item::Block(block) => (block.span.file == head.file).then(|| end_of(&block.body, block.span)),
    };
    body.items.iter().filter_map(end).fold(head.range().end, usize::max)
}

/// Spans leave out the brackets that close blocks, so those are found by their indentation. The result is 0 if there is
/// none.
fn lines_to_closing_bracket(rest: &str, own_indentation: usize) -> usize {
    let is_outer = |(_, line): &(usize, &str)| !line.trim().is_empty() && indentation(line) <= own_indentation;
    let next = rest.lines().enumerate().skip(1).find(is_outer);
    next.filter(|(_, line)| indentation(line) == own_indentation && line.trim_start().starts_with('}'))
        .map_or(0, |it| it.0)
}

fn indentation(line: &str) -> usize {
    line.len() - line.trim_start_matches([' ', '\t']).len()
}
