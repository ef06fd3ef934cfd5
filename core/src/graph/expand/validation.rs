//! The `validation` blocks of variables.

use petgraph::graph::NodeIndex;

use super::{Expansion, ONCE};
use crate::config::{Address, Expr, ExprKind, Part};
use crate::eval::Fault;
use crate::secrecy::{MASK, has_credentials};
use crate::source::Code;

impl Expansion<'_> {
    /// Once the node has its values.
    pub(super) fn validate(&mut self, node: NodeIndex) {
        let Some((call, address @ Address::Variable(name), body)) = self.outline.declared.get(&node) else { return };
        let caller = self.outline.calls.get(*call).and_then(|call| call.caller);
        for rule in body.blocks("validation") {
            // A file may only be missing here.
            let reads_file = |it: &Expr| matches!(&it.kind, ExprKind::Call(call) if call.name.contains("file"));
            let Some(condition) = rule.body.value("condition").filter(|it| !it.contains(reads_file)) else { continue };
            let span = caller.and_then(|caller| caller.block.body.value(name)).unwrap_or(condition).span;
            for frame in self.frames(*call) {
                let reason = match self.evaluate(condition, frame, &ONCE).and_then(|holds| holds.to_bool()) {
                    Ok(false) => {
                        rule.body.value("error_message").and_then(words).unwrap_or("it fails a validation".into())
                    }
                    Err(Fault::Invalid(reason)) => format!("in its validation, {reason}"),
                    Ok(true) | Err(Fault::Unknown) => continue,
                };
                self.report(Code::FailedValidation, frame, span, &format!("value for {address}"), &reason);
                break;
            }
        }
    }
}

/// The author's message on one line, without the values that it quotes and without its full stop.
fn words(message: &Expr) -> Option<String> {
    let text = match &message.kind {
        ExprKind::Template(parts) => {
            parts.iter().map(|it| if let Part::Text(text) = it { text } else { MASK }).collect()
        }
        _ => message.as_text()?.to_owned(),
    };
    let line = Vec::from_iter(text.split_whitespace()).join(" ");
    Some(line.trim_end_matches(['.', '!']).to_owned()).filter(|line| !line.is_empty() && !has_credentials(line))
}
