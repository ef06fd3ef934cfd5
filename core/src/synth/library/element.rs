//! `TerraformElement`: what every construct that writes something has, such as a name and overrides.

use super::address::{ID_OVERRIDE, PREFIX, address_of, logical_id};
use super::construct::{self, node_of};
use super::interop::{argument, name_argument, object, received, under};
use super::merge;
use crate::config::Mode;
use crate::synth::machine::{
    Call, Class, Found, Machine, Native, Node, NodeKind, Outcome, Result, Value, Writers, typescript_name,
};

pub const META_ARGUMENTS: [&str; 7] =
    ["dependsOn", "count", "provider", "lifecycle", "forEach", "provisioners", "connection"];

pub fn class<'a>(m: &Machine<'a>) -> &'a Class<'a> {
    let initialize: Native = |m, call| {
        construct::begin(m, call, NodeKind::Element)?.settings.set(PREFIX, call.named(2, "element_type"));
        Ok(Value::Undefined)
    };
    construct::subclass(m, "TerraformElement", construct::class(m), initialize, member)
}

/// The settings that a program can read and set.
pub fn open_settings(kind: NodeKind) -> &'static [&'static str] {
    match kind {
        NodeKind::Resource(Mode::Managed) => &META_ARGUMENTS,
        NodeKind::Resource(_) => &["dependsOn", "count", "provider", "lifecycle", "forEach"],
        NodeKind::Module => &["dependsOn", "forEach"],
        NodeKind::Provider => &["alias"],
        NodeKind::Output => &["value", "description", "sensitive", "dependsOn", "precondition"],
        NodeKind::Asset => &["assetHash", "type"],
        _ => &[],
    }
}

fn member<'a>(m: &Machine<'a>, this: Value<'a>, spelled: &'a str) -> Found<'a> {
    let (Some(node), name) = (this.as_node(), typescript_name(m, spelled)) else { return Ok(None) };
    let run: Native = match name {
        "fqn" => return address_of(m, this).map(Some),
        "friendlyUniqueId" => return Ok(Some(logical_id(m, node)?.into())),
        "cdktfStack" => return Ok(Some(node.stack(m)?.object)),
        "rawOverrides" => return Ok(Some(node.overrides.into())),
        "addOverride" => |m, call| add_override(m, call),
        "overrideLogicalId" | "resetOverrideLogicalId" => |m, call| {
            let id = argument(m, call, 0, "new_logical_id")?.given().map(|id| m.inlined_text(id)).transpose()?;
            node_of(m, call.this)?.settings.set(ID_OVERRIDE, id);
            Ok(Value::Undefined)
        },
        "toTerraform" => |m, call| own_fragment(m, node_of(m, call.this)?),
        "synthesizeAttributes" => |m, call| own_attributes(m, node_of(m, call.this)?),
        _ if open_settings(node.kind).contains(&name) => return received(m, node.settings.field(name)).map(Some),
        _ if name.starts_with("terraform") => return Ok(node.settings.get(name)),
        _ => return Ok(None),
    };
    m.method(name, this, run)
}

/// Whether every element has this member. Such a member is never taken for an attribute of a provider that has no
/// schema.
pub fn is_reserved<'a>(m: &Machine<'a>, this: Value<'a>, spelled: &'a str) -> Result<'a, bool> {
    Ok(typescript_name(m, spelled) == "node" || member(m, this, spelled)?.is_some())
}

pub fn add_override<'a>(m: &Machine<'a>, call: &Call<'a>) -> Outcome<'a> {
    let path = name_argument(m, call, 0, "path")?;
    m.spend(path.len())?;
    // Each step of the path makes a table.
    m.has_room_for(path.matches('.').count().saturating_mul(256))?;
    merge::set_at(m, node_of(m, call.this)?.overrides, path, argument(m, call, 1, "value")?);
    Ok(Value::Undefined)
}

/// An element's part of the stack's configuration, with unresolved tokens.
pub fn fragment<'a>(m: &Machine<'a>, node: &'a Node<'a>) -> Outcome<'a> {
    m.span.set(node.span);
    node.overridden(m, ["toTerraform", "to_terraform"], &[])?.map_or_else(|| own_fragment(m, node), Ok)
}

/// An element's arguments, by Terraform's names.
pub fn attributes<'a>(m: &Machine<'a>, node: &'a Node<'a>) -> Outcome<'a> {
    node.overridden(m, ["synthesizeAttributes", "_synthesize_attributes"], &[])?
        .map_or_else(|| own_attributes(m, node), Ok)
}

/// The metadata that the library writes under a block's `//` key.
pub fn metadata<'a>(m: &Machine<'a>, node: &'a Node<'a>) -> Outcome<'a> {
    Ok(under(
        m,
        &["//", "metadata"],
        object(m, [("path", node.path.into()), ("uniqueId", logical_id(m, node)?.into())]),
    ))
}

/// Starts the constructor of an element that writes a part of the configuration.
pub fn begin<'a>(m: &Machine<'a>, call: &Call<'a>, kind: NodeKind, writers: Writers<'a>) -> Result<'a, &'a Node<'a>> {
    construct::begin(m, call, kind).inspect(|node| node.writers.set(Some(writers)))
}

fn own_fragment<'a>(m: &Machine<'a>, node: &'a Node<'a>) -> Outcome<'a> {
    node.writers.get().map_or_else(|| write_nothing(m, node), |writers| (writers.fragment)(m, node))
}

fn own_attributes<'a>(m: &Machine<'a>, node: &'a Node<'a>) -> Outcome<'a> {
    node.writers.get().map_or_else(|| write_nothing(m, node), |writers| (writers.attributes)(m, node))
}

pub fn write_nothing<'a>(m: &Machine<'a>, _: &'a Node<'a>) -> Outcome<'a> {
    Ok(object(m, []))
}
