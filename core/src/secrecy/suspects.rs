//! The lines of a text that seem to hold a secret. The text may be in any language, or in none, so nothing is parsed.

use super::likeness::{
    contains_secret, has_login, has_shape_of_secret, holds_secret, is_in_word, is_literal_secret, is_written_out,
    split_word,
};

/// Functions whose first argument is the value itself.
const WRAPPERS: &str =
    "sensitive nonsensitive base64encode base64decode bcrypt chomp trimspace tostring toset String str";
/// Functions whose later arguments replace a missing value.
const FALLBACKS: &str = "coalesce try get getenv get_env setdefault";
/// Words that may stand between a name and its value: types, and the prefixes of Python's strings.
const FILLERS: &str = "string str any number int bool boolean b f r";

/// The lines, counted from 1, that seem to hold a secret.
pub fn suspect_lines(text: &str) -> Vec<usize> {
    let mut reader = Reader::default();
    for line in text.lines() {
        reader.line += 1;
        reader.read_line(line);
    }
    reader.found.sort_unstable();
    reader.found.dedup();
    reader.found
}

#[derive(Default)]
struct Reader<'a> {
    line: usize,
    found: Vec<usize>,
    group: Group<'a>,
    outer: Vec<Group<'a>>,
    /// The last word or string.
    last: &'a str,
    /// Whether a string that came next would be a value, and not a key, a label or an index.
    awaits_value: bool,
    /// For the open multi-line string: the text that ends it, and whether the whole string is one value.
    long_text: Option<(&'a str, bool)>,
}

/// What lies between a pair of brackets.
#[derive(Default)]
struct Group<'a> {
    opener: char,
    /// The name that is being given a value.
    target: &'a str,
    /// The name that its `default` or `value` belongs to. That is its label, or else its `name`.
    subject: &'a str,
    has_name: bool,
    is_sensitive: bool,
    /// The lines of its `default` or `value`, which a later `name` or `sensitive` may show to be secret.
    values: Vec<usize>,
    /// Whether it is itself a value, such as a list or the arguments of a wrapper.
    is_value: bool,
    commas: usize,
    /// After this many commas, each argument is a value.
    fallback: Option<usize>,
    /// The position in `outer` of the group whose `default` or `value` it lies in.
    owner: Option<usize>,
}

impl<'a> Reader<'a> {
    fn read_line(&mut self, line: &'a str) {
        let mut rest = line.trim();
        // A Python docstring also follows a colon, but is not a value.
        self.awaits_value &= !rest.starts_with("\"\"\"");
        let mut is_suspect = has_shape_of_secret(rest) || has_login(rest) || is_setting(rest, self.outer.is_empty());
        if let Some((end, is_value)) = self.long_text {
            let closed =
                if end.starts_with(is_in_word) { (rest == end).then_some(("", "")) } else { rest.split_once(end) };
            let inside = closed.map_or(rest, |(inside, _)| inside);
            is_suspect |= contains_secret(inside);
            if is_value && !inside.is_empty() {
                self.value(inside);
            }
            // A script or a document has names and values of its own.
            let mut inner = Reader { line: self.line, ..Reader::default() };
            inner.read_tokens(inside);
            is_suspect |= !inner.found.is_empty();
            if let Some(name) = inside.trim_start_matches("- ").strip_prefix("name: ") {
                self.last = name;
            } else if let Some(value) = inside.strip_prefix("value: ") {
                is_suspect |= is_literal_secret(self.last, value.trim_matches(['"', '\'']));
            }
            rest = closed.map_or("", |(_, after)| after);
            self.long_text = self.long_text.filter(|_| closed.is_none());
        }
        self.read_tokens(rest);
        self.found.extend(is_suspect.then_some(self.line));
    }

    fn read_tokens(&mut self, mut rest: &'a str) {
        while let Some((first, after)) = split_first(rest) {
            rest = if let Some((text, after)) = quoted(rest) {
                self.found.extend((contains_secret(text) || has_shape_of_secret(text)).then_some(self.line));
                self.term(text, true, after)
            } else if let Some(end) = long_text_end(rest) {
                self.long_text = Some((end, std::mem::take(&mut self.awaits_value)));
                self.found.extend(contains_secret(after).then_some(self.line));
                ""
            } else if is_in_word(first) {
                let (word, after) = split_word(rest);
                self.found.extend(has_shape_of_secret(word).then_some(self.line));
                self.term(word, false, after)
            } else {
                self.punctuation(first, after)
            }
            .trim_start();
        }
    }

