//! `TerraformProvider`.

use super::address::{TYPE, provider_alias};
use super::interop::{object, options, property, received, under};
use super::merge::{merged, snake_keys};
use super::{arguments, attribute, construct, element, naming, requirement};
use crate::synth::machine::{
    Call, Class, Found, Machine, Native, Node, NodeKind, Outcome, TokenKind, Value, Writers, typescript_name,
};

const SOURCE: &str = "terraformProviderSource";
const VERSION: &str = "<version>";

pub fn class<'a>(m: &Machine<'a>) -> &'a Class<'a> {
    construct::subclass(m, "TerraformProvider", element::class(m), begin, member)
}

pub fn begin<'a>(m: &Machine<'a>, call: &Call<'a>) -> Outcome<'a> {
    let node = element::begin(m, call, NodeKind::Provider, Writers { fragment, attributes: arguments::written })?;
    let options = options(m, call, 2)?;
    let (name, source, version) = match node.binding() {
        Some(binding) => (binding.bindings.provider, binding.bindings.source(m).into(), Value::Undefined),
        None => {
            let made_for = options.field("terraformGeneratorMetadata");
            let version = property(m, made_for, "providerVersion")?.given().unwrap_or(property(
                m,
                made_for,
                "providerVersionConstraint",
            )?);
            (m.inlined_text(options.field(TYPE))?, options.field(SOURCE), version)
        }
    };
    let alias = options.remove("alias").filter(|_| node.binding().is_some());
    for (setting, value) in [(TYPE, name.into()), (SOURCE, source), (VERSION, version), ("alias", alias.into())] {
        node.settings.set(setting, value);
    }
    node.stack(m)?.settings.set(requirement::construct_key(m, name), true);
    arguments::set_all(m, node, options).map(|()| Value::Undefined)
}

/// A provider's getters give what was set.
fn member<'a>(m: &Machine<'a>, this: Value<'a>, spelled: &'a str) -> Found<'a> {
    let (Some(node), name) = (this.as_node(), typescript_name(m, spelled)) else { return Ok(None) };
    match name {
        "functions" => {
            Ok(Some(m.builtin_object("ProviderFunctions", function, [("<provider>", node.settings.field(TYPE))])))
        }
        "aliasInput" | "_alias" if node.binding().is_some() && (name != "_alias" || !m.is_python()) => {
            Ok(Some(node.settings.field("alias")))
        }
        _ if element::is_reserved(m, this, spelled)? => Ok(None),
        _ if arguments::takes(m, node, name) => received(m, node.inputs.field(name)).map(Some),
        _ => attribute::member(m, this, node.binding().map(|binding| binding.fields), name),
    }
}

fn function<'a>(m: &Machine<'a>, this: Value<'a>, spelled: &'a str) -> Found<'a> {
    let run: Native = |m, call| {
        let name =
            format!("provider::{}::{}", m.to_text(call.this.field("<provider>"))?, naming::derived_name(call.name));
        Ok(TokenKind::Call(m.keep(name), m.items(received(m, m.list(call.from(0)))?)?).token(m))
    };
    Ok(naming::may_be_generated(spelled).then(|| m.native(typescript_name(m, spelled), this, run)))
}

fn fragment<'a>(m: &Machine<'a>, node: &'a Node<'a>) -> Outcome<'a> {
    let arguments = snake_keys(m, arguments::with_dynamic_blocks(m, element::attributes(m, node)?)?)?;
    let block = merged(
        m,
        [arguments, node.overrides.into(), object(m, provider_alias(m, node)?.map(|alias| ("alias", alias.into())))],
    )?;
    let version = match node.binding() {
        Some(binding) => binding.bindings.version(m, node)?.into(),
        None => node.settings.field(VERSION),
    };
    let name = node.setting(TYPE);
    Ok(object(
        m,
        [
            ("terraform", requirement::entry(m, name, node.settings.field(SOURCE), version)),
            ("provider", under(m, &[name], m.list([block.into()]))),
        ],
    ))
}
