//! Finds the JSON of a state or a plan among other text, such as the log of a CI job.

use std::borrow::Cow;

use super::near_miss::{OPENING_BYTES, is_record_key, is_record_text};

/// Each look at a line that starts like a record costs as much as a file's opening.
const MOST_LOOKS: usize = 1_000;

/// A text that may hold records.
pub struct Log<'a>(Cow<'a, str>);

impl<'a> Log<'a> {
    /// Where a record takes many lines and each starts with a time or a job's name, those are taken off.
    pub fn new(text: &'a str) -> Self {
        let prefix = |(line, next): (&str, &str)| {
            let width = before_object(line).filter(|it| !it.trim().is_empty() && line.trim_end().ends_with('{'))?.len();
            let (own_prefix, member) = next.split_at_checked(width)?;
            (!own_prefix.trim().is_empty() && starts_with_record_key(member)).then_some(width)
        };
        Self(match text.lines().zip(text.lines().skip(1)).find_map(prefix) {
            Some(width) => Vec::from_iter(text.lines().map(|it| it.get(width..).unwrap_or_default())).join("\n").into(),
            None => text.into(),
        })
    }

    pub fn has_record(&self) -> bool {
        self.records().next().is_some()
    }

    /// The text from the start of each record on.
    pub fn records(&self) -> impl Iterator<Item = &str> {
        let mut rest = &*self.0;
        let objects = self.0.split_inclusive('\n').filter_map(move |line| {
            let onward = rest;
            rest = rest.get(line.len()..)?;
            onward.get(before_object(line)?.len()..)
        });
        let likely = objects.filter(|text| text.get(1..).is_some_and(starts_with_record_key)).take(MOST_LOOKS);
        likely.filter(|text| text.get(..text.floor_char_boundary(OPENING_BYTES)).is_some_and(is_record_text))
    }
}

/// What a line has before an object that stands by itself.
fn before_object(line: &str) -> Option<&str> {
    let (before, _) = line.split_once('{')?;
    // GitHub Actions repeats a step's output in commands such as `::debug::`, with some characters escaped.
    let is_repeat = before.split_whitespace().any(|word| word.starts_with("::"));
    let is_value = before.contains(['"', '\'', '`']) || before.trim_end().ends_with(['=', '(']);
    (!is_repeat && !is_value).then_some(before)
}

fn starts_with_record_key(members: &str) -> bool {
    members.trim_start().strip_prefix('"').and_then(|rest| rest.split('"').next()).is_some_and(is_record_key)
}