    /// Reads a word or a string, and returns the rest of the line.
    fn term(&mut self, text: &'a str, is_quoted: bool, after: &'a str) -> &'a str {
        let next = after.trim_start();
        let is_filler = !is_quoted && is_among(FILLERS, text);
        // In `a ? "b" : "c"`, a space comes before the colon.
        let assigned = next.strip_prefix('=').or(if self.awaits_value { after } else { next }.strip_prefix(':'));
        let assigned =
            assigned.or(next.strip_prefix("] =").filter(|_| is_quoted)).filter(|it| !it.starts_with(['=', '>']));
        if let Some(rest) = assigned {
            if next.starts_with(']') {
                self.punctuation(']', "");
            }
            self.group.target = if is_filler { self.group.target } else { text };
            (self.last, self.awaits_value) = (text, true);
            return rest;
        }
        let is_number = text.starts_with(|it: char| it.is_ascii_digit()) && text.len() > 3;
        match self.group.target {
            _ if !is_quoted && matches!(text, "or" | "else") => self.awaits_value = true,
            _ if is_filler && after.starts_with(['"', '\'']) => {}
            target => {
                if self.awaits_value && matches!(target, "sensitive" | "ephemeral") && matches!(text, "true" | "True") {
                    self.group.is_sensitive = true;
                    self.found.append(&mut self.group.values);
                } else if self.awaits_value
                    && matches!(target, "name" | "key")
                    && self.group.owner.is_none_or(|_| holds_secret(text))
                {
                    self.name(text);
                } else if self.awaits_value
                    && (is_quoted || is_number || target == "value" && next.is_empty() && self.outer.is_empty())
                {
                    self.value(text);
                } else if is_quoted && self.group.opener == '(' && self.group.target.is_empty() {
                    // This is the ID of a construct, or the second string in a pair such as `("password", "hunter2")`.
                    let is_pair = self.last == self.group.subject && is_literal_secret(self.last, text);
                    self.found.extend(is_pair.then_some(self.line));
                    self.group.subject = text;
                }
                // After the name of a function, the value is still to come.
                self.awaits_value &= after.starts_with('(');
                self.last = text;
            }
        }
        after
    }

    fn punctuation(&mut self, mark: char, after: &'a str) -> &'a str {
        let awaited = std::mem::take(&mut self.awaits_value);
        match mark {
            '(' | '[' | '{' => self.open(mark, awaited),
            ')' | ']' | '}' if let Some(outer) = self.outer.pop() => self.group = outer,
            ',' => {
                self.group.commas += 1;
                self.awaits_value =
                    self.group.is_value || self.group.fallback.is_some_and(|it| self.group.commas >= it);
                if !self.group.is_value && self.group.fallback.is_none() {
                    self.group.target = "";
                }
                // An element of a list is not the name of the next.
                self.last = if self.group.is_value { "" } else { self.last };
            }
            // A condition is not the name of its result.
            '?' if !awaited && !after.starts_with('?') => (self.last, self.awaits_value) = ("", true),
            '?' | '|' | ':' => self.awaits_value = true,
            // An escaped quote starts no string.
            '\\' => return after.strip_prefix(['"', '\'', '`']).unwrap_or(after),
            // This skips the second half of `==` or `!=`.
            '=' | '!' => return after.trim_start_matches('='),
            _ => {}
        }
        after
    }

    fn open(&mut self, opener: char, is_awaited: bool) {
        let (around, callee) = (&self.group, self.last.rsplit_once('.').map_or(self.last, |(_, name)| name));
        let is_call = opener == '(';
        let is_value = if is_call {
            is_among(WRAPPERS, callee) || is_awaited && self.last == around.target
        } else {
            opener == '[' && is_awaited
        };
        let fallback = if callee == "lookup" { Some(2) } else { is_among(FALLBACKS, callee).then_some(1) };
        let fallback = fallback.filter(|_| is_call);
        let is_default = is_awaited && matches!(around.target, "default" | "value");
        let target = if is_call && callee == "sensitive" {
            "password"
        } else if is_value || fallback.is_some() {
            around.target
        } else {
            ""
        };
        let owner = if is_default { Some(self.outer.len()) } else { around.owner };
        let subject = if is_call { "" } else { self.last };
        let group = Group { opener, target, subject, is_value, fallback, owner, ..Group::default() };
        self.outer.push(std::mem::replace(&mut self.group, group));
        self.awaits_value = is_value;
    }

    fn name(&mut self, name: &'a str) {
        let Group { subject, has_name, values, .. } = &mut self.group;
        if !*has_name && holds_secret(name) {
            self.found.append(values);
        }
        if *has_name || !holds_secret(subject) {
            *subject = name;
        }
        *has_name = true;
    }

    fn value(&mut self, text: &str) {
        // In a template, only the literal parts can be a secret.
        let written = text.rsplit_once('}').map_or("", |(_, tail)| tail);
        let text = match text.split_once("${") {
            Some((head, _)) => [head, written].into_iter().find(|part| is_password(part)).unwrap_or_default(),
            None => text,
        };
        let is_own = matches!(self.group.target, "default" | "value") && self.group.owner.is_none();
        let is_entry = self.group.opener == '{' && self.group.subject.to_lowercase().ends_with("passwords");
        let is_paired = matches!(self.group.target, "default" | "value") && is_literal_secret(self.group.subject, text);
        let mut is_secret = [self.group.target, self.last].iter().any(|name| is_literal_secret(name, text))
            || is_paired
            || is_entry && self.group.target != "description" && is_written_out(text);
        let owner = if is_own { Some(&mut self.group) } else { self.group.owner.and_then(|it| self.outer.get_mut(it)) };
        if let Some(owner) = owner.filter(|_| is_written_out(text)) {
            is_secret |= owner.is_sensitive || holds_secret(owner.subject);
            owner.values.push(self.line);
        }
        self.found.extend(is_secret.then_some(self.line));
    }
}

