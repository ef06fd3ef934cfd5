//! A line of source with its values hidden.

use std::ops::Range;

use super::MASK;
use super::likeness::is_literal_secret;
use super::scan::{self, Syntax, is_in_name};
use crate::config::case::snake_case;
use crate::source::{Hidden, SourceFile, Sources, Span};

/// A longer line, as in minified JSON, is not shown.
const LONGEST_LINE: usize = 2_000;

pub struct ShownLine {
    pub text: String,
    /// The part of `text` that stands for the span.
    pub marked: Range<usize>,
}

/// The first line of a span. The result is `None` if nothing of that line may be shown.
pub fn shown_line(sources: &Sources, span: Span) -> Option<ShownLine> {
    let span = sources.origin(span);
    let file = sources.file(span.file)?;
    let (_, start) = file.line(span.range().start);
    let line = file.text.get(start..)?.lines().next().filter(|line| line.len() <= LONGEST_LINE)?;
    let mut ranges = hidden_from(file, start).iter().map(|hidden| &hidden.range).peekable();
    let (mut text, mut marked, mut was_hidden) = (String::new(), None::<Range<usize>>, false);
    for (offset, character) in line.char_indices().map(|(offset, character)| (start + offset, character)) {
        while ranges.next_if(|range| range.end <= offset).is_some() {}
        let is_hidden = ranges.peek().is_some_and(|range| range.contains(&offset));
        let is_before = offset < span.range().start;
        match (is_hidden, was_hidden) {
            (false, _) => text.push(character),
            // The span keeps its column.
            _ if is_before => text.push('*'),
            (true, true) => {}
            (true, false) => text += MASK,
        }
        was_hidden = is_hidden && !is_before;
        if span.range().contains(&offset) || span.range().start == offset {
            let own = text.len() - if is_hidden { MASK.len() } else { character.len_utf8() };
            marked = Some(marked.map_or(own, |marked| marked.start)..text.len());
        }
    }
    (!text.trim().trim_matches('*').is_empty())
        .then(|| ShownLine { marked: marked.unwrap_or(text.len()..text.len()), text })
}

/// The text of a span, if it seems to be a secret that lacks its quotes.
pub fn unquoted_value(sources: &Sources, span: Span) -> Option<&str> {
    let (file, range) = (sources.file(span.file)?, span.range());
    let hidden = hidden_from(file, range.start).first();
    let hidden = hidden.filter(|hidden| hidden.is_unquoted && hidden.range.contains(&range.start))?;
    let (before, text) = (file.text.get(hidden.range.start..range.start)?, file.text.get(range)?);
    // The whole rest of the line is hidden, and real expressions may follow the value there.
    let is_separate = before.ends_with([' ', '\t', '{', '(', '[']) && before.contains([' ', '\t']);
    let is_expression = text.contains(char::is_whitespace) || is_separate && scan::starts_as_expression(text, true);
    (!is_expression).then_some(text)
}

/// The strings that a program names like secrets. It may put them into the text of an error.
pub fn named_secrets(sources: &Sources, span: Span) -> Vec<&str> {
    let Some(file) = sources.file(span.file) else { return Vec::new() };
    let secret = |hidden: &Hidden| {
        let (before, text) = (file.text.get(..hidden.range.start)?, file.text.get(hidden.range.clone())?);
        let name = before.trim_end_matches(|it| " \t\"'`=:".contains(it)).rsplit(|it| !is_in_name(it)).next()?;
        is_literal_secret(&snake_case(name), text).then_some(text)
    };
    match Syntax::of(file) {
        Syntax::TypeScript | Syntax::Python | Syntax::Any => hidden_from(file, 0).iter().filter_map(secret).collect(),
        Syntax::Configuration | Syntax::Values => Vec::new(),
    }
}

/// The hidden parts that end after an offset.
fn hidden_from(file: &SourceFile, offset: usize) -> &[Hidden] {
    let all = file.hidden(|| scan::values(file));
    all.split_at(all.partition_point(|hidden| hidden.range.end <= offset)).1
}
