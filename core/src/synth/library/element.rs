//! `TerraformElement`: what every construct that writes something has, such as a name and overrides.

use super::construct::{self, Kind, node_of};
use super::token::{Meaning, as_string};
use super::{
    Found, Node, argument, arguments, attribute, backend, is_truthy, merge, module, object, private, provider,
    received, resource, values, word,
};
use crate::cdk;
use crate::config::{Mode, Version};
use crate::source::Code;
use crate::synth::machine::{Call, Class, Machine, Native, Outcome, Result, Value};

/// The name, once it has been asked for. It does not change after that.
const LOGICAL_ID: &str = "<logical ID>";
pub const ID_OVERRIDE: &str = "<ID override>";
/// What its address starts with.
pub const PREFIX: &str = "<prefix>";

/// Before it, an ID depended on two flags of the context.
const PLAIN_IDS_SINCE: Version = Version([0, 17, 0]);

pub fn class<'a>(m: &Machine<'a>) -> &'a Class<'a> {
    let initialize: Native = |m, call| {
        construct::begin(m, call, Kind::Element)?.settings.set(PREFIX, call.named(2, "element_type"));
        Ok(Value::Undefined)
    };
    construct::subclass(m, "TerraformElement", construct::class(m), initialize, member)
}

/// The settings that a program can read and set.
fn open_settings(kind: Kind) -> &'static [&'static str] {
    match kind {
        Kind::Resource(Mode::Managed) => &resource::META_ARGUMENTS,
        Kind::Resource(_) => &["dependsOn", "count", "provider", "lifecycle", "forEach"],
        Kind::Module => &["dependsOn", "forEach"],
        Kind::Provider => &["alias"],
        Kind::Output => &["value", "description", "sensitive", "dependsOn", "precondition"],
        Kind::Asset => &["assetHash", "type"],
        _ => &[],
    }
}

fn member<'a>(m: &Machine<'a>, this: Value<'a>, spelled: &'a str) -> Found<'a> {
    let (Some(node), name) = (this.as_node(), super::name(m, spelled)) else { return Ok(None) };
    let run: Native = match name {
        "fqn" => return address_of(m, this).map(Some),
        "friendlyUniqueId" => return Ok(Some(logical_id(m, node)?.into())),
        "cdktfStack" => return Ok(Some(node.stack(m)?.object)),
        "rawOverrides" => return Ok(Some(node.overrides.into())),
        "addOverride" => |m, call| add_override(m, call),
        "overrideLogicalId" | "resetOverrideLogicalId" => |m, call| {
            let id = argument(m, call, 0, "new_logical_id")?.given().map(|id| m.plain_text(id)).transpose()?;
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

/// The members of an element that are not a binding's, whatever a provider without a schema may have.
pub fn is_reserved<'a>(m: &Machine<'a>, this: Value<'a>, spelled: &'a str) -> Result<'a, bool> {
    Ok(super::name(m, spelled) == "node" || member(m, this, spelled)?.is_some())
}

pub fn add_override<'a>(m: &Machine<'a>, call: &Call<'a>) -> Outcome<'a> {
    let path = word(m, call, 0, "path")?;
    m.spend(path.len())?;
    // Each step of the path makes a table.
    m.has_room_for(path.matches('.').count().saturating_mul(256))?;
    merge::set_at(m, node_of(m, call.this)?.overrides, path, argument(m, call, 1, "value")?);
    Ok(Value::Undefined)
}

/// Says whether the member is the library's.
pub fn set_member<'a>(m: &Machine<'a>, node: &'a Node<'a>, spelled: &'a str, value: Value<'a>) -> Result<'a, bool> {
    let name = super::name(m, spelled);
    let stored = node.binding().map(|binding| private::set_property(m, node.object, binding.fields, name));
    let name = match (node.kind, name) {
        (Kind::Provider, "_alias") if !m.is_python() => "alias",
        _ => stored.transpose()?.flatten().unwrap_or(name),
    };
    match (node.kind, name) {
        (Kind::Module, "_variables" | "_providers") if !m.is_python() => {
            node.settings.set(name.trim_start_matches('_'), value);
        }
        _ if open_settings(node.kind).contains(&name) => node.settings.set(name, received(m, value)?),
        (Kind::Local, "expression") => node.settings.set(name, received(m, value)?),
        (Kind::Output, "staticId") => node.settings.set(ID_OVERRIDE, is_truthy(value).then_some(node.id)),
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

pub fn logical_id<'a>(m: &Machine<'a>, node: &'a Node<'a>) -> Result<'a, &'a str> {
    if node.settings.get(LOGICAL_ID).is_none() {
        let chosen = Some(node.setting(ID_OVERRIDE)).filter(|id| !id.is_empty());
        node.settings.set(LOGICAL_ID, chosen.map_or_else(|| allocated_id(m, node), Ok)?);
    }
    Ok(node.setting(LOGICAL_ID))
}

/// As the stack names it, which a program may override.
pub fn allocated_id<'a>(m: &Machine<'a>, node: &'a Node<'a>) -> Result<'a, &'a str> {
    let (stack, subject) =
        (node.stack(m)?, if node.kind.is_element() { node.object } else { m.member(node.object, "node")? });
    for names in [["getLogicalId", "get_logical_id"], ["allocateLogicalId", "_allocate_logical_id"]] {
        if let Some(id) = stack.overridden(m, names, &[subject])? {
            return m.plain_text(id);
        }
    }
    hashed_id(m, node)
}

