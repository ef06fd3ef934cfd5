//! The lines of a text that seem to hold a secret. The text may be in any language, or in none, so nothing is parsed.

use super::likeness::{
    gives_secret, has_login, has_shape_of_secret, holds_secret, is_in_word, is_literal_secret, is_written_out,
};

/// The first argument of each is the value itself.
const WRAPPERS: &str =
    "sensitive nonsensitive base64encode base64decode bcrypt chomp trimspace tostring toset String str";
/// A later argument of each stands in for a value that is missing.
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
    let mut is_suspect = vec![false; reader.line + 1];
    reader.found.iter().for_each(|line| is_suspect.get_mut(*line).into_iter().for_each(|it| *it = true));
    (0..).zip(is_suspect).filter(|(_, is_suspect)| *is_suspect).map(|(line, _)| line).collect()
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
    /// What ends the string of many lines that is open, and whether all of that string is one value.
    long_text: Option<(&'a str, bool)>,
}

/// What lies between a pair of brackets.
#[derive(Default)]
struct Group<'a> {
    opener: char,
    /// The name that is being given a value.
    target: &'a str,
    /// What its `default` or `value` belongs to: its label, or else its `name`.
    subject: &'a str,
    has_name: bool,
    is_sensitive: bool,
    /// The lines of its `default` or `value`, which a later `name` or `sensitive` may show to be secret.
    values: Vec<usize>,
    /// It is itself a value: a list, or the arguments of a wrapper.
    is_value: bool,
    commas: usize,
    /// After so many commas, each argument is a value.
    fallback: Option<usize>,
    /// The position in `outer` of the group whose `default` or `value` it lies in.
    owner: Option<usize>,
}

