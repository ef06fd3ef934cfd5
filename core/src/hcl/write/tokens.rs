//! Cuts HCL that has no syntax error into the tokens that `terraform fmt` spaces.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Word,
    Number,
    /// An operator, a bracket, or the start of an interpolation or directive.
    Punctuation,
    /// The brace that ends an interpolation or directive.
    SequenceEnd,
    /// What is inside a string or heredoc, apart from its sequences.
    Text,
    StringStart,
    StringEnd,
    /// A comment that runs to the end of its line.
    Comment,
    BlockComment,
    LineBreak,
}

#[derive(Debug, Clone, Copy)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
}

enum Inside<'a> {
    Braces,
    Sequence,
    Quotes,
    Heredoc(&'a str),
}

pub const SEQUENCE_STARTS: [&str; 4] = ["${", "%{", "${~", "%{~"];
const LONG_OPERATORS: [&str; 9] = ["...", "::", "=>", "==", "!=", "<=", ">=", "&&", "||"];

pub fn tokens(source: &str) -> Vec<Token<'_>> {
    let (mut tokens, mut nesting, mut rest) = (Vec::<Token<'_>>::new(), Vec::new(), source);
    loop {
        let is_text = matches!(nesting.last(), Some(Inside::Quotes | Inside::Heredoc(_)));
        rest = if is_text { rest } else { rest.trim_start_matches([' ', '\t', '\r']) };
        let is_line_start = tokens.last().is_some_and(|last| last.text.ends_with('\n'));
        let (kind, length) =
            if is_text { in_text(rest, is_line_start, &mut nesting) } else { in_code(rest, &mut nesting) };
        let Some((text, after)) =
            rest.split_at_checked(rest.ceil_char_boundary(length.max(1))).filter(|_| !rest.is_empty())
        else {
            return tokens;
        };
        tokens.push(Token { kind, text });
        rest = after;
    }
}

fn in_code<'a>(rest: &'a str, nesting: &mut Vec<Inside<'a>>) -> (Kind, usize) {
    let until = |end: fn(char) -> bool| rest.find(end).unwrap_or(rest.len());
    let line = || until(|character| character == '\n');
    match rest.as_bytes() {
        [b'\n', ..] => (Kind::LineBreak, 1),
        [b'#', ..] | [b'/', b'/', ..] => (Kind::Comment, rest.lines().next().unwrap_or(rest).len()),
        [b'/', b'*', ..] => {
            (Kind::BlockComment, rest.get(2..).and_then(|it| it.find("*/")).map_or(rest.len(), |end| end + 4))
        }
        [b'"', ..] => {
            nesting.push(Inside::Quotes);
            (Kind::StringStart, 1)
        }
        [b'<', b'<', ..] => {
            nesting.push(Inside::Heredoc(rest.lines().next().unwrap_or(rest).trim_start_matches(['<', '-'])));
            (Kind::StringStart, line() + 1)
        }
        [b'{', ..] => {
            nesting.push(Inside::Braces);
            (Kind::Punctuation, 1)
        }
        [b'}', ..] | [b'~', b'}', ..] => match nesting.pop() {
            Some(Inside::Sequence) => (Kind::SequenceEnd, until(|character| character == '}') + 1),
            _ => (Kind::Punctuation, 1),
        },
        [b'0'..=b'9', ..] => (Kind::Number, number_length(rest)),
        [first, ..] if first.is_ascii_punctuation() && *first != b'_' => (
            Kind::Punctuation,
            LONG_OPERATORS.iter().find(|sign| rest.starts_with(**sign)).map_or(1, |sign| sign.len()),
        ),
        _ => (
            Kind::Word,
            until(|character| character.is_ascii() && !character.is_ascii_alphanumeric() && !"_-".contains(character)),
        ),
    }
}

/// The length includes the exponent, whose sign is not an operator. A fraction is a separate token.
fn number_length(rest: &str) -> usize {
    let after_digits = |text: &str| text.trim_start_matches(|character: char| character.is_ascii_digit()).len();
    let whole = rest.len() - after_digits(rest);
    let exponent = rest.get(whole..).and_then(|it| it.strip_prefix(['e', 'E']));
    let exponent = exponent.map(|it| it.strip_prefix(['+', '-']).unwrap_or(it));
    exponent.filter(|it| after_digits(it) < it.len()).map_or(whole, |it| rest.len() - after_digits(it))
}

/// The text of a heredoc comes one line at a time.
fn in_text<'a>(rest: &'a str, is_line_start: bool, nesting: &mut Vec<Inside<'a>>) -> (Kind, usize) {
    let marker = if let Some(Inside::Heredoc(marker)) = nesting.last() { Some(*marker) } else { None };
    let closing = match marker {
        Some(marker) => rest.lines().next().filter(|line| is_line_start && line.trim() == marker),
        None => Some("\"").filter(|quote| rest.starts_with(quote)),
    };
    if let Some(closing) = closing {
        nesting.pop();
        return (Kind::StringEnd, closing.len());
    }
    let mut length = 0;
    loop {
        length += match rest.as_bytes().get(length..).unwrap_or_default() {
            [b'$' | b'%', b'{', ..] if length == 0 => {
                nesting.push(Inside::Sequence);
                return (Kind::Punctuation, if rest.get(2..3) == Some("~") { 3 } else { 2 });
            }
            [b'$', b'$', b'{', ..] | [b'%', b'%', b'{', ..] => 3,
            [b'\\', _, ..] if marker.is_none() => 2,
            [b'"', ..] if marker.is_none() => return (Kind::Text, length),
            [] | [b'$' | b'%', b'{', ..] => return (Kind::Text, length),
            [b'\n', ..] => return (Kind::Text, length + 1),
            _ => 1,
        };
    }
}

impl Token<'_> {
    pub fn is(&self, signs: &[&str]) -> bool {
        self.kind == Kind::Punctuation && signs.contains(&self.text)
    }

    /// How many brackets it opens, or closes if negative.
    pub fn depth_change(&self) -> isize {
        isize::from(self.is(&["{", "[", "("]) || self.is(&SEQUENCE_STARTS))
            - isize::from(self.is(&["}", "]", ")"]) || self.kind == Kind::SequenceEnd)
    }
}
