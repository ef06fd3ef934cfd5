//! Dependencies between stacks, and references from one stack to another.

use super::interop::object;
use super::{address, backend, construct, values};
use crate::source::Code;
use crate::synth::machine::{Machine, Node, Result, TokenKind, as_string};

pub const DEPENDENCIES: &str = "dependencies";

pub fn depends_on<'a>(m: &Machine<'a>, stack: &'a Node<'a>, other: &'a Node<'a>) -> Result<'a, bool> {
    let (mut pending, mut seen) = (stack.listed(DEPENDENCIES), std::collections::BTreeSet::new());
    while let Some(next) = pending.pop() {
        m.spend(1)?;
        if next.is(other.object) {
            return Ok(true);
        }
        let unseen = next.as_node().filter(|node| seen.insert(std::ptr::from_ref(*node)));
        pending.extend(unseen.into_iter().flat_map(|node| node.listed(DEPENDENCIES)));
    }
    Ok(false)
}

pub fn depend<'a>(m: &Machine<'a>, stack: &'a Node<'a>, other: &'a Node<'a>) -> Result<'a, ()> {
    if depends_on(m, other, stack)? {
        return Err(m.refuse(Code::StackCycle, format!("The stacks {} and {} need each other.", stack.id, other.id)));
    }
    if !stack.listed(DEPENDENCIES).into_iter().any(|known| known.is(other.object)) {
        stack.add_to(m, DEPENDENCIES, other.object);
    }
    Ok(())
}

/// The expression with which the stack `user` reads a value of the stack `home`: an output of `home`, through its
/// remote state.
pub fn reference<'a>(
    m: &Machine<'a>,
    home: &'a Node<'a>,
    user: &'a Node<'a>,
    address: &'a str,
    connects: bool,
) -> Result<'a, &'a str> {
    let [output_id, state_id] =
        [format!("cross-stack-output-{address}"), format!("cross-stack-reference-input-{}", home.path)];
    let span = m.span.get();
    let output = match home.child(&output_id) {
        None if connects => {
            let options = [("value", TokenKind::Reference(address, Some(home)).token(m)), ("sensitive", true.into())];
            Some(construct::make(m, values::output_class(m), [home.object, m.text(output_id), object(m, options)])?)
        }
        known => known,
    };
    let state = match user.child(&state_id) {
        None if connects => {
            Some(depend(m, user, home).and_then(|()| backend::reader(m, home, user, m.keep(state_id)))?)
        }
        known => known,
    };
    m.span.set(span);
    let Some((output, state)) = output.zip(state) else {
        return Err(m.refuse(
            Code::LateCrossStackReference,
            format!("An aspect or a stack's override refers to {address}, which is in the stack {}.", home.id),
        ));
    };
    let read = address::reference(m, state, &format!(".outputs.{}", address::logical_id(m, output)?))?;
    m.to_text(as_string(m, read))
}