impl<'a> Reader<'a> {
    fn read_line(&mut self, line: &'a str) {
        let mut rest = line.trim();
        // Python's documentation comes after a colon too.
        self.awaits_value &= !rest.starts_with("\"\"\"");
        let mut is_suspect = has_shape_of_secret(rest) || has_login(rest) || is_setting(rest, self.outer.is_empty());
        if let Some((end, is_value)) = self.long_text {
            let closed =
                if end.starts_with(is_in_word) { (rest == end).then_some(("", "")) } else { rest.split_once(end) };
            let inside = closed.map_or(rest, |(inside, _)| inside);
            is_suspect |= gives_secret(inside);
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
        while let Some(first) = rest.chars().next() {
            let after = rest.get(first.len_utf8()..).unwrap_or_default();
            rest = if let Some((text, after)) = quoted(rest) {
                self.found.extend((gives_secret(text) || has_shape_of_secret(text)).then_some(self.line));
                self.term(text, true, after)
            } else if let Some(end) = long_text_end(rest) {
                self.long_text = Some((end, std::mem::take(&mut self.awaits_value)));
                self.found.extend(gives_secret(after).then_some(self.line));
                ""
            } else if is_in_word(first) {
                let (word, after) = rest.split_at(rest.find(|it| !is_in_word(it)).unwrap_or(rest.len()));
                self.found.extend(has_shape_of_secret(word).then_some(self.line));
                self.term(word, false, after)
            } else {
                self.sign(first, after)
            }
            .trim_start();
        }
    }

    /// A word or a string. Gives what is left of the line.
    fn term(&mut self, text: &'a str, is_quoted: bool, after: &'a str) -> &'a str {
        let next = after.trim_start();
        let is_filler = !is_quoted && is_among(FILLERS, text);
        // In `a ? "b" : "c"`, a space comes before the colon.
        let assigned = next.strip_prefix('=').or(if self.awaits_value { after } else { next }.strip_prefix(':'));
        let assigned =
            assigned.or(next.strip_prefix("] =").filter(|_| is_quoted)).filter(|it| !it.starts_with(['=', '>']));
        if let Some(rest) = assigned {
            if next.starts_with(']') {
                self.sign(']', "");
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
                    // The ID of a construct, or else the second of `("password", "hunter2")`.
                    let is_pair = self.last == self.group.subject && is_literal_secret(self.last, text);
                    self.found.extend(is_pair.then_some(self.line));
                    self.group.subject = text;
                }
                // The name of a function does not use up the place of a value.
                self.awaits_value &= after.starts_with('(');
                self.last = text;
            }
        }
        after
    }

    fn sign(&mut self, sign: char, after: &'a str) -> &'a str {
        let awaited = std::mem::take(&mut self.awaits_value);
        match sign {
            '(' | '[' | '{' => self.open(sign, awaited),
            ')' | ']' | '}' => self.outer.pop().into_iter().for_each(|outer| self.group = outer),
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
            // Nor is a condition the name of its result.
            '?' if !awaited && !after.starts_with('?') => (self.last, self.awaits_value) = ("", true),
            '?' | '|' | ':' => self.awaits_value = true,
            // An escaped quote starts no string.
            '\\' => return after.strip_prefix(['"', '\'', '`']).unwrap_or(after),
            // The second half of `==` or `!=`.
            '=' | '!' => return after.trim_start_matches('='),
            _ => {}
        }
        after
    }

    fn open(&mut self, opener: char, is_awaited: bool) {
        let (around, callee) = (&self.group, self.last.rsplit('.').next().unwrap_or_default());
        let is_call = opener == '(';
        let is_value = if is_call {
            is_among(WRAPPERS, callee) || is_awaited && self.last == around.target
        } else {
            opener == '[' && is_awaited
        };
        let fallback = if callee == "lookup" { Some(2) } else { is_among(FALLBACKS, callee).then_some(1) };
        let fallback = fallback.filter(|_| is_call);
        let is_default = is_awaited && matches!(around.target, "default" | "value");
        let target = match () {
            () if is_call && callee == "sensitive" => "password",
            () if is_value || fallback.is_some() => around.target,
            () => "",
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
        // Of a template, only a part that is written out can be a secret.
        let written = text.rsplit_once('}').map_or("", |(_, tail)| tail);
        let text = match text.split_once("${") {
            Some((head, _)) => [head, written].into_iter().find(|it| is_password(it)).unwrap_or_default(),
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

/// The content of the string that a text starts with, and what follows it, if it ends on this line.
fn quoted(text: &str) -> Option<(&str, &str)> {
    let quote = ["\"\"\"", "'''", "\"", "'", "`"].into_iter().find(|quote| text.starts_with(quote))?;
    let inside = text.get(quote.len()..)?;
    let is_escaped =
        |at: usize| inside.get(..at).is_some_and(|it| (it.len() - it.trim_end_matches('\\').len()) % 2 == 1);
    let (end, _) = inside.match_indices(quote).find(|(at, _)| !is_escaped(*at))?;
    Some((inside.get(..end)?, inside.get(end + quote.len()..)?))
}

/// What ends the heredoc, or other string of many lines, that a text starts with.
fn long_text_end(text: &str) -> Option<&str> {
    let mark = text.strip_prefix("<<").map(|rest| rest.trim_start_matches('-').trim_matches(['"', '\'']));
    let mark = mark.filter(|mark| mark.starts_with(char::is_alphabetic) && mark.chars().all(is_in_word));
    mark.or(["\"\"\"", "'''", "`"].into_iter().find(|quote| text.starts_with(quote)))
}

/// A line of a dotenv, INI or YAML file, or of a script, whose value has no quotes. In code, that would be a reference.
fn is_setting(line: &str, is_outermost: bool) -> bool {
    let line = line.trim_start_matches(['#', '-', ' ']);
    let Some(at) = line.find(['=', ':']) else { return false };
    let (name, rest) = line.split_at(at);
    let value = rest.get(1..).unwrap_or_default().split(" #").next().unwrap_or_default();
    let is_variable = !name.ends_with(' ') && !name.contains(char::is_lowercase) || name.starts_with("export ");
    let is_plain =
        is_outermost && (rest.starts_with(':') || !value.starts_with(' ')) && !is_among(FILLERS, value.trim());
    let is_bare = !value.trim().contains([' ', '.', ',', ';', '(', '[', '{', '<', '$', '"', '\'', '`', '|']);
    let is_command = is_outermost && line.contains(" -") && !line.contains(['(', '{']);
    is_bare && (is_plain || is_password(value)) && is_literal_secret(name.trim_start_matches("export "), value.trim())
        || (is_variable && is_outermost && !value.starts_with(' ') && !value.contains('(') || is_command)
            && gives_secret(line)
}

fn is_password(text: &str) -> bool {
    text.len() > 5 && text.contains(|it: char| it.is_ascii_digit())
}

fn is_among(words: &str, word: &str) -> bool {
    words.split(' ').any(|it| it == word)
}