fn split_first(text: &str) -> Option<(char, &str)> {
    let mut characters = text.chars();
    Some((characters.next()?, characters.as_str()))
}

/// The content of the string that the text starts with, and the text after it. The string must end on this line.
fn quoted(text: &str) -> Option<(&str, &str)> {
    let quote = ["\"\"\"", "'''", "\"", "'", "`"].into_iter().find(|quote| text.starts_with(quote))?;
    let inside = text.get(quote.len()..)?;
    let is_escaped =
        |at: usize| inside.get(..at).is_some_and(|it| (it.len() - it.trim_end_matches('\\').len()) % 2 == 1);
    let (end, _) = inside.match_indices(quote).find(|(at, _)| !is_escaped(*at))?;
    Some((inside.get(..end)?, inside.get(end + quote.len()..)?))
}

/// If the text starts with a heredoc or another multi-line string, this is the marker that ends it.
fn long_text_end(text: &str) -> Option<&str> {
    let mark = text.strip_prefix("<<").map(|rest| rest.trim_start_matches('-').trim_matches(['"', '\'']));
    let mark = mark.filter(|mark| mark.starts_with(char::is_alphabetic) && mark.chars().all(is_in_word));
    mark.or(["\"\"\"", "'''", "`"].into_iter().find(|quote| text.starts_with(quote)))
}

/// Whether a line of a dotenv, INI or YAML file, or of a script, sets a secret without quotes. In code, such a value
/// would be a reference.
fn is_setting(line: &str, is_outermost: bool) -> bool {
    let line = line.trim_start_matches(['#', '-', ' ']);
    let Some((name, rest)) = line.split_once(['=', ':']) else { return false };
    let has_colon = line.as_bytes().get(name.len()) == Some(&b':');
    let value = rest.split_once(" #").map_or(rest, |(value, _comment)| value);

    let is_bare = !value.trim().contains([' ', '.', ',', ';', '(', '[', '{', '<', '$', '"', '\'', '`', '|']);
    let is_plain = is_outermost && (has_colon || !value.starts_with(' ')) && !is_among(FILLERS, value.trim());
    if is_bare
        && (is_plain || is_password(value))
        && is_literal_secret(name.trim_start_matches("export "), value.trim())
    {
        return true;
    }
    let has_variable_name = !name.ends_with(' ') && !name.contains(char::is_lowercase) || name.starts_with("export ");
    let is_variable = has_variable_name && !value.starts_with(' ') && !value.contains('(');
    let is_command = line.contains(" -") && !line.contains(['(', '{']);
    is_outermost && (is_variable || is_command) && contains_secret(line)
}

fn is_password(text: &str) -> bool {
    text.len() > 5 && text.contains(|it: char| it.is_ascii_digit())
}

fn is_among(words: &str, word: &str) -> bool {
    words.split(' ').any(|it| it == word)
}
