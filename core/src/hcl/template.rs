//! Reads templates as Terraform does: escapes, then strip markers, then heredoc indentation, then directives.

use std::ops::Range;

use super::error::SyntaxError;
use super::lower::Lowering;
use super::scan::{Form, Fragment, Template, Token};
use crate::config::language::is_identifier;
use crate::config::{Expr, Loop, Part};
use crate::source::{Code, Diagnostic};

enum Piece<'t> {
    Text(String),
    Value(&'t Fragment),
    Directive(&'t Fragment),
}

/// The directive that ended a run of parts, with its place.
type Ending<'t> = Option<(&'t str, Range<usize>)>;

impl Lowering<'_> {
    pub fn template(&mut self, template: &Template) -> Result<Expr, SyntaxError> {
        let span = self.span(template.range.clone());
        match template.tokens.as_slice() {
            // A lone interpolation is its value, of whatever type.
            [Token::Sequence { is_directive: false, fragment, .. }] => return self.expression(fragment, 0),
            [Token::Literal(range)] if template.form == Form::Quoted => {
                return Ok(Expr::text(self.literal(range, template.form)?, span));
            }
            _ => {}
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
                Code::HeredocLineEndings,
                self.span(template.range.start..template.range.start + 2),
                message,
                remedy,
            ));
        }
        match self.parts(&mut pieces.into_iter())? {
            (parts, None) => Ok(Expr::template(parts, span)),
            (_, Some((word, range))) => Err(SyntaxError::new(
                Code::HclSyntax,
                range,
                format!("\"{word}\" is not valid here."),
                "Directives are if, else and endif, or for and endfor, in that order.",
            )),
        }
    }

    fn literal(&self, range: &Range<usize>, form: Form) -> Result<String, SyntaxError> {
        decode(self.source(range.clone())?, range.start, form)
    }

    fn pieces<'t>(&self, template: &'t Template) -> Result<Vec<Piece<'t>>, SyntaxError> {
        let mut pieces = Vec::with_capacity(template.tokens.len());
        let mut strips = false;
        for token in &template.tokens {
            match token {
                Token::Literal(range) => {
                    let text = self.literal(range, template.form)?;
                    pieces.push(Piece::Text(if std::mem::take(&mut strips) {
                        text.trim_start().to_owned()
                    } else {
                        text
                    }));
                }
                Token::Sequence { is_directive, fragment, strips_before, strips_after } => {
                    if let (true, Some(Piece::Text(text))) = (strips_before, pieces.last_mut()) {
                        text.truncate(text.trim_end().len());
                    }
                    strips = *strips_after;
                    pieces.push(if *is_directive { Piece::Directive(fragment) } else { Piece::Value(fragment) });
                }
            }
        }
        Ok(pieces)
    }

    fn parts<'t>(
        &mut self,
        pieces: &mut impl Iterator<Item = Piece<'t>>,
    ) -> Result<(Vec<Part>, Ending<'t>), SyntaxError> {
        let mut parts = Vec::with_capacity(1);
        while let Some(piece) = pieces.next() {
            parts.push(match piece {
                Piece::Text(text) => Part::Text(text),
                Piece::Value(fragment) => Part::Value(self.expression(fragment, 0)?),
                Piece::Directive(fragment) => {
                    let range = fragment.start..fragment.start + fragment.masked.len();
                    let source = str::from_utf8(&fragment.masked).map_err(|_| SyntaxError::internal(range.clone()))?;
                    match word(source) {
                        ("if", rest) => {
                            self.nested(range.start, |this| this.if_directive(fragment, rest, pieces, range))?
                        }
                        ("for", rest) => {
                            self.nested(range.start, |this| this.for_directive(fragment, rest, pieces, range))?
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
        fragment: &Fragment,
        rest: &str,
        pieces: &mut impl Iterator<Item = Piece<'t>>,
        range: Range<usize>,
    ) -> Result<Part, SyntaxError> {
        let condition = self.expression(fragment, fragment.masked.len() - rest.len())?;
        let (then, ending) = self.parts(pieces)?;
        let (otherwise, ending) =
            if let Some(("else", _)) = ending { self.parts(pieces)? } else { (Vec::new(), ending) };
        match ending {
            Some(("endif", _)) => Ok(Part::If { condition, then, otherwise }),
            _ => Err(SyntaxError::new(
                Code::UnclosedDelimiter,
                range,
                "This if directive is never closed.",
                "End it with %{ endif }.",
            )),
        }
    }

    fn for_directive<'t>(
        &mut self,
        fragment: &Fragment,
        rest: &str,
        pieces: &mut impl Iterator<Item = Piece<'t>>,
        range: Range<usize>,
    ) -> Result<Part, SyntaxError> {
        let (first, rest) = word(rest);
        let (key_name, (value_name, rest)) = match rest.trim_start().strip_prefix(',') {
            Some(rest) => (Some(first), word(rest)),
            None => (None, (first, rest)),
        };
        let (keyword, rest) = word(rest);
        if keyword != "in" || !key_name.into_iter().chain([value_name]).all(is_identifier) {
            return Err(SyntaxError::new(
                Code::HclSyntax,
                range,
                "This for directive is malformed.",
                "Write it as %{ for item in list }.",
            ));
        }
        let collection = self.expression(fragment, fragment.masked.len() - rest.len())?;
        let head = Loop { key_name: key_name.map(str::to_owned), value_name: value_name.to_owned(), collection };
        match self.parts(pieces)? {
            (body, Some(("endfor", _))) => Ok(Part::For { head, body }),
            _ => Err(SyntaxError::new(
                Code::UnclosedDelimiter,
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
    let end = text.find(|character: char| !character.is_alphanumeric() && character != '_' && character != '-');
    text.split_at(end.unwrap_or(text.len()))
}

/// Replaces the escapes in literal text. `start` is its offset in the text being read.
fn decode(source: &str, start: usize, form: Form) -> Result<String, SyntaxError> {
    let mut text = String::with_capacity(source.len());
    let mut rest = source;
    while let Some(index) = rest.bytes().position(|byte| matches!(byte, b'\\' | b'$' | b'%')) {
        let (plain, special) = rest.split_at(index);
        text.push_str(plain);
        let (character, length) = match special.as_bytes() {
            [b'\\', ..] if form == Form::Quoted => escape(special).ok_or_else(|| {
                let offset = start + source.len() - special.len();
                let (message, remedy) = ("This is not a valid escape in HCL.", "Write \\\\ for a backslash.");
                SyntaxError::new(Code::HclSyntax, offset..offset + 1, message, remedy)
            })?,
            [b'$', b'$', b'{', ..] => ('$', 2),
            [b'%', b'%', b'{', ..] => ('%', 2),
            [b'$', ..] => ('$', 1),
            [b'%', ..] => ('%', 1),
            _ => ('\\', 1),
        };
        text.push(character);
        (_, rest) = special.split_at(length);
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
        character @ ('"' | '\\') => Some((character, 2)),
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
            shared = shared.min(text.chars().take_while(|character| character.is_whitespace()).count());
            indented.push(text);
        }
        at_line_start = ends_line;
    }
    for text in indented {
        let indentation: usize = text.chars().take(shared).map(char::len_utf8).sum();
        text.drain(..indentation);
    }
}
