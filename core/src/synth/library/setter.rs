//! Assignments to the members of a construct.

use super::address::ID_OVERRIDE;
use super::element::open_settings;
use super::interop::{is_truthy, received};
use super::{arguments, attribute, module, private};
use crate::synth::machine::{Machine, Node, NodeKind, Result, Value, typescript_name};

/// Returns false, and sets nothing, if the member is not the library's.
pub fn set_member<'a>(m: &Machine<'a>, node: &'a Node<'a>, spelled: &'a str, value: Value<'a>) -> Result<'a, bool> {
    let name = typescript_name(m, spelled);
    let stored = node.binding().map(|binding| private::set_property(m, node.object, binding.fields, name));
    let name = match (node.kind, name) {
        (NodeKind::Provider, "_alias") if !m.is_python() => "alias",
        _ => stored.transpose()?.flatten().unwrap_or(name),
    };
    match (node.kind, name) {
        (NodeKind::Module, "_variables" | "_providers") if !m.is_python() => {
            node.settings.set(name.trim_start_matches('_'), value);
        }
        _ if open_settings(node.kind).contains(&name) => node.settings.set(name, received(m, value)?),
        (NodeKind::Local, "expression") => node.settings.set(name, received(m, value)?),
        (NodeKind::Output, "staticId") => node.settings.set(ID_OVERRIDE, is_truthy(value).then_some(node.id)),
        _ if arguments::takes(m, node, name)
            || module::takes(node, name)
            || attribute::is_of_other_version(m, node.object, name) =>
        {
            arguments::set(
                m,
                node.inputs,
                node.binding().and_then(|binding| binding.fields),
                name,
                received(m, value)?,
            )?;
        }
        _ => return Ok(false),
    }
    Ok(true)
}
