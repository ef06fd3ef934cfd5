//! Cuts text into top-level items, and finds the comments, templates and unbalanced brackets in each.

use std::collections::BTreeMap;
use std::ops::Range;

use super::error::SyntaxError;
use crate::config::language::{TOP_LEVEL, is_identifier};
use crate::source::{Code, limits};

/// A part of the source that is ready for the parser.
#[derive(Debug, Default)]
pub struct Fragment {
    pub start: usize,
    /// The source, byte for byte. Comments and meaningless line breaks are spaces, and templates are plain strings.
    pub masked: Vec<u8>,
    /// They are in source order.
    pub templates: Vec<Template>,
    /// The parser compares each key with all before it. So a large object is masked as an empty one, and is split into
    /// smaller ones here. The map's key is the offset of the object, and each part comes with its own offset.
    pub large_objects: BTreeMap<usize, Vec<(usize, Vec<u8>)>>,
}

/// Line breaks and commas in one part of a large object.
const PART_LENGTH: usize = 128;

#[derive(Debug)]
pub struct Template {
    pub range: Range<usize>,
    pub form: Form,
    pub tokens: Vec<Token>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Quoted,
    Heredoc,
    IndentedHeredoc,
    /// A JSON string.
    Bare,
}

#[derive(Debug)]
pub enum Token {
    /// Literal text of at most one line.
    Literal(Range<usize>),
    /// `${ }` or `%{ }`
    Sequence { is_directive: bool, fragment: Fragment, strips_before: bool, strips_after: bool },
}

/// What ends a fragment.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Until {
    LineEnd,
    Brace,
    End,
}

struct Bracket {
    offset: usize,
    opener: u8,
    ignores_line_breaks: bool,
    /// For an object: the offsets of its own line breaks and commas.
    separators: Option<Vec<usize>>,
}

impl Bracket {
    fn closer(&self) -> u8 {
        match self.opener {
            b'(' => b')',
            b'[' => b']',
            _ => b'}',
        }
    }

    fn unclosed(&self) -> SyntaxError {
        let message = format!("This \"{}\" is never closed.", char::from(self.opener));
        let remedy = format!("Add the missing \"{}\".", char::from(self.closer()));
        SyntaxError::new(Code::UnclosedDelimiter, self.offset..self.offset + 1, message, remedy)
    }
}

/// It starts a terminal's control sequence.
const ESCAPE: u8 = 0x1b;

/// Whether the scanner must look at this byte outside strings. It copies all others in bulk.
fn is_special_in_code(byte: u8) -> bool {
    let is_bracket = matches!(byte, b'(' | b')' | b'[' | b']' | b'{' | b'}');
    is_bracket || matches!(byte, b'\n' | b'\r' | b',' | b'"' | b'<' | b'#' | b'/' | b'~' | ESCAPE)
}

