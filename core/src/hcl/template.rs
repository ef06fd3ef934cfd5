//! Reads templates as Terraform does: escapes, then strip markers, then heredoc indentation, then directives.

use std::ops::Range;

use super::Fault;
use super::lower::Lowering;
use super::scan::{Code, Form, Template, Token};
use crate::config::language::is_identifier;
use crate::config::{Expr, Loop, Part};
use crate::source::{self, Diagnostic};

enum Piece<'t> {
    Text(String),
    Value(&'t Code),
    Directive(&'t Code),
}

/// The directive that ended a run of parts, with its place.
type Ending<'t> = Option<(&'t str, Range<usize>)>;

impl Lowering<'_> {
    pub fn template(&mut self, template: &Template) -> Result<Expr, Fault> {
        let span = self.span(template.range.clone());
        if let [Token::Sequence { is_directive: false, code, .. }] = template.tokens.as_slice() {
            // A lone interpolation is its value, of whatever type.
            return self.expression(code, 0);
        }
        let mut pieces = self.pieces(template)?;
        if template.form == Form::IndentedHeredoc {
            remove_indentation(&mut pieces);
        }
        let is_heredoc = matches!(template.form, Form::Heredoc | Form::IndentedHeredoc);
        if is_heredoc
            && self.notices.is_empty()
            && pieces.iter().any(|piece| matches!(piece, Piece::Text(text) if text.ends_with("\r\n")))
        {
            let message = "This file has Windows line endings, and Terraform keeps them in the text of a heredoc.";
            let remedy =
                "They are kept here too. If Terraform reads the file with Unix line endings, save it that way first.";
            self.notices.push(Diagnostic::notice(
                source::Code::HeredocLineEndings,
                self.span(template.range.start..template.range.start + 2),
                message,
                remedy,
            ));
        }
        match self.parts(&mut pieces.into_iter())? {
            (parts, None) => Ok(Expr::template(parts, span)),
            (_, Some((word, range))) => Err(Fault::new(
                source::Code::HclSyntax,
                range,
                format!("\"{word}\" is not valid here."),
                "Directives are if, else and endif, or for and endfor, in that order.",
            )),
        }
    }

    fn pieces<'t>(&self, template: &'t Template) -> Result<Vec<Piece<'t>>, Fault> {
        let mut pieces = Vec::new();
        let mut strips = false;
        for token in &template.tokens {
            match token {
                Token::Literal(range) => {
                    let text = decode(self.text.get(range.clone()).unwrap_or_default(), range.start, template.form)?;
                    pieces.push(Piece::Text(if std::mem::take(&mut strips) {
                        text.trim_start().to_owned()
                    } else {
                        text
                    }));
                }
                Token::Sequence { is_directive, code, strips_before, strips_after } => {
                    if let (true, Some(Piece::Text(text))) = (strips_before, pieces.last_mut()) {
                        text.truncate(text.trim_end().len());
                    }
                    strips = *strips_after;
                    pieces.push(if *is_directive { Piece::Directive(code) } else { Piece::Value(code) });
                }
            }
        }
        Ok(pieces)
    }

    fn parts<'t>(&mut self, pieces: &mut impl Iterator<Item = Piece<'t>>) -> Result<(Vec<Part>, Ending<'t>), Fault> {
        let mut parts = Vec::new();
        while let Some(piece) = pieces.next() {
            parts.push(match piece {
                Piece::Text(text) => Part::Text(text),
                Piece::Value(code) => Part::Value(self.expression(code, 0)?),
                Piece::Directive(code) => {
                    let source = str::from_utf8(&code.masked).unwrap_or_default();
                    let range = code.start..code.start + source.len();
                    match word(source) {
                        ("if", rest) => {
                            self.nested(range.start, |this| this.if_directive(code, rest, pieces, range))?
                        }
                        ("for", rest) => {
                            self.nested(range.start, |this| this.for_directive(code, rest, pieces, range))?
                        }
                        _ => return Ok((Part::join(parts), Some((source.trim(), range)))),
                    }
                }
            });
        }
        Ok((Part::join(parts), None))
    }

    fn if_directive<'t>(
        &mut self,
        code: &Code,
        rest: &str,
        pieces: &mut impl Iterator<Item = Piece<'t>>,
        range: Range<usize>,
    ) -> Result<Part, Fault> {
        let condition = self.expression(code, code.masked.len() - rest.len())?;
        let (then, ending) = self.parts(pieces)?;
        let (otherwise, ending) =
            if let Some(("else", _)) = ending { self.parts(pieces)? } else { (Vec::new(), ending) };
        match ending {
            Some(("endif", _)) => Ok(Part::If { condition, then, otherwise }),
            _ => Err(Fault::new(
                source::Code::UnclosedDelimiter,
                range,
                "This if directive is never closed.",
                "End it with %{ endif }.",
            )),
        }
    }

    fn for_directive<'t>(
        &mut self,
        code: &Code,
        rest: &str,
        pieces: &mut impl Iterator<Item = Piece<'t>>,
        range: Range<usize>,
    ) -> Result<Part, Fault> {
        let (first, rest) = word(rest);
        let (key_name, (value_name, rest)) = match rest.trim_start().strip_prefix(',') {
            Some(rest) => (Some(first), word(rest)),
            None => (None, (first, rest)),
        };
        let (keyword, rest) = word(rest);
        if keyword != "in" || !key_name.into_iter().chain([value_name]).all(is_identifier) {
            return Err(Fault::new(
                source::Code::HclSyntax,
                range,
                "This for directive is malformed.",
                "Write it as %{ for item in list }.",
            ));
        }
        let collection = self.expression(code, code.masked.len() - rest.len())?;
        let head = Loop { key_name: key_name.map(str::to_owned), value_name: value_name.to_owned(), collection };
        match self.parts(pieces)? {
            (body, Some(("endfor", _))) => Ok(Part::For { head, body }),
            _ => Err(Fault::new(
                source::Code::UnclosedDelimiter,
                range,
                "This for directive is never closed.",
                "End it with %{ endfor }.",
            )),
        }
    }
}

