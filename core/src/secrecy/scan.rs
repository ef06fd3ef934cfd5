//! Finds the values in a file of any language.
//!
//! The file may not parse, and then nothing says which of its values are secret. So every string, comment and long
//! number is hidden, and only what is known to be a name stays.

use super::likeness::names_secret;
use super::signs::{has_credentials, is_suspect_path};
use crate::config::language::TOP_LEVEL;
use crate::source::{Hidden, SourceFile, path};

/// A word with as many digits may be a PIN or a token.
const MANY_DIGITS: usize = 3;

/// The values of these arguments are locations or versions, so they are shown.
const PLAIN_ARGUMENTS: [&str; 6] = ["source", "version", "required_version", "alias", "type", "config_path"];

/// The usual names for the first argument of a construct, which comes before its ID.
const SCOPES: [&str; 5] = ["this", "self", "scope", "app", "stack"];

/// The names that references start with, in Terraform and Terragrunt.
const ROOTS: [&str; 13] = [
    "var",
    "local",
    "module",
    "data",
    "ephemeral",
    "each",
    "count",
    "self",
    "path",
    "terraform",
    "dependency",
    "include",
    "values",
];

/// The parts of a file to hide, in the order of the text.
pub fn values(file: &SourceFile) -> Vec<Hidden> {
    Scanner::new(file).run()
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    /// HCL or JSON.
    Configuration,
    TypeScript,
    Python,
    /// Standard input, which may be in any of those languages.
    Any,
    /// A variable file, or a file of no known kind. Only the names at the start of its lines are shown.
    Values,
}

impl Syntax {
    pub fn of(file: &SourceFile) -> Self {
        let name = path::file_name(&file.path).to_lowercase();
        match name.rsplit_once('.').map(|(_, extension)| extension) {
            _ if file.holds_values || name.contains(".tfvars") || name.contains(".values.") => Self::Values,
            Some("tf" | "tofu" | "hcl" | "json") => Self::Configuration,
            Some("ts" | "mts" | "cts" | "js" | "mjs" | "cjs") => Self::TypeScript,
            Some("py") => Self::Python,
            None if name.starts_with('<') => Self::Any,
            _ => Self::Values,
        }
    }
}