pub struct Scanner<'a> {
    text: &'a str,
    offset: usize,
    /// Scanning stops here.
    end: usize,
    depth: usize,
    is_recovering: bool,
    comments: Vec<Range<usize>>,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, offset: 0, end: text.len(), depth: 0, is_recovering: false, comments: Vec::new() }
    }

    /// Skips blank lines and comments. The result is `None` at the end of the text.
    pub fn next_item_start(&mut self) -> Option<usize> {
        self.end = self.text.len();
        while let Some(&byte) = self.rest().first() {
            if byte.is_ascii_whitespace() {
                self.offset += 1;
            } else if !self.comment().unwrap_or(false) {
                return Some(self.offset);
            }
        }
        None
    }

    pub fn item(&mut self) -> Result<Fragment, SyntaxError> {
        let start = self.offset;
        self.depth = 0;
        let fragment = self.fragment(Until::LineEnd);
        if !self.is_recovering || fragment.is_ok() && self.offset <= next_header(self.text, start) {
            return fragment;
        }
        (self.offset, self.end, self.depth) = (start, next_header(self.text, start), 0);
        self.fragment(Until::LineEnd)
    }

    pub fn is_recovering(&self) -> bool {
        self.is_recovering
    }

    /// Goes back to `start`. From now on, a line that looks like the start of a top-level block ends the item before
    /// it.
    pub fn start_recovery(&mut self, start: usize) {
        (self.is_recovering, self.offset) = (true, start);
    }

    pub fn skip_item(&mut self, start: usize) {
        self.offset = next_header(self.text, start);
    }

    pub fn take_comments(&mut self) -> Vec<Range<usize>> {
        std::mem::take(&mut self.comments)
    }

    pub fn bare_expression(&mut self) -> Result<Fragment, SyntaxError> {
        self.fragment(Until::End)
    }

    pub fn bare_template(&mut self) -> Result<Template, SyntaxError> {
        self.template(0, Form::Bare, "")
    }

    /// It is empty at the end of the text.
    fn rest(&self) -> &'a [u8] {
        self.text.as_bytes().get(self.offset..self.end).unwrap_or_default()
    }

    fn line(&self) -> &'a str {
        self.text.get(self.offset..self.end).map_or("", |rest| rest.split_once('\n').map_or(rest, |(line, _)| line))
    }

    /// Skips the bytes for which `is_special` is false, and returns them.
    fn skip_until(&mut self, is_special: impl Fn(u8) -> bool) -> &'a [u8] {
        let rest = self.rest();
        let (plain, _) = rest.split_at(rest.iter().position(|byte| is_special(*byte)).unwrap_or(rest.len()));
        self.offset += plain.len();
        plain
    }

    fn fragment(&mut self, until: Until) -> Result<Fragment, SyntaxError> {
        let mut fragment = Fragment { start: self.offset, ..Fragment::default() };
        if until == Until::LineEnd {
            // A block would grow in many small steps. Only one is kept at a time, so the spare room costs little.
            fragment.masked.reserve(1 << 10);
        }
        let mut open: Vec<Bracket> = Vec::new();
        loop {
            fragment.masked.extend_from_slice(self.skip_until(is_special_in_code));
            if self.comment()? {
                fragment.masked.resize(self.offset - fragment.start, b' ');
                continue;
            }
            match self.rest() {
                [] => return open.last().map_or(Ok(fragment), |bracket| Err(bracket.unclosed())),
                [b'\n', ..] if open.is_empty() && until == Until::LineEnd => return Ok(fragment),
                [b'}', ..] | [b'~', b'}', ..] if open.is_empty() && until == Until::Brace => return Ok(fragment),
                [b'"', ..] | [b'<', b'<', ..] => {
                    let template = self.quoted_or_heredoc()?;
                    self.mask_template(&template, &mut fragment)?;
                    fragment.templates.push(template);
                }
                [byte, ..] => {
                    let mask = self.punctuation(*byte, &mut open, &mut fragment, until)?;
                    fragment.masked.push(mask);
                }
            }
        }
    }

    /// Reads one byte outside strings and comments, and returns what the parser should see in its place.
    fn punctuation(
        &mut self,
        byte: u8,
        open: &mut Vec<Bracket>,
        fragment: &mut Fragment,
        until: Until,
    ) -> Result<u8, SyntaxError> {
        let offset = self.offset;
        self.offset += 1;
        match byte {
            b'\r' if self.rest().first() == Some(&b'\n') => return Ok(b' '),
            b'\r' => return Err(lone_return(offset)),
            ESCAPE => {
                let message = "This is a terminal's colour code.";
                let remedy = "Copy the text again, from a command run with -no-color.";
                return Err(SyntaxError::new(Code::InvalidCharacter, offset..self.offset, message, remedy));
            }
            b'\n' if open.last().is_none_or(|bracket| bracket.ignores_line_breaks) => return Ok(b' '),
            b'\n' | b',' => {
                // A part of a large object that started with the key `for` would be read as a loop.
                let next = self.rest().iter().skip_while(|byte| matches!(byte, b' ' | b'\t'));
                if let Some(Bracket { separators: Some(separators), .. }) = open.last_mut()
                    && !next.take(3).eq(b"for")
                {
                    separators.push(offset);
                }
            }
            b'(' | b'[' | b'{' => {
                self.descend(offset)?;
                let ignores_line_breaks = byte != b'{' || self.opens_for();
                let is_value = match fragment.masked.trim_ascii_end().last() {
                    Some(previous) => b"=([,:?>".contains(previous),
                    None => until != Until::LineEnd,
                };
                let separators = (is_value && !ignores_line_breaks).then(Vec::new);
                open.push(Bracket { offset, opener: byte, ignores_line_breaks, separators });
            }
            b')' | b']' | b'}' => match open.pop() {
                Some(bracket) if bracket.closer() == byte => {
                    self.depth -= 1;
                    fragment.set_aside_if_large(bracket)?;
                }
                Some(bracket) if bracket.opener != b'{' => return Err(bracket.unclosed()),
                _ => {
                    let message = format!("This \"{}\" closes nothing.", char::from(byte));
                    let remedy = "Remove it, or add the bracket that it closes.";
                    return Err(SyntaxError::new(Code::HclSyntax, offset..self.offset, message, remedy));
                }
            },
            _ => {}
        }
        Ok(byte)
    }

    fn descend(&mut self, offset: usize) -> Result<(), SyntaxError> {
        self.depth += 1;
        if self.depth > limits::NESTING { Err(SyntaxError::too_deep(offset, limits::NESTING)) } else { Ok(()) }
    }

    /// Whether the brace before the current offset opens a `for` expression, in which line breaks mean nothing.
    fn opens_for(&self) -> bool {
        let mut ahead = Self { offset: self.offset, ..Self::new(self.text) };
        ahead.next_item_start();
        let Some(after) = ahead.rest().strip_prefix(b"for") else { return false };
        after.first().is_some_and(u8::is_ascii_whitespace)
            && !matches!(after.trim_ascii_start(), [b'=' | b'{' | b'"', ..])
    }

    /// Skips one comment, if there is one.
    fn comment(&mut self) -> Result<bool, SyntaxError> {
        let start = self.offset;
        let length = match self.rest() {
            [b'#', ..] | [b'/', b'/', ..] => match self.line().trim_end().find('\r') {
                // With no other line ending, the whole file would pass for one comment.
                Some(length) if !self.text.trim_end().contains('\n') => return Err(lone_return(start + length)),
                _ => self.line().len(),
            },
            [b'/', b'*', inside @ ..] => {
                let unclosed = || {
                    SyntaxError::new(
                        Code::UnclosedDelimiter,
                        start..start + 2,
                        "This comment is never closed.",
                        "End it with \"*/\".",
                    )
                };
                inside.windows(2).position(|pair| pair == b"*/").ok_or_else(unclosed)? + 4
            }
            _ => return Ok(false),
        };
        self.offset += length;
        self.comments.push(start..self.offset);
        Ok(true)
    }

    fn quoted_or_heredoc(&mut self) -> Result<Template, SyntaxError> {
        let start = self.offset;
        if self.rest().first() == Some(&b'"') {
            self.offset += 1;
            return self.template(start, Form::Quoted, "");
        }
        let line = self.line();
        if line.starts_with("<<<<<<<") {
            return Err(SyntaxError::new(
                Code::MergeConflict,
                start..start + line.len(),
                "This is a merge conflict.",
                "Resolve it first.",
            ));
        }
        let (form, marker) = match line.strip_prefix("<<-") {
            Some(marker) => (Form::IndentedHeredoc, marker),
            None => (Form::Heredoc, line.strip_prefix("<<").unwrap_or(line)),
        };
        let marker = marker.trim_end_matches('\r');
        if !is_identifier(marker) {
            let remedy = "Write a name such as <<EOT, with nothing after it on the line.";
            return Err(SyntaxError::new(
                Code::HclSyntax,
                start..start + line.len(),
                "This heredoc has no valid marker.",
                remedy,
            ));
        }
        self.offset += line.len() + 1;
        self.template(start, form, marker)
    }

    fn template(&mut self, start: usize, form: Form, marker: &str) -> Result<Template, SyntaxError> {
        let unclosed = || match marker {
            "" => SyntaxError::new(
                Code::UnclosedString,
                start..start + 1,
                "This string is never closed.",
                "End it with a quote on the same line, or use a heredoc.",
            ),
            _ => SyntaxError::new(
                Code::UnclosedDelimiter,
                start..start + 2,
                "This heredoc is never closed.",
                format!("End it with a line that holds only {marker}."),
            ),
        };
        // Most templates have one token, and a block may hold half a million templates.
        let mut tokens = Vec::with_capacity(1);
        let (mut literal, mut at_line_start) = (self.offset, true);
        let mut end_literal = |tokens: &mut Vec<Token>, end: usize, next: usize| {
            tokens.extend((literal < end).then_some(Token::Literal(literal..end)));
            literal = next;
        };
        loop {
            let here = self.offset;
            if std::mem::take(&mut at_line_start) && !marker.is_empty() && self.line().trim() == marker {
                self.offset += self.line().len();
                break;
            }
            match (self.rest(), form) {
                ([], Form::Bare) => {
                    end_literal(&mut tokens, here, here);
                    break;
                }
                ([], _) | ([b'\n', ..], Form::Quoted) => return Err(unclosed()),
                ([b'"', ..], Form::Quoted) => {
                    self.offset += 1;
                    end_literal(&mut tokens, here, here);
                    break;
                }
                ([b'\\', b'"' | b'\\', ..], Form::Quoted) => self.offset += 2,
                ([b'$', b'$', b'{', ..] | [b'%', b'%', b'{', ..], _) => self.offset += 3,
                ([sign @ (b'$' | b'%'), b'{', ..], _) => {
                    let sequence = self.sequence(*sign == b'%')?;
                    end_literal(&mut tokens, here, self.offset);
                    tokens.push(sequence);
                }
                ([b'\n', ..], _) => {
                    (self.offset, at_line_start) = (here + 1, true);
                    end_literal(&mut tokens, here + 1, here + 1);
                }
                _ => {
                    self.offset += 1;
                    self.skip_until(|byte| matches!(byte, b'\n' | b'"' | b'\\' | b'$' | b'%'));
                }
            }
        }
        Ok(Template { range: start..self.offset, form, tokens })
    }

    fn sequence(&mut self, is_directive: bool) -> Result<Token, SyntaxError> {
        let start = self.offset;
        let unclosed = || {
            SyntaxError::new(
                Code::UnclosedDelimiter,
                start..start + 2,
                "This interpolation is never closed.",
                "Add the missing \"}\".",
            )
        };
        self.descend(start)?;
        self.offset += 2;
        let strips_before = self.accept(b'~');
        // With its brace missing, the quote that ends the string seems to open another.
        let is_outer_quote = |error: &SyntaxError| error.code == Code::UnclosedString;
        let fragment =
            self.fragment(Until::Brace).map_err(|error| if is_outer_quote(&error) { unclosed() } else { error })?;
        let strips_after = self.accept(b'~');
        if !self.accept(b'}') {
            return Err(unclosed());
        }
        self.depth -= 1;
        Ok(Token::Sequence { is_directive, fragment, strips_before, strips_after })
    }

    fn accept(&mut self, byte: u8) -> bool {
        let found = self.rest().first() == Some(&byte);
        self.offset += usize::from(found);
        found
    }

    /// Masks a template as a plain string of the same length. Each mask is different, in case it is an object's key.
    fn mask_template(&self, template: &Template, fragment: &mut Fragment) -> Result<(), SyntaxError> {
        let source = self.text.as_bytes().get(template.range.clone());
        let source = source.ok_or_else(|| SyntaxError::internal(template.range.clone()))?;
        if template.form == Form::Quoted && !source.iter().any(|byte| matches!(byte, b'{' | b'\\')) {
            fragment.masked.extend_from_slice(source);
            return Ok(());
        }
        let serial = fragment.templates.len().to_string().into_bytes().into_iter().rev();
        fragment.masked.push(b'"');
        fragment.masked.extend(serial.chain(std::iter::repeat(b'?')).take(source.len().saturating_sub(2)));
        fragment.masked.push(b'"');
        Ok(())
    }
}

