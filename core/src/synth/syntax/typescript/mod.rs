//! TypeScript and JavaScript, parsed by oxc.

mod annotation;
mod class;
mod expression;
mod lowering;
mod modules;
mod pattern;
mod statement;

use std::collections::BTreeSet;

use oxc_span::SourceType;

use super::depth;
use super::error::ParseError;
use super::tree::Module;
use crate::source::{Diagnostic, FileId};
use lowering::Lowering;

/// `file` is `None` for a built-in module, whose nodes have no place.
pub fn parse_typescript(file: Option<FileId>, text: &str) -> Result<Module, Vec<Diagnostic>> {
    let checked = if file.is_some() { depth::check(text, "//") } else { Ok(()) };
    let parsed = checked.map_err(|error| vec![error]).and_then(|()| depth::on_large_stack(|| lower(file, text)));
    parsed.map_err(|errors| errors.into_iter().map(|error| error.into_diagnostic(file, "TypeScript")).collect())
}

fn lower(file: Option<FileId>, text: &str) -> Result<Module, Vec<ParseError>> {
    let allocator = oxc_allocator::Allocator::default();
    let parsed = oxc_parser::Parser::new(&allocator, text, SourceType::ts()).parse();
    let error = |error: &oxc_diagnostics::OxcDiagnostic| {
        let range = error.labels.first().map_or(0..0, |label| {
            let start = label.offset() as usize;
            start..start + label.len() as usize
        });
        ParseError::Invalid { range, message: error.message.to_string() }
    };
    let errors: Vec<ParseError> = parsed.diagnostics.iter().map(error).collect();
    if !errors.is_empty() {
        return Err(errors);
    }
    let mut lowering = Lowering { file, used: BTreeSet::new(), imports: Vec::new() };
    let body = lowering.module(&parsed.program.body);
    let types = parsed.program.body.iter().filter_map(annotation::declared).collect();
    Ok(Module { body, imports: lowering.imports, types })
}
