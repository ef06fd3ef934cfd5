//! Runs the `validation` blocks of variables.

use super::environment::Environment;
use super::frames::FrameId;
use super::reporter::Reporter;
use crate::config::{Address, Expr, ExprKind, Part};
use crate::eval::EvalError;
use crate::instances::outline::Declared;
use crate::secrecy::{MASK, has_credentials};
use crate::source::Code;

/// Reports each rule once, for the first of `frames` in which it fails. The variable must have its values already.
pub fn validate(environment: &Environment<'_>, reporter: &mut Reporter<'_>, block: &Declared<'_>, frames: &[FrameId]) {
    let Declared { call, address: address @ Address::Variable(name), body } = block else { return };
    let caller = environment.outline.calls[*call].caller;
    for rule in body.blocks("validation") {
        // A file that is missing here may exist where Terraform runs.
        let reads_file = |expr: &Expr| matches!(&expr.kind, ExprKind::Call(call) if call.name.contains("file"));
        let Some(condition) = rule.body.value("condition").filter(|expr| !expr.contains(reads_file)) else { continue };
        let span = caller.and_then(|caller| caller.block.body.value(name)).unwrap_or(condition).span;
        for frame in frames {
            let reason = match environment.evaluate(condition, &frame.site()).and_then(|holds| holds.to_bool()) {
                Ok(false) => {
                    rule.body.value("error_message").and_then(shown_message).unwrap_or("it fails a validation".into())
                }
                Err(EvalError::Invalid(reason)) => format!("in its validation, {reason}"),
                Ok(true) | Err(EvalError::Unknown) => continue,
            };
            let subject = format!("value for {address}");
            reporter.invalid(Code::FailedValidation, &environment.frames[*frame], span, &subject, &reason);
            break;
        }
    }
}

/// The author's message on one line, without the values that it quotes and without its full stop.
fn shown_message(message: &Expr) -> Option<String> {
    let text = match &message.kind {
        ExprKind::Template(parts) => {
            parts.iter().map(|part| if let Part::Text(text) = part { text } else { MASK }).collect()
        }
        _ => message.as_text()?.to_owned(),
    };
    let line = Vec::from_iter(text.split_whitespace()).join(" ");
    Some(line.trim_end_matches(['.', '!']).to_owned()).filter(|line| !line.is_empty() && !has_credentials(line))
}