#[derive(Clone, Copy)]
enum Open<'a> {
    /// A string, with the text that closes it.
    Quote(&'a str),
    Heredoc(&'a str),
    /// An interpolation, or an object in one.
    Brace,
}

struct Scanner<'a> {
    text: &'a str,
    syntax: Syntax,
    at: usize,
    line_start: usize,
    /// Where the line's first name or its labels end. If the line turns out to be broken, everything after that is
    /// hidden.
    head_end: Option<usize>,
    is_header: bool,
    /// The last two words or punctuation marks, the latest first.
    recent: [&'a str; 2],
    open: Vec<Open<'a>>,
    /// The position in `open` of the first string or interpolation that must end on this line.
    first_single_line: Option<usize>,
    hidden: Vec<Hidden>,
}

impl<'a> Scanner<'a> {
    fn new(file: &'a SourceFile) -> Self {
        Self {
            text: &file.text,
            syntax: Syntax::of(file),
            at: 0,
            line_start: 0,
            head_end: None,
            is_header: false,
            recent: ["", ""],
            open: Vec::new(),
            first_single_line: None,
            hidden: Vec::new(),
        }
    }

    fn run(mut self) -> Vec<Hidden> {
        while let Some(character) = self.rest().chars().next() {
            match self.open.last().copied() {
                _ if character == '\n' => self.next_line(),
                Some(Open::Quote(closer)) => self.in_string(character, closer),
                Some(Open::Heredoc(marker)) if self.at == self.line_start && self.rest_of_line().trim() == marker => {
                    self.at += self.rest_of_line().len();
                    self.open.pop();
                }
                Some(Open::Heredoc(_)) => self.in_string(character, ""),
                Some(Open::Brace) | None => self.in_code(character),
            }
        }
        self.next_line();
        self.hidden
    }

    fn next_line(&mut self) {
        if self.first_single_line.is_some() || self.syntax == Syntax::Values {
            self.hide_broken_line();
        }
        self.at += 1;
        (self.line_start, self.head_end, self.is_header) = (self.at, None, false);
    }

    /// If the quotes of a line do not match, it is impossible to tell which parts are values.
    fn hide_broken_line(&mut self) {
        let (start, end) = (self.head_end.unwrap_or(self.line_start), self.at + self.rest_of_line().len());
        while self.hidden.pop_if(|last| last.range.start >= start).is_some() {}
        self.open.truncate(self.first_single_line.take().unwrap_or(usize::MAX));
        self.at = self.text.get(start..end).map_or(start.min(end), |rest| end - rest.trim_start().len());
        self.hide(end - self.at);
    }

    /// `closer` is empty in a heredoc.
    fn in_string(&mut self, character: char, closer: &str) {
        let rest = self.rest();
        if !closer.is_empty() && rest.starts_with(closer) {
            self.at += closer.len();
            self.close();
            self.recent = ["\"", ""];
            if self.rest().starts_with(|next: char| !next.is_whitespace() && !",:;.)]}[=?+!".contains(next)) {
                self.hide_broken_line();
            }
        } else if rest.starts_with("${") && self.syntax != Syntax::Python && closer != "'" {
            self.at += 2;
            // An interpolation that is never closed must not turn the rest of a script into code.
            if closer.is_empty() {
                self.first_single_line.get_or_insert(self.open.len());
            }
            self.open.push(Open::Brace);
        } else if rest.starts_with("$${") {
            self.hide(3);
        } else {
            let escaped = rest.strip_prefix('\\').filter(|_| !closer.is_empty()).and_then(|rest| rest.chars().next());
            self.hide(character.len_utf8() + escaped.filter(|next| *next != '\n').map_or(0, char::len_utf8));
        }
    }

    fn in_code(&mut self, character: char) {
        let rest = self.rest();
        let until = |end: &str| rest.get(2..).and_then(|it| it.find(end)).map_or(rest.len(), |it| it + 2 + end.len());
        match character {
            _ if character.is_whitespace() => self.at += character.len_utf8(),
            '#' if self.syntax != Syntax::TypeScript => self.comment(1),
            '/' if rest.starts_with("//") && self.syntax != Syntax::Python => self.comment(2),
            '/' if rest.starts_with("/*") => self.hide(until("*/")),
            '-' if rest.starts_with("-----BEGIN") => self.hide(until("-----END")),
            '<' if rest.starts_with("<<") && !matches!(self.syntax, Syntax::TypeScript | Syntax::Python) => {
                self.heredoc()
            }
            '"' | '\'' | '`' | '‘' | '“' | '„' => self.string(character),
            // JSON escapes the quotes in an interpolation.
            '\\' if !self.open.is_empty() => self.hide_broken_line(),
            '’' | '”' => self.hide_broken_line(),
            _ if character.is_alphanumeric() || character == '_' => self.word(),
            _ => self.punctuation(character),
        }
    }

    fn comment(&mut self, marker: usize) {
        self.at += marker;
        self.hide(self.rest_of_line().len());
    }

    fn heredoc(&mut self) {
        let opening = self.rest().strip_prefix("<<").unwrap_or(self.rest());
        let (marker, after) = split_name(opening.strip_prefix('-').unwrap_or(opening));
        if marker.is_empty() || !after.trim_start_matches([' ', '\t']).starts_with(['\r', '\n']) {
            return self.punctuation('<');
        }
        self.at = self.text.len() - after.len();
        self.open.push(Open::Heredoc(marker));
    }

    fn string(&mut self, quote: char) {
        let rest = self.rest();
        let long =
            ["\"\"\"", "'''"].into_iter().find(|it| rest.starts_with(it) && self.syntax != Syntax::Configuration);
        let closer = long.unwrap_or(match quote {
            '"' => "\"",
            '\'' => "'",
            '`' => "`",
            '‘' => "’",
            _ => "”",
        });
        self.at += long.map_or(quote.len_utf8(), str::len);
        let is_plain = |character: char| is_in_name(character) || " ./@:~<>=!,".contains(character);
        let (content, after) = self.rest().split_at(self.rest().find(|next| !is_plain(next)).unwrap_or(0));
        if let Some(after) = after.strip_prefix(closer).filter(|after| self.is_name(content, after)) {
            self.at = self.text.len() - after.len();
            self.head_end = if self.is_header { Some(self.at) } else { self.head_end };
            self.recent = [content, ""];
            return;
        }
        if long.is_none() && quote != '`' {
            self.first_single_line.get_or_insert(self.open.len());
        }
        self.open.push(Open::Quote(closer));
    }

    /// Whether a string is a label, a key, an ID or a similar name. The text before and after it decides.
    fn is_name(&self, content: &str, after: &str) -> bool {
        let (is_word, after) = (content.chars().all(is_in_name), after.trim_start_matches([' ', '\t']));
        let is_known = match self.recent {
            _ if self.is_header => is_word,
            ["=" | ":", name] => PLAIN_ARGUMENTS.contains(&name) && !content.contains('@'),
            ["from" | "import", _] | ["(", "require"] => true,
            ["[", "env" | "environ"] | ["(", "getenv"] => is_word,
            [",", scope] if SCOPES.contains(&scope) => is_word,
            ["{" | ",", _] if after.starts_with(':') => is_word,
            _ => is_word && after.starts_with("= "),
        };
        is_known && self.syntax != Syntax::Values && !has_credentials(content)
    }

    fn word(&mut self) {
        // The colons in `provider::vault::token(` assign nothing.
        let (word, after) = split_function_name(self.rest()).unwrap_or_else(|| split_name(self.rest()));
        let is_first = self.is_at_start();
        let is_member =
            matches!(self.recent, [".", _]) || after.starts_with(['(', '.']) && !word.starts_with(char::is_numeric);
        let is_key = after.trim_start_matches(' ').starts_with("= ");
        if word.chars().filter(char::is_ascii_digit).count() >= MANY_DIGITS && !is_member && !is_key {
            self.hide(word.len());
        } else {
            self.at += word.len();
        }
        let nested = ["dynamic", "backend", "provisioner", "dependency", "include", "component", "unit", "stack"];
        let opens_block = TOP_LEVEL.iter().any(|(keyword, _)| *keyword == word) || nested.contains(&word);
        self.is_header = opens_block && is_first && after.starts_with(" \"") && self.syntax != Syntax::Values;
        self.recent = [word, self.recent[0]];
    }

    fn punctuation(&mut self, character: char) {
        let (sign, after) = self.rest().split_at(character.len_utf8());
        let name = self.recent[0];
        let is_named = !name.is_empty() && name.chars().all(is_in_name);
        let assigns = is_named && (character == ':' || character == '=' && !after.starts_with(['=', '>']));
        let is_top = self.text.get(self.line_start..self.at).is_some_and(|it| it.trim_end() == name);
        match character {
            '{' if !self.open.is_empty() => self.open.push(Open::Brace),
            '}' => self.close(),
            _ => {}
        }
        self.at += sign.len();
        (self.recent, self.is_header) = ([sign, name], false);
        if self.syntax == Syntax::Values {
            // A line of base64 may end in an equals sign.
            let has_value = !after.starts_with(['\r', '\n']) && !after.is_empty();
            self.head_end = self.head_end.or((assigns && character == '=' && is_top && has_value).then_some(self.at));
        } else if assigns {
            self.head_end.get_or_insert(self.at);
            let (value, is_dotenv) = (after.trim_start_matches([' ', '\t']), is_top && name == name.to_uppercase());
            if matches!(self.syntax, Syntax::Configuration | Syntax::Any) && is_unquoted(name, value, is_dotenv) {
                self.at = self.text.len() - value.len();
                let range = self.at..self.at + self.rest_of_line().len();
                self.at = range.end;
                self.hidden.push(Hidden { range, is_unquoted: true });
            }
        }
    }

    fn close(&mut self) {
        self.open.pop();
        self.first_single_line.take_if(|first| *first >= self.open.len());
    }

    fn hide(&mut self, length: usize) {
        let range = self.at..self.at + length;
        self.at = range.end;
        match self.hidden.last_mut().filter(|last| last.range.end >= range.start) {
            Some(last) => last.range.end = range.end,
            None if range.is_empty() => {}
            None => self.hidden.push(Hidden { range, is_unquoted: false }),
        }
    }

    fn is_at_start(&self) -> bool {
        self.text.get(self.line_start..self.at).is_some_and(|before| before.trim_end().is_empty())
    }

    /// It is empty after the last line.
    fn rest(&self) -> &'a str {
        self.text.get(self.at..).unwrap_or_default()
    }

    fn rest_of_line(&self) -> &'a str {
        self.rest().split_once('\n').map_or(self.rest(), |(line, _)| line)
    }
}

