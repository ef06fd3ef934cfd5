//! Hides the values that a diagnostic's own words quote.

use super::scan::is_in_name;
use super::{MASK, line};
use crate::source::private::is_dotenv;
use crate::source::{Diagnostic, Sources, Workspace, decode, limits, path};

/// A shorter value is found in too many sentences to be hidden in them.
const SHORTEST_WITHHELD: usize = 4;

/// A file is searched for this many values.
const MOST_IN_FILE: usize = 500;

impl Diagnostic {
    /// The diagnostic as it may be shown. Whatever prints one calls this first.
    pub fn shown(&self, sources: &Sources) -> Self {
        let unquoted = self.span.and_then(|span| line::unquoted_value(sources, span)).unwrap_or_default();
        let words = unquoted.split(|letter| !is_in_name(letter)).filter(|word| word.len() > 2);
        // Only an error can have a program's own words, and a program has few errors.
        let named =
            self.span.filter(|_| self.is_error()).map(|span| line::named_secrets(sources, span)).unwrap_or_default();
        let named = named.into_iter().filter(|text| text.len() >= SHORTEST_WITHHELD);
        let values = Vec::from_iter(sources.withheld().iter().map(String::as_str).chain(named).chain(words));
        let hide = |text: &str| values.iter().fold(text.to_owned(), |text, value| masked(&text, value));
        Self { message: hide(&self.message), remedy: hide(&self.remedy), ..self.clone() }
    }
}

/// Notes what a program may have read from its environment: the `supplied` values, and those of the dotenv files in
/// its folder. A program can put them anywhere, so they are found by their text.
pub fn withhold_environment<'a>(
    sources: &mut Sources,
    supplied: impl Iterator<Item = &'a str>,
    workspace: &dyn Workspace,
    folder: &str,
) {
    let mut values = Vec::from_iter(supplied.map(str::to_owned));
    for name in workspace.list(folder).unwrap_or_default().iter().filter(|name| is_dotenv(name)) {
        let bytes = workspace.read(&path::join(folder, name), limits::CODE_TEXT_BYTES).unwrap_or_default();
        let text = decode(&bytes).unwrap_or_default();
        let written = text.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once('='));
        values.extend(written.take(MOST_IN_FILE).map(|(_, value)| {
            value.split(" #").next().unwrap_or_default().trim().trim_matches(['"', '\'', '`']).to_owned()
        }));
    }
    values.retain(|it| it.len() >= SHORTEST_WITHHELD && !["true", "false"].contains(&it.to_lowercase().as_str()));
    // One value may hold another.
    values.sort_by_key(|value| std::cmp::Reverse(value.len()));
    sources.withhold(values.iter().map(|value| value.to_ascii_lowercase()).collect());
}

pub fn has_withheld(text: &str, sources: &Sources) -> bool {
    sources.withheld().iter().any(|value| masked(text, value) != text)
}

/// A short value counts only as a word of its own, so that `prod` leaves `produce` alone.
fn masked(text: &str, value: &str) -> String {
    let (lower, value) = (text.to_ascii_lowercase(), value.to_ascii_lowercase());
    let (mut result, mut done) = (String::new(), 0);
    for (start, _) in lower.match_indices(&value) {
        let (before, after) =
            (text.get(..start).unwrap_or_default(), text.get(start + value.len()..).unwrap_or_default());
        let is_inside = before.ends_with(char::is_alphanumeric) || after.starts_with(char::is_alphanumeric);
        if !is_inside || value.len() >= 2 * SHORTEST_WITHHELD {
            result.extend([text.get(done..start).unwrap_or_default(), MASK]);
            done = start + value.len();
        }
    }
    result + text.get(done..).unwrap_or_default()
}
