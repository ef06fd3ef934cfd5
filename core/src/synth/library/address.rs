//! The logical ID and the Terraform address of an element, and references to it.

use super::interop::{self, is_truthy};
use crate::cdk;
use crate::config::Version;
use crate::source::Code;
use crate::synth::machine::{Machine, Node, NodeKind, Outcome, Result, TokenKind, Value, as_string};

pub const TYPE: &str = "terraformResourceType";

/// The logical ID is stored on first use, and does not change after that.
const LOGICAL_ID: &str = "<logical ID>";

pub const ID_OVERRIDE: &str = "<ID override>";

/// The setting for the start of an element's address.
pub const PREFIX: &str = "<prefix>";

/// Before this release, a logical ID depended on two flags of the context.
const PLAIN_IDS_SINCE: Version = Version([0, 17, 0]);

pub fn logical_id<'a>(m: &Machine<'a>, node: &'a Node<'a>) -> Result<'a, &'a str> {
    if let Some(Value::Text(id)) = node.settings.get(LOGICAL_ID) {
        return Ok(id);
    }
    let id = match node.setting(ID_OVERRIDE) {
        "" => allocated_id(m, node)?,
        chosen => chosen,
    };
    node.settings.set(LOGICAL_ID, id);
    Ok(id)
}

/// The logical ID that the stack allocates. A program may override the stack's methods for this.
pub fn allocated_id<'a>(m: &Machine<'a>, node: &'a Node<'a>) -> Result<'a, &'a str> {
    let (stack, subject) =
        (node.stack(m)?, if node.kind.is_element() { node.object } else { m.member(node.object, "node")? });
    for names in [["getLogicalId", "get_logical_id"], ["allocateLogicalId", "_allocate_logical_id"]] {
        if let Some(id) = stack.overridden(m, names, &[subject])? {
            return m.inlined_text(id);
        }
    }
    hashed_id(m, node)
}

pub fn hashed_id<'a>(m: &Machine<'a>, node: &'a Node<'a>) -> Result<'a, &'a str> {
    let (project, looks_old) = (m.context.project, m.library.has_flat_imports.get());
    let is_old = match project.packages(m.context.workspace).get("cdktf").map(|cdktf| &cdktf.releases) {
        Some(releases) if *releases.end() < PLAIN_IDS_SINCE => true,
        Some(releases) if *releases.start() >= PLAIN_IDS_SINCE => false,
        _ => looks_old && !project.is_snippet,
    };
    let has_flag = |flag: &str| !is_old || is_truthy(node.context_value(flag));
    let last = if has_flag("excludeStackIdFromLogicalIds") { NodeKind::Stack } else { NodeKind::App };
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
        Some(node) if node.kind == NodeKind::Provider => provider_address(m, node).map(Value::Text),
        Some(node) if node.settings.field(PREFIX).as_text().is_some() => Ok(as_string(m, reference(m, node, "")?)),
        Some(node) if node.kind.is_element() => {
            Err(m.refuse(Code::InvalidConstructReference, format!("Nothing can refer to {}.", node.path)))
        }
        _ if construct.is_nullish() || construct.as_text().is_some() => Ok(Value::Undefined),
        _ => m.find_member(construct, "fqn").map(Value::from),
    }
}

/// A reference to an element, with `rest` after its address.
pub fn reference<'a>(m: &Machine<'a>, node: &'a Node<'a>, rest: &str) -> Outcome<'a> {
    Ok(TokenKind::Reference(m.keep(format!("{}{rest}", address(m, node)?)), Some(node.stack(m)?)).token(m))
}

/// A reference to an attribute of a resource or an output of a module. With `forEach`, it covers every instance.
pub fn attribute<'a>(m: &Machine<'a>, node: &'a Node<'a>, path: &str) -> Outcome<'a> {
    reference(m, node, &format!("{}.{path}", if node.settings.field("forEach").is_nullish() { "" } else { ".*" }))
}

pub fn dependencies<'a>(m: &Machine<'a>, constructs: Value<'a>) -> Outcome<'a> {
    interop::mapped(m, constructs, &|construct| Ok(as_string(m, TokenKind::Dependency(construct).token(m))))
}

pub fn provider_alias<'a>(m: &Machine<'a>, node: &'a Node<'a>) -> Result<'a, Option<&'a str>> {
    m.member(node.object, "alias")?.given().map(|alias| m.inlined_text(alias)).transpose()
}

/// `aws` or `aws.west`
pub fn provider_address<'a>(m: &Machine<'a>, node: &'a Node<'a>) -> Result<'a, &'a str> {
    Ok(provider_alias(m, node)?.map_or(node.setting(TYPE), |alias| m.keep(format!("{}.{alias}", node.setting(TYPE)))))
}
