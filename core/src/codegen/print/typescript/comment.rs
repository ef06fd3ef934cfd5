//! Comments. Their text was never meant for a compiler, so anything that a tool would obey is changed.

use super::escape::push_visible;
use super::printer::{Printer, WIDTH};
use crate::codegen::print::characters::belongs_in_prose;
use crate::codegen::print::document::Document;
use crate::codegen::print::prose::wrap;

/// The words that some tool obeys, in upper or lower case. Each has a spelling that no tool obeys.
const DIRECTIVES: &[(&str, &str)] = &[
    ("@ts-", "@ ts-"),
    ("@internal", "@ internal"),
    ("@jsx", "@ jsx"),
    ("__pure__", "__ PURE __"),
    ("<reference", "< reference"),
    ("<amd-", "< amd-"),
    ("prettier-ignore", "prettier ignore"),
    ("eslint-disable", "eslint disable"),
    ("eslint-enable", "eslint enable"),
    ("sourcemappingurl", "source mapping URL"),
    ("sourceurl=", "source URL="),
];

impl<'a> Printer<'a> {
    /// A comment on a line of its own.
    pub(super) fn comment(self, text: &str) -> Document<'a> {
        self.documents.text(line_comment(text)).broken()
    }

    pub(super) fn comment_beside(self, text: Option<&str>) -> Document<'a> {
        match text {
            Some(text) => self.documents.line_end(format!(" {}", line_comment(text))),
            None => self.documents.empty(),
        }
    }
}

pub fn line_comment(text: &str) -> String {
    let text = text.trim_end();
    if text.is_empty() { "//".to_owned() } else { format!("// {}", harmless(text)) }
}

/// A JSDoc comment in whole lines, or nothing if there is nothing to say.
pub fn documentation(description: &str, default: Option<&str>, indent: usize) -> String {
    let in_block = |line: &str| harmless(line).replace("*/", "*\\/");
    // An `@` that opens a word would be a tag.
    let untagged = |line: &str| {
        let escaped = in_block(line).replace(" @", " \\@").replace("{@", "{\\@");
        if escaped.starts_with('@') { format!("\\{escaped}") } else { escaped }
    };
    let mut lines = wrap(description, WIDTH.saturating_sub(indent + " * ".len()), untagged);
    for (index, line) in default.into_iter().flat_map(str::lines).enumerate() {
        lines.push(format!("{}{}", if index == 0 { "@default " } else { "" }, untagged(line)));
    }
    let margin = " ".repeat(indent);
    match lines.as_slice() {
        [] => String::new(),
        [only] if indent + only.chars().count() + "/**  */".len() <= WIDTH => format!("{margin}/** {only} */\n"),
        _ => {
            let line = |line: &String| format!("{margin} *{}{line}\n", if line.is_empty() { "" } else { " " });
            format!("{margin}/**\n{}{margin} */\n", lines.iter().map(line).collect::<String>())
        }
    }
}

fn harmless(text: &str) -> String {
    let mut comment = String::with_capacity(text.len());
    let mut characters = text.chars();
    loop {
        if let Some((defused, rest)) = strip_directive(characters.as_str()) {
            comment.push_str(defused);
            characters = rest.chars();
            continue;
        }
        match characters.next() {
            Some(kept) if kept == '\t' || belongs_in_prose(kept) => comment.push(kept),
            Some(character) => push_visible(&mut comment, character),
            None => return comment,
        }
    }
}

/// The harmless spelling of the directive that `text` starts with, and the text after it.
fn strip_directive(text: &str) -> Option<(&'static str, &str)> {
    let first = text.bytes().next()?.to_ascii_lowercase();
    DIRECTIVES.iter().filter(|(directive, _)| directive.as_bytes().first() == Some(&first)).find_map(
        |(directive, defused)| {
            let (start, rest) = text.split_at_checked(directive.len())?;
            start.eq_ignore_ascii_case(directive).then_some((*defused, rest))
        },
    )
}