/// The name at the start of `text`, and what follows it.
fn word(text: &str) -> (&str, &str) {
    let text = text.trim_start();
    let end = text.find(|letter: char| !letter.is_alphanumeric() && letter != '_' && letter != '-');
    text.split_at_checked(end.unwrap_or(text.len())).unwrap_or_default()
}

fn decode(source: &str, start: usize, form: Form) -> Result<String, Fault> {
    let mut text = String::with_capacity(source.len());
    let mut rest = source;
    while let Some((plain, special)) = rest.find(['\\', '$', '%']).and_then(|index| rest.split_at_checked(index)) {
        text.push_str(plain);
        let (letter, length) = match special.as_bytes() {
            [b'\\', ..] if form == Form::Quoted => escape(special).ok_or_else(|| {
                let offset = start + source.len() - special.len();
                Fault::new(
                    source::Code::HclSyntax,
                    offset..offset + 1,
                    "This is not an escape that HCL has.",
                    "Write \\\\ for a backslash.",
                )
            })?,
            [b'$', b'$', b'{', ..] => ('$', 2),
            [b'%', b'%', b'{', ..] => ('%', 2),
            _ => (special.chars().next().unwrap_or_default(), 1),
        };
        text.push(letter);
        rest = special.get(length..).unwrap_or_default();
    }
    Ok(text + rest)
}

/// The character that a backslash escape stands for, and the escape's length.
fn escape(source: &str) -> Option<(char, usize)> {
    let unicode = |length: usize| {
        let digits = source.get(2..length).filter(|digits| digits.bytes().all(|digit| digit.is_ascii_hexdigit()))?;
        Some((char::from_u32(u32::from_str_radix(digits, 16).ok()?)?, length))
    };
    match source.chars().nth(1)? {
        'n' => Some(('\n', 2)),
        'r' => Some(('\r', 2)),
        't' => Some(('\t', 2)),
        letter @ ('"' | '\\') => Some((letter, 2)),
        'u' => unicode(6),
        'U' => unicode(10),
        _ => None,
    }
}

/// Removes the indentation that all lines share. Blank lines neither count nor change.
fn remove_indentation(pieces: &mut [Piece<'_>]) {
    let mut indented = Vec::new();
    let (mut shared, mut at_line_start) = (usize::MAX, true);
    for piece in pieces {
        let Piece::Text(text) = piece else {
            if std::mem::take(&mut at_line_start) {
                shared = 0;
            }
            continue;
        };
        let ends_line = text.ends_with('\n');
        if at_line_start && !(ends_line && text.trim().is_empty()) {
            shared = shared.min(text.chars().take_while(|letter| letter.is_whitespace()).count());
            indented.push(text);
        }
        at_line_start = ends_line;
    }
    for text in indented {
        *text = text.chars().skip(shared).collect();
    }
}
