//! Comments and docstrings. Their text was never meant for Python, so anything that a tool would obey is changed.

use super::escape::{Quoting, push_visible};
use super::printer::WIDTH;
use crate::codegen::print::characters::belongs_in_prose;
use crate::codegen::print::prose::wrap;
use crate::codegen::print::rows::{Content, Row};

/// Words that some tool obeys when they follow a `#` and come before a colon.
const TOOLS: &[&str] =
    &["flake8", "fmt", "mypy", "pragma", "pylint", "pyrefly", "pyright", "ruff", "ty", "type", "yapf"];

/// Words that some tool obeys after a `#`, even without a colon.
const MARKERS: &[&str] = &["noqa", "nosec", "///"];

const DOCSTRING: Quoting = Quoting { quote: '"', is_triple: true, has_fields: false };

/// A directive is put in backticks, where no tool looks for it.
pub fn line_comment(text: &str) -> String {
    let mut comment = String::from("# ");
    let mut follows_hash = true;
    let mut characters = text.trim_end().chars();
    loop {
        if let Some((directive, rest)) = split_directive(characters.as_str(), follows_hash) {
            comment.extend(["`", directive, "`"]);
            (characters, follows_hash) = (rest.chars(), false);
        }
        let Some(character) = characters.next() else { return comment.trim_end().to_owned() };
        match character {
            '\t' => comment.push_str("    "),
            _ if belongs_in_prose(character) => comment.push(character),
            _ => push_visible(&mut comment, character),
        }
        follows_hash = character == '#' || (follows_hash && character.is_whitespace());
    }
}

fn split_directive(text: &str, follows_hash: bool) -> Option<(&str, &str)> {
    let split = |word: &&str| text.split_at_checked(word.len()).filter(|(start, _)| start.eq_ignore_ascii_case(word));
    let has_colon = |(_, rest): &(&str, &str)| rest.trim_start().starts_with(':');
    // isort finds its directives anywhere in a comment.
    let anywhere = split(&"isort").filter(has_colon);
    if !follows_hash {
        return anywhere;
    }
    anywhere.or_else(|| TOOLS.iter().filter_map(split).find(has_colon)).or_else(|| MARKERS.iter().find_map(split))
}

/// A comment in the first two lines could otherwise choose how the file is decoded.
pub fn without_encoding_line(mut source: String) -> String {
    let first_lines = || source.split_inclusive('\n').take(2);
    let defused = |line: &str| match line.trim_start().starts_with('#') {
        true => line.replace("coding:", "coding :").replace("coding=", "coding ="),
        false => line.to_owned(),
    };
    let (length, replacement): (usize, String) =
        (first_lines().map(str::len).sum(), first_lines().map(defused).collect());
    source.replace_range(..length, &replacement);
    source
}

/// The rows without the blocks of empty comments, which linters refuse.
pub fn without_empty_comments<'r, 'a, Item>(rows: &'r [Row<'a, Item>]) -> impl Iterator<Item = &'r Row<'a, Item>> {
    let is_empty = |row: &Row<Item>| matches!(row.content, Content::Comment(text) if text.trim().is_empty());
    let blocks = rows.chunk_by(|first, second| first.is_comment() && second.is_comment() && !second.after_gap);
    blocks.filter(move |block| !block.iter().all(is_empty)).flatten()
}

/// A comment that follows code on its line, with the spaces before it.
pub fn comment_beside(text: Option<&str>) -> Option<String> {
    text.filter(|text| !text.trim().is_empty()).map(|text| format!("  {}", line_comment(text)))
}

/// A description as lines of a docstring that is indented by `indent`.
pub fn docstring_lines(description: &str, indent: usize) -> Vec<String> {
    wrap(description, WIDTH.saturating_sub(indent + 2 * DOCSTRING.closing().len()), |line| {
        DOCSTRING.escape(line, false)
    })
}

/// A docstring in whole lines, or nothing if there is nothing to say.
pub fn docstring(lines: &[String], indent: usize) -> String {
    let Some((first, later)) = lines.split_first() else { return String::new() };
    let (margin, quotes) = (" ".repeat(indent), DOCSTRING.closing());
    // The formatter would pad a quote that touches the delimiters.
    let mut source = format!("{margin}{quotes}{}{first}", if first.starts_with('"') { "\\" } else { "" });
    if later.is_empty() {
        let is_escaped = |before: &str| (before.len() - before.trim_end_matches('\\').len()) % 2 == 1;
        return match source.strip_suffix('"').filter(|before| !is_escaped(before)) {
            Some(before) => format!("{before}\\\"{quotes}\n"),
            None => format!("{source}{quotes}\n"),
        };
    }
    // The formatter also removes the indentation that all later lines share.
    let depths = later.iter().filter(|line| !line.is_empty()).map(|line| line.len() - line.trim_start().len());
    let shared = depths.min().unwrap_or_default();
    for line in later {
        source.push('\n');
        if let Some(line) = line.get(shared..).filter(|line| !line.is_empty()) {
            source.extend([&margin, line]);
        }
    }
    format!("{source}\n{margin}{quotes}\n")
}