pub fn hashed_id<'a>(m: &Machine<'a>, node: &'a Node<'a>) -> Result<'a, &'a str> {
    let (project, looks_old) = (m.setting.project, m.library.has_flat_imports.get());
    let is_old = match project.packages(m.setting.workspace).get("cdktf").map(|cdktf| &cdktf.releases) {
        Some(releases) if *releases.end() < PLAIN_IDS_SINCE => true,
        Some(releases) if *releases.start() >= PLAIN_IDS_SINCE => false,
        _ => looks_old && !project.is_loose,
    };
    let has_flag = |flag: &str| !is_old || is_truthy(node.context_value(flag));
    let last = if has_flag("excludeStackIdFromLogicalIds") { Kind::Stack } else { Kind::App };
    let mut ids: Vec<&str> = node.outwards().take_while(|scope| scope.kind != last).map(|scope| scope.id).collect();
    ids.reverse();
    if ids.iter().all(|id| *id == "Default") {
        return Err(m.refuse(
            Code::InvalidConstructId,
            "A construct that is directly in its stack cannot have the ID Default.",
        ));
    }
    Ok(m.keep(cdk::logical_id_with(&ids, has_flag("allowSepCharsInLogicalIds"))))
}

/// `aws_instance.web`
pub fn address<'a>(m: &Machine<'a>, node: &'a Node<'a>) -> Result<'a, &'a str> {
    Ok(m.keep(format!("{}.{}", node.setting(PREFIX), logical_id(m, node)?)))
}

/// `fqn`
pub fn address_of<'a>(m: &Machine<'a>, construct: Value<'a>) -> Outcome<'a> {
    match construct.as_node() {
        Some(node) if node.kind == Kind::Provider => provider::address(m, node).map(Value::Text),
        Some(node) if node.settings.field(PREFIX).as_text().is_some() => Ok(as_string(m, reference(m, node, "")?)),
        Some(node) if node.kind.is_element() => {
            Err(m.refuse(Code::InvalidConstructReference, format!("Nothing can refer to {}.", node.path)))
        }
        _ if construct.is_nullish() || construct.as_text().is_some() => Ok(Value::Undefined),
        _ => m.find_member(construct, "fqn").map(Value::from),
    }
}

/// A reference to it, with `rest` after its address.
pub fn reference<'a>(m: &Machine<'a>, node: &'a Node<'a>, rest: &str) -> Outcome<'a> {
    Ok(Meaning::Reference(m.keep(format!("{}{rest}", address(m, node)?)), Some(node.stack(m)?)).token(m))
}

/// An attribute of a resource or an output of a module: of every instance, if it has `forEach`.
pub fn attribute<'a>(m: &Machine<'a>, node: &'a Node<'a>, path: &str) -> Outcome<'a> {
    reference(m, node, &format!("{}.{path}", if node.settings.field("forEach").is_nullish() { "" } else { ".*" }))
}

pub fn dependencies<'a>(m: &Machine<'a>, constructs: Value<'a>) -> Outcome<'a> {
    super::mapped(m, constructs, &|construct| Ok(as_string(m, Meaning::Dependency(construct).token(m))))
}

/// Its part of the stack's configuration, with tokens.
pub fn fragment<'a>(m: &Machine<'a>, node: &'a Node<'a>) -> Outcome<'a> {
    m.span.set(node.span);
    node.overridden(m, ["toTerraform", "to_terraform"], &[])?.map_or_else(|| own_fragment(m, node), Ok)
}

fn own_fragment<'a>(m: &Machine<'a>, node: &'a Node<'a>) -> Outcome<'a> {
    match node.kind {
        Kind::Provider => provider::fragment(m, node),
        Kind::Resource(mode) => resource::fragment(m, node, mode),
        Kind::Import => resource::import_fragment(m, node),
        Kind::Variable | Kind::Local | Kind::Output => values::fragment(m, node),
        Kind::Module => module::fragment(m, node),
        Kind::Backend => backend::fragment(m, node),
        Kind::RemoteState => backend::remote_state_fragment(m, node),
        Kind::Element | Kind::Construct | Kind::App | Kind::Stack | Kind::Asset => Ok(object(m, [])),
    }
}

/// Its arguments, by Terraform's names.
pub fn attributes<'a>(m: &Machine<'a>, node: &'a Node<'a>) -> Outcome<'a> {
    node.overridden(m, ["synthesizeAttributes", "_synthesize_attributes"], &[])?
        .map_or_else(|| own_attributes(m, node), Ok)
}

fn own_attributes<'a>(m: &Machine<'a>, node: &'a Node<'a>) -> Outcome<'a> {
    match (node.kind, node.binding()) {
        (Kind::Module, _) => module::attributes(m, node),
        (Kind::Backend, _) => backend::attributes(m, node),
        (Kind::Variable | Kind::Output, _) => values::attributes(m, node),
        (_, Some(binding)) => arguments::written(m, node.inputs, binding),
        _ => Ok(object(m, [])),
    }
}

/// A value under a path of keys.
pub fn under<'a>(m: &Machine<'a>, keys: &[&'a str], value: impl Into<Value<'a>>) -> Value<'a> {
    keys.iter().rev().fold(value.into(), |inner, key| object(m, [(*key, inner)]))
}

/// What goes under a block's `//`.
pub fn note<'a>(m: &Machine<'a>, node: &'a Node<'a>) -> Outcome<'a> {
    Ok(under(
        m,
        &["//", "metadata"],
        object(m, [("path", node.path.into()), ("uniqueId", logical_id(m, node)?.into())]),
    ))
}
