//! Tells a state or a plan by its content, also among other text such as the log of a CI job.

use std::borrow::Cow;

/// As much of a text as is needed to tell what it starts with.
pub const OPENING_BYTES: usize = 4_096;

/// Each look at a line that starts like a record costs as much as a file's opening.
const MOST_LOOKS: usize = 1_000;

const VERSION_KEYS: [&str; 4] = ["version", "format_version", "terraform_version", "serial"];

/// The outermost keys of states and plans, other than their versions.
const RECORD_KEYS: &str = "applyable check_results checks complete configuration errored lineage output_changes outputs \
    planned_values prior_state relevant_attributes resource_changes resource_drift resources timestamp values variables";

/// What sets them apart from other JSON with such a key, once white space is gone.
const RECORD_MARKS: [&str; 11] = [
    r#""after_unknown":"#,
    r#""applyable":"#,
    r#""check_results":"#,
    r#""instances":[{"attributes":{"#,
    r#""lineage":""#,
    r#""provider_config":{"#,
    r#""relevant_attributes":["#,
    r#""resource_changes":["#,
    r#""root_module":{"#,
    r#""sensitive_attributes":["#,
    r#""to_display":""#,
];

/// A text that may hold records.
pub struct Log<'a>(Cow<'a, str>);

impl<'a> Log<'a> {
    /// Colours are taken off. So is the time or the job's name that starts each line of a record of many lines.
    pub fn new(text: &'a str) -> Self {
        let text = without_colours(text);
        let prefix = |(line, next): (&str, &str)| {
            let prefix = before_object(line).filter(|it| !it.trim().is_empty() && line.trim_end().ends_with('{'))?;
            let is_repeated = !next.trim_start().starts_with('"');
            Some(Prefix::like(prefix)).filter(|it| is_repeated && it.strip(next).is_some_and(starts_with_record_key))
        };
        let Some(prefix) = text.lines().zip(text.lines().skip(1)).find_map(prefix) else { return Self(text) };
        Self(Vec::from_iter(text.lines().map(|line| prefix.strip(line).unwrap_or_default())).join("\n").into())
    }

    pub fn has_record(&self) -> bool {
        self.records().next().is_some()
    }

    /// A configuration or a program may hold a record too, but only in a value or a comment.
    pub fn has_unquoted_record(&self) -> bool {
        let before = self.records().next().and_then(|onward| self.0.get(..self.0.len() - onward.len()));
        before.is_some_and(|before| !is_open(before))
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

/// Where the start that a log gives each line ends. Its width may vary, as from `[9s]` to `[10s]`.
#[derive(Clone, Copy)]
enum Prefix {
    /// After so many of this sign.
    Signs(char, usize),
    Words(usize),
    Bytes(usize),
}

impl Prefix {
    fn like(prefix: &str) -> Self {
        match prefix.trim_end().chars().next_back().filter(|last| !last.is_alphanumeric()) {
            Some(sign) => Self::Signs(sign, prefix.matches(sign).count()),
            None if prefix.ends_with(char::is_whitespace) => Self::Words(prefix.split_whitespace().count()),
            None => Self::Bytes(prefix.len()),
        }
    }

    fn strip(self, line: &str) -> Option<&str> {
        match self {
            Self::Signs(sign, count) => (0..count).try_fold(line, |rest, _| Some(rest.split_once(sign)?.1)),
            Self::Words(count) => {
                (0..count).try_fold(line, |rest, _| Some(rest.trim_start().split_once(char::is_whitespace)?.1))
            }
            Self::Bytes(count) => line.get(count..),
        }
    }
}

/// The keys may be in any order, as `jq --sort-keys` leaves them.
pub fn is_record_text(opening: &str) -> bool {
    let Some(first_key) = first_key(opening).filter(|key| is_record_key(key)) else {
        return false;
    };
    let compact = opening.replace(char::is_whitespace, "");
    compact.starts_with(r#"{"format_version":"1.0"}"#)
        || VERSION_KEYS.contains(&first_key) && compact.contains(r#""terraform_version""#)
        || RECORD_MARKS.iter().any(|mark| compact.contains(mark))
}

/// Whether it has the keys of a record, however a log has escaped or broken up the JSON around them.
pub fn has_record_keys(text: &str) -> bool {
    let has = |key: &str| text.split(key).skip(1).any(|rest| rest.trim_start_matches('\\').starts_with('"'));
    has("\"terraform_version") && (has("\"lineage") || has("\"format_version"))
}

/// A zip with an entry that is called `tfplan`.
pub fn is_binary_plan(bytes: &[u8]) -> bool {
    // An entry's header has the length of its name at byte 26, and the name at byte 30.
    let is_plan = |header: &[u8]| {
        header.starts_with(b"PK\x03\x04") && header.get(26..28) == Some(&[6, 0]) && header.ends_with(b"tfplan")
    };
    bytes.starts_with(b"PK") && bytes.windows(36).any(is_plan)
}

pub fn first_key(opening: &str) -> Option<&str> {
    opening.trim_start().strip_prefix('{')?.split('"').nth(1)
}

/// Without a terminal's control sequences, each of which ends in a letter.
pub fn without_colours(text: &str) -> Cow<'_, str> {
    let Some((first, rest)) = text.split_once("\x1b[") else { return text.into() };
    let pieces = rest.split("\x1b[").map(|piece| {
        let end = piece.trim_start_matches(|it: char| it.is_ascii_digit() || matches!(it, ';' | ':' | '?'));
        end.strip_prefix(|it: char| it.is_ascii_alphabetic()).unwrap_or(piece)
    });
    pieces.fold(first.to_owned(), |text, piece| text + piece).into()
}

/// Whether source code that stops here is inside brackets, a string or a comment.
fn is_open(before: &str) -> bool {
    let count = |sign: char| before.matches(sign).count();
    let own_line = before.rsplit('\n').next().unwrap_or_default().trim_start();
    let last_line = before.trim_end().rsplit('\n').next().unwrap_or_default();
    [('{', '}'), ('[', ']'), ('(', ')')].into_iter().any(|(opener, closer)| count(opener) > count(closer))
        || ["`", "\"\"\"", "'''"].iter().any(|quote| before.matches(quote).count() % 2 == 1)
        || before.rsplit_once("/*").is_some_and(|(_, comment)| !comment.contains("*/"))
        || own_line == "#"
        || ["# ", "//"].iter().any(|start| own_line.starts_with(start))
        || last_line.contains("<<")
        || last_line.ends_with(" =")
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

fn is_record_key(name: &str) -> bool {
    VERSION_KEYS.into_iter().chain(RECORD_KEYS.split(' ')).any(|key| key == name)
}