impl Fragment {
    /// Splits a large object into parts. Everything up to its closing brace has been masked already.
    fn set_aside_if_large(&mut self, object: Bracket) -> Result<(), SyntaxError> {
        let Some(separators) = object.separators.filter(|all| all.len() > PART_LENGTH) else { return Ok(()) };
        let (mut parts, mut start) = (Vec::new(), object.offset);
        for end in separators.into_iter().step_by(PART_LENGTH).skip(1).chain([self.start + self.masked.len() - 1]) {
            let entries = self.masked.get_mut(start + 1 - self.start..=end - self.start);
            let entries = entries.ok_or_else(|| SyntaxError::internal(start..end))?;
            parts.push((start, [b"{", &*entries, b"}"].concat()));
            entries.fill(b' ');
            start = end;
        }
        self.large_objects.insert(object.offset, parts);
        Ok(())
    }
}

fn lone_return(offset: usize) -> SyntaxError {
    let remedy = "Save the file with Unix or Windows line endings.";
    SyntaxError::new(
        Code::LoneCarriageReturn,
        offset..offset + 1,
        "This line ends in a carriage return without a line feed.",
        remedy,
    )
}

/// The start of the first line after `offset` that opens a top-level block, or the end of the text.
fn next_header(text: &str, offset: usize) -> usize {
    let Some(rest) = text.get(offset..) else { return text.len() };
    let is_header = |line: &str| {
        TOP_LEVEL
            .iter()
            .filter_map(|(keyword, _)| line.strip_prefix(keyword))
            .any(|after| after.starts_with([' ', '\t', '{']) && after.trim_start().starts_with(['"', '{']))
    };
    let mut line_starts = rest.match_indices('\n').map(|(index, _)| index + 1);
    line_starts.find(|&start| rest.get(start..).is_some_and(is_header)).map_or(text.len(), |start| offset + start)
}

/// The keyword and labels of the block that starts at `offset`, as far as they can be made out.
pub fn header_words(text: &str, offset: usize) -> Vec<String> {
    let header = text.get(offset..).and_then(|rest| rest.split(['\n', '{']).next());
    header
        .into_iter()
        .flat_map(|header| header.split([' ', '\t', '"', '\r']))
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect()
}