/// Whether the argument may hold a secret, and its value does not start like an expression.
fn is_unquoted(name: &str, value: &str, is_dotenv: bool) -> bool {
    let is_secret = names_secret(name) || is_dotenv;
    let may_be_secret = is_secret || name == "default" || is_suspect_path(name);
    let is_delimited =
        value.is_empty() || value.starts_with(['"', '\'', '`', '‘', '“', '[', '{', '(', '<', '\r', '\n']);
    may_be_secret && !is_delimited && !starts_as_expression(value, is_secret)
}

/// Whether the text starts with a keyword, a call or a reference. Unless `is_strict`, a few other forms count too.
pub fn starts_as_expression(text: &str, is_strict: bool) -> bool {
    let operand = text.trim_start_matches(['!', '-']);
    let (word, after) = split_name(operand);
    if word.is_empty() {
        return !is_strict && operand.starts_with('(');
    }
    let has_operator = operand.len() < text.len();
    if is_strict && has_operator {
        return ROOTS.contains(&word) && after.starts_with('.');
    }
    let is_reference =
        after.starts_with('.') && (ROOTS.contains(&word) || word.contains('_') || after.starts_with(".value"));
    let is_call = after.starts_with('(')
        || split_function_name(operand).is_some() && (!is_strict || matches!(word, "provider" | "core"));
    // This is the key of a `for` expression. Where a secret is likely, only the usual names count.
    let is_loop_key = after.starts_with(" => ") && (!is_strict || word.len() == 1 || matches!(word, "key" | "name"));
    if matches!(word, "true" | "false" | "null") || is_reference || is_call || is_loop_key {
        return true;
    }
    let is_lower = word.chars().all(|character| character.is_ascii_lowercase() || character == '_');
    let is_loop_variable =
        (is_lower || word.len() < MANY_DIGITS) && after.starts_with([' ', '\r', '\n', '.', ',', '[', ')', '}', ']']);
    // A long number is hidden by its digits.
    let is_arithmetic = word.bytes().all(|byte| byte.is_ascii_digit())
        && [" + ", " - ", " * ", " / ", " % "].iter().any(|operator| after.starts_with(operator));
    !is_strict && (is_loop_variable && !has_operator || is_arithmetic)
}

/// Splits the name off a call of a function that has a namespace, such as `provider::time::rfc3339_parse(`.
fn split_function_name(text: &str) -> Option<(&str, &str)> {
    // More parts are not looked at, so that a long run of them is not scanned again from each one.
    const MOST_PARTS: usize = 4;
    let (_, mut rest) = split_name(text);
    for _ in 1..MOST_PARTS {
        (_, rest) = split_name(rest.strip_prefix("::").filter(|part| part.starts_with(char::is_alphabetic))?);
        if rest.starts_with('(') {
            return text.split_at_checked(text.len() - rest.len()).filter(|_| text.starts_with(char::is_alphabetic));
        }
    }
    None
}

fn split_name(text: &str) -> (&str, &str) {
    text.split_at(text.find(|character| !is_in_name(character)).unwrap_or(text.len()))
}

pub fn is_in_name(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '-')
}
