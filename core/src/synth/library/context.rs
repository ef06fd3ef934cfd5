//! Reads the context of a construct.

use crate::synth::machine::{Machine, Node, Outcome};

pub const CONTEXT_VARIABLE: &str = "CDKTF_CONTEXT_JSON";

/// Unless `cdktf.json` has a context, the library takes one from the environment, which may have this key.
pub fn lookup<'a>(m: &Machine<'a>, node: &'a Node<'a>, key: &str) -> Outcome<'a> {
    let value = node.context_value(key);
    if value.is_undefined() && !m.context.project.has_context {
        m.known(m.environment_variable(CONTEXT_VARIABLE))?;
    }
    Ok(value)
}
