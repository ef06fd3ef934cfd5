//! Python, parsed by Ruff. Only `python_parser` calls this, so that a program can be built without Ruff.

mod annotation;
mod definition;
mod expression;
mod lowering;
mod pattern;
mod statement;

use super::depth;
use super::error::ParseError;
use super::tree::Module;
use crate::source::FileId;
use lowering::Lowering;

/// This is put before a snippet that was copied out of a method, so that its indentation is valid.
const OPENING: &str = "if True:\n";

/// `file` is `None` for a built-in module, whose nodes have no place.
pub fn parse(file: Option<FileId>, text: &str) -> Result<Module, ParseError> {
    if file.is_some() {
        depth::check(text, "#")?;
    }
    let first = text.lines().find(|line| !line.trim().is_empty() && !line.trim_start().starts_with('#'));
    let opening = if first.is_some_and(|line| line.starts_with([' ', '\t'])) { OPENING } else { "" };
    // Python turns every line ending into `\n` before it reads the text, so a string holds no other.
    let unified = text.replace("\r\n", "\n").replace('\r', "\n");
    let shortened = text.match_indices("\r\n").enumerate().map(|(count, (offset, _))| offset - count).collect();
    let lowering = Lowering { file, shift: opening.len(), shortened, ..Lowering::default() };
    depth::on_large_stack(|| lower(lowering, &format!("{opening}{unified}")))
}

fn lower(mut lowering: Lowering, text: &str) -> Result<Module, ParseError> {
    let parsed = ruff_python_parser::parse_module(text).map_err(|error| ParseError::Invalid {
        range: lowering.range(&error.location),
        message: error.error.to_string(),
    })?;
    let body = lowering.documented(&parsed.syntax().body);
    let types = parsed.syntax().body.iter().filter_map(annotation::declared).collect();
    Ok(Module { body, imports: lowering.imports, types })
}
