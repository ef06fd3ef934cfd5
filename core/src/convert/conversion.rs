//! The result of a conversion.

use super::needs::Needs;
use super::output::Output;
use super::round_trip::RoundTrip;
use crate::input::Input;
use crate::source::Diagnostic;

#[derive(Debug, Clone)]
pub struct Conversion {
    /// The diagnostics of reading and of writing, in source order.
    pub diagnostics: Vec<Diagnostic>,
    /// It is absent if any diagnostic is an error.
    pub output: Option<Output>,
    pub round_trip: RoundTrip,
    /// The files that are copied or missing. They are known even if there is no output.
    pub needs: Needs,
}

impl Conversion {
    /// A result whose round trip has not been checked yet.
    pub(super) fn new(input: &Input, output: Output, mut diagnostics: Vec<Diagnostic>, needs: Needs) -> Self {
        if output.stacks.len() != input.stacks.len() && !diagnostics.iter().any(Diagnostic::is_error) {
            diagnostics.push(Diagnostic::internal("a stack has no main file"));
        }
        for diagnostic in &mut diagnostics {
            diagnostic.span = diagnostic.span.map(|span| input.sources.origin(span));
        }
        diagnostics.sort_by_key(|diagnostic| diagnostic.span);
        diagnostics.dedup();
        let output = (!diagnostics.iter().any(Diagnostic::is_error)).then_some(output);
        let reason = if output.is_some() { "The output has not been read back." } else { "There is no output." };
        Self { diagnostics, output, round_trip: RoundTrip::NotChecked(reason.to_owned()), needs }
    }
}
