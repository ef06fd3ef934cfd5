//! Recognizes a state or a plan (a "record") by its content, even inside other text such as the log of a CI job.

use std::borrow::Cow;

/// This many bytes are enough to recognize what a text starts with.
pub const OPENING_BYTES: usize = 4_096;

/// At most this many lines that start like a record are examined, because each costs as much as a file's opening.
const MOST_CANDIDATES: usize = 1_000;

const VERSION_KEYS: [&str; 4] = ["version", "format_version", "terraform_version", "serial"];

/// The outermost keys of states and plans, other than their versions.
const RECORD_KEYS: &str = "applyable check_results checks complete configuration errored lineage output_changes outputs \
    planned_values prior_state relevant_attributes resource_changes resource_drift resources timestamp values variables";

/// Text that distinguishes a record from other JSON with such a key, once white space is removed.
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
    /// Removes colour codes, and the time or job name that a log puts before each line of a record.
    pub fn new(text: &'a str) -> Self {
        let text = without_colours(text);
        let mut previous = "";
        let Some(prefix) = text.lines().find_map(|line| Prefix::of(std::mem::replace(&mut previous, line), line))
        else {
            return Self(text);
        };
        // A line without the prefix is not part of a record, so it becomes empty.
        Self(Vec::from_iter(text.lines().map(|line| prefix.strip(line).unwrap_or_default())).join("\n").into())
    }

    pub fn has_record(&self) -> bool {
        self.records().next().is_some()
    }

    /// Whether the first record stands by itself. A configuration or a program may hold one too, but only in a value or
    /// a comment.
    pub fn has_unquoted_record(&self) -> bool {
        let before = self.records().next().and_then(|onward| self.0.get(..self.0.len() - onward.len()));
        before.is_some_and(|before| !is_open(before))
    }

    /// For each record, the text from its start to the end of the log.
    pub fn records(&self) -> impl Iterator<Item = &str> {
        let mut rest = &*self.0;
        // Only the first brace of a line can open a record, so this skips from each to the next line that has one.
        let braces = std::iter::from_fn(move || {
            let (before, onward) = rest.split_at(rest.find('{')?);
            rest = onward.split_once('\n').map_or("", |(_, next)| next);
            Some((before, onward))
        });
        let likely = braces.filter(|(before, onward)| {
            onward.get(1..).is_some_and(starts_with_record_key) && may_precede_object(last_line_of(before))
        });
        let likely = likely.map(|(_, onward)| onward).take(MOST_CANDIDATES);
        likely.filter(|text| text.get(..text.floor_char_boundary(OPENING_BYTES)).is_some_and(is_record_text))
    }
}

/// Where the prefix that a log gives each line ends. Its width may vary, as from `[9s]` to `[10s]`.
#[derive(Clone, Copy)]
enum Prefix {
    /// It ends after this many occurrences of the character.
    Signs(char, usize),
    Words(usize),
    Bytes(usize),
}

impl Prefix {
    /// The prefix of `line`, if that line opens a record and `next` continues it after a similar prefix.
    fn of(line: &str, next: &str) -> Option<Self> {
        if !line.trim_end().ends_with('{') || !next.contains('"') || next.trim_start().starts_with('"') {
            return None;
        }
        let prefix = Self::like(before_object(line).filter(|before| !before.trim().is_empty())?);
        prefix.strip(next).is_some_and(starts_with_record_key).then_some(prefix)
    }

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

/// Whether the text starts with a record. Its keys may be in any order, as after `jq --sort-keys`.
pub fn is_record_text(opening: &str) -> bool {
    let Some(first_key) = first_key(opening).filter(|key| is_record_key(key)) else {
        return false;
    };
    let compact = opening.replace(char::is_whitespace, "");
    compact.starts_with(r#"{"format_version":"1.0"}"#)
        || VERSION_KEYS.contains(&first_key) && compact.contains(r#""terraform_version""#)
        || RECORD_MARKS.iter().any(|mark| compact.contains(mark))
}

/// Whether the text has the keys of a record, even if a log has escaped or broken up the JSON around them.
pub fn has_record_keys(text: &str) -> bool {
    let has = |key: &str| {
        text.contains(key) && text.split(key).skip(1).any(|rest| rest.trim_start_matches('\\').starts_with('"'))
    };
    has("\"terraform_version") && (has("\"lineage") || has("\"format_version"))
}

/// Whether the bytes are a zip archive with an entry called `tfplan`.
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

/// Removes a terminal's control sequences, each of which ends in a letter.
pub fn without_colours(text: &str) -> Cow<'_, str> {
    // A search for one byte is much quicker than one for two, and nearly always finds nothing.
    let Some((first, rest)) = text.find('\x1b').and_then(|_| text.split_once("\x1b[")) else { return text.into() };
    let pieces = rest.split("\x1b[").map(|piece| {
        let end = piece.trim_start_matches(|it: char| it.is_ascii_digit() || matches!(it, ';' | ':' | '?'));
        end.strip_prefix(|it: char| it.is_ascii_alphabetic()).unwrap_or(piece)
    });
    pieces.fold(first.to_owned(), |text, piece| text + piece).into()
}

/// Whether source code that stops here is inside brackets, a string or a comment.
fn is_open(before: &str) -> bool {
    let count = |sign: char| before.matches(sign).count();
    let (own_line, last_line) = (last_line_of(before).trim_start(), last_line_of(before.trim_end()));
    [('{', '}'), ('[', ']'), ('(', ')')].into_iter().any(|(opener, closer)| count(opener) > count(closer))
        || ["`", "\"\"\"", "'''"].iter().any(|quote| before.matches(quote).count() % 2 == 1)
        || before.rsplit_once("/*").is_some_and(|(_, comment)| !comment.contains("*/"))
        || own_line == "#"
        || ["# ", "//"].iter().any(|start| own_line.starts_with(start))
        || last_line.contains("<<")
        || last_line.ends_with(" =")
}

/// The text of a line before its `{`, if that opens an object that stands by itself.
fn before_object(line: &str) -> Option<&str> {
    line.split_once('{').map(|(before, _)| before).filter(|before| may_precede_object(before))
}

fn may_precede_object(before: &str) -> bool {
    let is_value = before.contains(['"', '\'', '`']) || before.trim_end().ends_with(['=', '(']);
    // GitHub Actions repeats a step's output in commands such as `::debug::`, with some characters escaped.
    !is_value && !before.split_whitespace().any(|word| word.starts_with("::"))
}

fn last_line_of(text: &str) -> &str {
    text.rsplit_once('\n').map_or(text, |(_, line)| line)
}

fn starts_with_record_key(members: &str) -> bool {
    members.trim_start().strip_prefix('"').and_then(|rest| rest.split('"').next()).is_some_and(is_record_key)
}

fn is_record_key(name: &str) -> bool {
    VERSION_KEYS.into_iter().chain(RECORD_KEYS.split(' ')).any(|key| key == name)
}
