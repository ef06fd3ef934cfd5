//! Hides the values that the text of a diagnostic quotes.

use std::ops::Range;

use super::MASK;
use super::line::{named_secrets, unquoted_value};
use super::scan::is_in_name;
use crate::source::private::is_dotenv;
use crate::source::{Diagnostic, Sources, Workspace, decode, limits, path};

/// A shorter value occurs in too many sentences by chance, so it is not hidden.
const SHORTEST_WITHHELD: usize = 4;

/// The same limit for each word of a value that lacks its quotes.
const SHORTEST_UNQUOTED_WORD: usize = 3;

/// At most this many values are taken from one dotenv file.
const MOST_IN_FILE: usize = 500;

impl Diagnostic {
    /// The diagnostic with its secrets hidden. Whatever prints a diagnostic calls this first.
    pub fn shown(&self, sources: &Sources) -> Self {
        let mut values = Vec::from_iter(sources.withheld().iter().map(String::as_str));
        // Only an error can hold text that a program wrote, and a program has few errors.
        if let Some(span) = self.span.filter(|_| self.is_error()) {
            values.extend(named_secrets(sources, span).into_iter().filter(|text| text.len() >= SHORTEST_WITHHELD));
        }
        let unquoted = self.span.and_then(|span| unquoted_value(sources, span));
        let words = unquoted.into_iter().flat_map(|value| value.split(|character| !is_in_name(character)));
        let words = Vec::from_iter(words.filter(|word| word.len() >= SHORTEST_UNQUOTED_WORD));
        let hide = |text: &str| masked(text, &values, &words);
        Self { message: hide(&self.message), remedy: hide(&self.remedy), ..*self }
    }
}

/// Records what a program may have read from its environment: the `supplied` values, and those of the dotenv files in
/// its folder. A program can put them anywhere, so they are later found by their text.
pub fn withhold_environment<'a>(
    sources: &mut Sources,
    supplied: impl Iterator<Item = &'a str>,
    workspace: &dyn Workspace,
    folder: &str,
) {
    let mut values = Vec::from_iter(supplied.map(str::to_ascii_lowercase));
    for name in workspace.list(folder).into_iter().flatten().filter(|name| is_dotenv(name)) {
        // The program cannot have read a file that is unreadable here.
        let Ok(bytes) = workspace.read(&path::join(folder, &name), limits::CODE_TEXT_BYTES) else { continue };
        let Some(text) = decode(&bytes) else { continue };
        values.extend(text.lines().filter_map(dotenv_value).take(MOST_IN_FILE).map(str::to_ascii_lowercase));
    }
    values.retain(|value| value.len() >= SHORTEST_WITHHELD && !matches!(value.as_str(), "true" | "false"));
    sources.withhold(values.into());
}

fn dotenv_value(line: &str) -> Option<&str> {
    let (_, rest) = line.split_once('=').filter(|_| !line.starts_with('#'))?;
    let value = rest.split_once(" #").map_or(rest, |(value, _comment)| value);
    Some(value.trim().trim_matches(['"', '\'', '`']))
}

/// Whether the text holds a value from a program's environment.
pub fn has_withheld(text: &str, sources: &Sources) -> bool {
    if sources.withheld().is_empty() {
        return false;
    }
    let lower = text.to_ascii_lowercase();
    sources.withheld().iter().any(|value| copies_of_value(&lower, value).next().is_some())
}

/// All ranges are found before any is hidden. Otherwise, hiding one value could leave the rest of another in view.
fn masked(text: &str, values: &[&str], unquoted_words: &[&str]) -> String {
    let lower = text.to_ascii_lowercase();
    let mut is_hidden = vec![false; text.len()];
    let mut hide =
        |range: Range<usize>| is_hidden.iter_mut().take(range.end).skip(range.start).for_each(|it| *it = true);
    for value in values {
        copies_of_value(&lower, &value.to_ascii_lowercase()).for_each(&mut hide);
    }
    for word in unquoted_words {
        quotations_of_word(text, word).for_each(&mut hide);
    }

    let (mut shown, mut is_in_mask) = (String::with_capacity(text.len()), false);
    for (offset, character) in text.char_indices() {
        let was_in_mask = std::mem::replace(&mut is_in_mask, is_hidden.get(offset) != Some(&false));
        match (is_in_mask, was_in_mask) {
            (false, _) => shown.push(character),
            (true, false) => shown += MASK,
            (true, true) => {}
        }
    }
    shown
}

/// Both texts are in lower case. A short value counts only as a whole word, so that `prod` leaves `produce` alone.
fn copies_of_value(text: &str, value: &str) -> impl Iterator<Item = Range<usize>> {
    occurrences(text, value, move |before, after| {
        value.len() >= 2 * SHORTEST_WITHHELD
            || !before.ends_with(char::is_alphanumeric) && !after.starts_with(char::is_alphanumeric)
    })
}

/// A message takes a value without quotes for a name, which it puts in quotes or in an address.
///
/// The same letters in a longer name or in plain prose are the message's own. To hide those would garble the sentence,
/// and the gap would give the secret away.
fn quotations_of_word(text: &str, word: &str) -> impl Iterator<Item = Range<usize>> {
    let may_be_prose = word.bytes().all(|byte| byte.is_ascii_alphabetic());
    occurrences(text, word, move |before, after| {
        let is_in_longer_name = before.ends_with(is_in_name) || after.starts_with(is_in_name);
        let is_in_quotes = before.matches('"').count() % 2 == 1;
        let after_punctuation = after.trim_start_matches(['.', ',', ':', '?']);
        let stands_alone = (before.is_empty() || before.ends_with(' '))
            && (after_punctuation.is_empty() || after_punctuation.starts_with(' '));
        let is_prose = may_be_prose && stands_alone && !is_in_quotes;
        !is_in_longer_name && !is_prose
    })
}

/// The ranges of `part` in `text` that `counts` accepts, given the text before and after each.
fn occurrences(text: &str, part: &str, counts: impl Fn(&str, &str) -> bool) -> impl Iterator<Item = Range<usize>> {
    let ranges = text.match_indices(part).map(|(start, found)| start..start + found.len());
    ranges.filter(move |range| {
        text.get(..range.start).zip(text.get(range.end..)).is_none_or(|(before, after)| counts(before, after))
    })
}

#[cfg(test)]
mod tests {
    use super::masked;

    #[test]
    fn a_word_without_quotes_is_hidden_only_where_it_is_quoted() {
        let text = "\"provider\" is no provider. Write var.provider, or see required_providers.";
        assert_eq!(
            masked(text, &[], &["provider"]),
            "\"***\" is no provider. Write var.***, or see required_providers."
        );
        assert_eq!(masked("hunter2 or \"a hunter b\"", &[], &["hunter2", "hunter"]), "*** or \"a *** b\"");
    }

    #[test]
    fn values_that_overlap_are_hidden_in_full() {
        assert_eq!(masked("bad Prod-hunter2 produce", &["prod", "prod-hunter2"], &[]), "bad *** produce");
    }
}
