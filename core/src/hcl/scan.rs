//! Cuts text into top-level items, and finds the comments, templates and unbalanced brackets in each.

use std::collections::BTreeMap;
use std::ops::Range;

use super::Fault;
use crate::config::language::TOP_LEVEL;
use crate::source::{self, limits};

/// A stretch of source, ready for the parser.
#[derive(Debug, Default)]
pub struct Code {
    pub start: usize,
    /// The source byte for byte, but with comments and meaningless line breaks as spaces, and templates as plain strings.
    pub masked: Vec<u8>,
    /// In source order.
    pub templates: Vec<Template>,
    /// The parser compares each key with all before it. So a large object is masked as an empty one, and is here by its
    /// offset, as several smaller ones with theirs.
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
    /// At most one line.
    Literal(Range<usize>),
    /// `${ }` or `%{ }`
    Sequence { is_directive: bool, code: Code, strips_before: bool, strips_after: bool },
}

/// What ends a stretch of code.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Until {
    LineEnd,
    Brace,
    End,
}

struct Bracket {
    offset: usize,
    closer: u8,
    ignores_line_breaks: bool,
    /// For an object: the offsets of its own line breaks and commas.
    separators: Option<Vec<usize>>,
}

pub struct Scanner<'a> {
    text: &'a str,
    offset: usize,
    /// Scanning stops here.
    end: usize,
    depth: usize,
    is_cautious: bool,
    comments: Vec<Range<usize>>,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, offset: 0, end: text.len(), depth: 0, is_cautious: false, comments: Vec::new() }
    }

    /// Passes blank lines and comments. `None` at the end of the text.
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

    pub fn item(&mut self) -> Result<Code, Fault> {
        let start = self.offset;
        self.depth = 0;
        let code = self.code(Until::LineEnd);
        if !self.is_cautious || code.is_ok() && self.offset <= next_header(self.text, start) {
            return code;
        }
        (self.offset, self.end, self.depth) = (start, next_header(self.text, start), 0);
        self.code(Until::LineEnd)
    }

    pub fn is_cautious(&self) -> bool {
        self.is_cautious
    }

    /// From here on, a line that looks like the start of a top-level block ends the item before it.
    pub fn restart_cautiously(&mut self, start: usize) {
        (self.is_cautious, self.offset) = (true, start);
    }

    pub fn skip_item(&mut self, start: usize) {
        self.offset = next_header(self.text, start);
    }

    pub fn take_comments(&mut self) -> Vec<Range<usize>> {
        std::mem::take(&mut self.comments)
    }

    pub fn bare_expression(&mut self) -> Result<Code, Fault> {
        self.code(Until::End)
    }

    pub fn bare_template(&mut self) -> Result<Template, Fault> {
        self.template(0, Form::Bare, "")
    }

    fn rest(&self) -> &'a [u8] {
        self.text.as_bytes().get(self.offset..self.end).unwrap_or_default()
    }

    fn line(&self) -> &'a str {
        self.text.get(self.offset..self.end).and_then(|rest| rest.split('\n').next()).unwrap_or_default()
    }

    fn code(&mut self, until: Until) -> Result<Code, Fault> {
        let mut code = Code { start: self.offset, ..Code::default() };
        let mut open: Vec<Bracket> = Vec::new();
        loop {
            let start = self.offset;
            if self.comment()? {
                code.masked.resize(self.offset - code.start, b' ');
                continue;
            }
            let mut mask = match self.rest() {
                [] => return open.last().map_or(Ok(code), |bracket| Err(self.unclosed(bracket))),
                [b'\n', ..] if open.is_empty() && until == Until::LineEnd => break,
                [b'}', ..] | [b'~', b'}', ..] if open.is_empty() && until == Until::Brace => break,
                [b'"', ..] | [b'<', b'<', ..] => {
                    let template = self.quoted_or_heredoc()?;
                    self.mask_template(&template, &mut code);
                    code.templates.push(template);
                    continue;
                }
                [byte, ..] => *byte,
            };
            self.offset += 1;
            match mask {
                b'\r' if self.rest().first() == Some(&b'\n') => mask = b' ',
                b'\r' => return Err(lone_return(start)),
                0x1b => {
                    return Err(Fault::new(
                        source::Code::InvalidCharacter,
                        start..self.offset,
                        "This is a terminal's colour code.",
                        "Copy the text again, from a command run with -no-color.",
                    ));
                }
                b'\n' if open.last().is_none_or(|bracket| bracket.ignores_line_breaks) => mask = b' ',
                // A part that started with this key would be read as a loop.
                b'\n' | b','
                    if !self.rest().iter().skip_while(|byte| matches!(byte, b' ' | b'\t')).take(3).eq(b"for") =>
                {
                    open.last_mut()
                        .and_then(|bracket| bracket.separators.as_mut())
                        .into_iter()
                        .for_each(|all| all.push(start));
                }
                b'(' | b'[' | b'{' => {
                    self.descend(start)?;
                    let closer = if mask == b'(' { b')' } else { mask + 2 };
                    let ignores_line_breaks = mask != b'{' || self.opens_for();
                    let is_value = code.masked.trim_ascii_end().last().is_some_and(|last| b"=([,:?>".contains(last));
                    let is_object = !ignores_line_breaks
                        && (is_value || code.masked.trim_ascii_end().is_empty() && until != Until::LineEnd);
                    open.push(Bracket {
                        offset: start,
                        closer,
                        ignores_line_breaks,
                        separators: is_object.then(Vec::new),
                    });
                }
                b')' | b']' | b'}' => match open.pop() {
                    Some(bracket) if bracket.closer == mask => {
                        self.depth -= 1;
                        code.set_aside_if_large(bracket);
                    }
                    Some(bracket) if bracket.closer != b'}' => return Err(self.unclosed(&bracket)),
                    _ => {
                        let message = format!("This \"{}\" closes nothing.", char::from(mask));
                        return Err(Fault::new(
                            source::Code::HclSyntax,
                            start..self.offset,
                            message,
                            "Remove it, or add the bracket that it closes.",
                        ));
                    }
                },
                _ => {}
            }
            code.masked.push(mask);
        }
        Ok(code)
    }

    fn descend(&mut self, offset: usize) -> Result<(), Fault> {
        self.depth += 1;
        if self.depth > limits::NESTING { Err(Fault::too_deep(offset, limits::NESTING)) } else { Ok(()) }
    }

    fn unclosed(&self, bracket: &Bracket) -> Fault {
        let range = bracket.offset..bracket.offset + 1;
        let message = format!("This \"{}\" is never closed.", self.text.get(range.clone()).unwrap_or_default());
        Fault::new(
            source::Code::UnclosedDelimiter,
            range,
            message,
            format!("Add the missing \"{}\".", char::from(bracket.closer)),
        )
    }

    /// Whether the brace just passed opens a `for` expression, in which line breaks mean nothing.
    fn opens_for(&self) -> bool {
        let mut ahead = Self { offset: self.offset, ..Self::new(self.text) };
        ahead.next_item_start();
        let Some(after) = ahead.rest().strip_prefix(b"for") else { return false };
        after.first().is_some_and(u8::is_ascii_whitespace)
            && !matches!(after.trim_ascii_start(), [b'=' | b'{' | b'"', ..])
    }

    /// Passes one comment, if there is one.
    fn comment(&mut self) -> Result<bool, Fault> {
        let start = self.offset;
        let length = match self.rest() {
            [b'#', ..] | [b'/', b'/', ..] => match self.line().trim_end().find('\r') {
                // With no other line ending, the whole file would pass for one comment.
                Some(length) if !self.text.trim_end().contains('\n') => return Err(lone_return(start + length)),
                _ => self.line().len(),
            },
            [b'/', b'*', inside @ ..] => {
                let unclosed = || {
                    Fault::new(
                        source::Code::UnclosedDelimiter,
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

    fn quoted_or_heredoc(&mut self) -> Result<Template, Fault> {
        let start = self.offset;
        if self.rest().first() == Some(&b'"') {
            self.offset += 1;
            return self.template(start, Form::Quoted, "");
        }
        let line = self.line();
        if line.starts_with("<<<<<<<") {
            return Err(Fault::new(
                source::Code::MergeConflict,
                start..start + line.len(),
                "This is a merge conflict.",
                "Resolve it first.",
            ));
        }
        let (form, marker) = match line.strip_prefix("<<-") {
            Some(marker) => (Form::IndentedHeredoc, marker),
            None => (Form::Heredoc, line.get(2..).unwrap_or_default()),
        };
        let marker = marker.trim_end_matches('\r');
        if !crate::config::language::is_identifier(marker) {
            let remedy = "Write a name such as <<EOT, with nothing after it on the line.";
            return Err(Fault::new(
                source::Code::HclSyntax,
                start..start + line.len(),
                "This heredoc has no valid marker.",
                remedy,
            ));
        }
        self.offset += line.len() + 1;
        self.template(start, form, marker)
    }

    fn template(&mut self, start: usize, form: Form, marker: &str) -> Result<Template, Fault> {
        let unclosed = || match marker {
            "" => Fault::new(
                source::Code::UnclosedString,
                start..start + 1,
                "This string is never closed.",
                "End it with a quote on the same line, or use a heredoc.",
            ),
            _ => Fault::new(
                source::Code::UnclosedDelimiter,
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
                _ => self.offset += 1,
            }
        }
        Ok(Template { range: start..self.offset, form, tokens })
    }

    fn sequence(&mut self, is_directive: bool) -> Result<Token, Fault> {
        let start = self.offset;
        let unclosed = || {
            Fault::new(
                source::Code::UnclosedDelimiter,
                start..start + 2,
                "This interpolation is never closed.",
                "Add the missing \"}\".",
            )
        };
        self.descend(start)?;
        self.offset += 2;
        let strips_before = self.accept(b'~');
        // With its brace missing, the quote that ends the string seems to open another.
        let is_outer_quote = |fault: &Fault| fault.code == source::Code::UnclosedString;
        let code = self.code(Until::Brace).map_err(|fault| if is_outer_quote(&fault) { unclosed() } else { fault })?;
        let strips_after = self.accept(b'~');
        if !self.accept(b'}') {
            return Err(unclosed());
        }
        self.depth -= 1;
        Ok(Token::Sequence { is_directive, code, strips_before, strips_after })
    }

    fn accept(&mut self, byte: u8) -> bool {
        let found = self.rest().first() == Some(&byte);
        self.offset += usize::from(found);
        found
    }

    /// Stands a plain string of the same length in for a template. Each differs, in case it is an object's key.
    fn mask_template(&self, template: &Template, code: &mut Code) {
        let source = self.text.as_bytes().get(template.range.clone()).unwrap_or_default();
        if template.form == Form::Quoted && !source.iter().any(|byte| matches!(byte, b'{' | b'\\')) {
            code.masked.extend(source);
            return;
        }
        let serial = code.templates.len().to_string().into_bytes().into_iter().rev();
        code.masked.push(b'"');
        code.masked.extend(serial.chain(std::iter::repeat(b'?')).take(source.len().saturating_sub(2)));
        code.masked.push(b'"');
    }
}

impl Code {
    /// All but the closing brace has been masked.
    fn set_aside_if_large(&mut self, object: Bracket) {
        let Some(separators) = object.separators.filter(|all| all.len() > PART_LENGTH) else { return };
        let (mut parts, mut start) = (Vec::new(), object.offset);
        for end in separators.into_iter().step_by(PART_LENGTH).skip(1).chain([self.start + self.masked.len() - 1]) {
            let Some(entries) = self.masked.get_mut(start + 1 - self.start..=end - self.start) else { continue };
            parts.push((start, [b"{", &*entries, b"}"].concat()));
            entries.fill(b' ');
            start = end;
        }
        self.large_objects.insert(object.offset, parts);
    }
}

fn lone_return(offset: usize) -> Fault {
    let remedy = "Save the file with Unix or Windows line endings.";
    Fault::new(
        source::Code::LoneCarriageReturn,
        offset..offset + 1,
        "This line ends in a carriage return alone.",
        remedy,
    )
}

/// The start of the first line after `offset` that opens a top-level block, or the end of the text.
fn next_header(text: &str, offset: usize) -> usize {
    let rest = text.get(offset..).unwrap_or_default();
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
    let header = text.get(offset..).and_then(|rest| rest.split(['\n', '{']).next()).unwrap_or_default();
    header.split([' ', '\t', '"', '\r']).filter(|word| !word.is_empty()).map(str::to_owned).collect()
}
