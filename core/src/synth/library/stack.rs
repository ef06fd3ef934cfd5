//! `App` and `TerraformStack`.

use super::construct::{self, node_of, objects};
use super::context::CONTEXT_VARIABLE;
use super::cross_stack::{DEPENDENCIES, depend, depends_on};
use super::interop::{fields, options};
use super::{address, backend, element, synthesize};
use crate::source::{Code, path};
use crate::synth::machine::{
    Call, Class, Found, Machine, Native, NodeKind, Origin, Outcome, OutsideValue, Value, typescript_name,
};

pub fn app_class<'a>(m: &Machine<'a>) -> &'a Class<'a> {
    construct::subclass(m, "App", construct::class(m), begin_app, |m, this, name| match name {
        "outdir" => Ok(this.as_node().map(|app| app.settings.field(name))),
        "synth" => {
            m.method(name, this, |m, call| synthesize::app(m, node_of(m, call.this)?).map(|()| Value::Undefined))
        }
        _ => Ok(None),
    })
}

/// Adds the context that the library's `synth` command would add to the program's own.
fn begin_app<'a>(m: &Machine<'a>, call: &Call<'a>) -> Outcome<'a> {
    let (project, options) = (m.context.project, options(m, call, 0)?);
    let app = construct::attach(m, call.this, None, "", NodeKind::App)?;
    app.settings.set(
        "outdir",
        options.field("outdir").given().unwrap_or(project.output.as_deref().unwrap_or("cdktf.out").into()),
    );
    let stated = m.standard().parse_json(m, &serde_json::Value::from(project.context.clone()).to_string())?;
    for (key, value) in fields(m, options.field("context"))?.into_iter().chain(fields(m, stated)?) {
        app.context.set(key, value);
    }
    let source = OutsideValue::new(CONTEXT_VARIABLE, Origin::Environment, m.span.get());
    if let Some(Value::Text(text)) = m.outside.assigned.get(CONTEXT_VARIABLE).or_else(|| m.supplied(source)) {
        fields(m, m.standard().parse_json(m, text)?)?.into_iter().for_each(|(key, value)| app.context.set(key, value));
    }
    let local = project.modules.iter().map(|module| module.source.as_str()).filter(|source| source.starts_with('.'));
    if local.clone().next().is_some() {
        app.context.set("cdktfRelativeModules", m.texts(local));
    }
    app.context.set("cdktfJsonPath", m.text(format!("/{}", path::join(&project.folder, "cdktf.json"))));
    Ok(Value::Undefined)
}

/// The members of `Testing` that make an app.
pub fn testing_statics<'a>(m: &Machine<'a>, this: Value<'a>, spelled: &'a str) -> Found<'a> {
    let run: Native = match typescript_name(m, spelled) {
        "app" => |m, call| Ok(construct::make(m, app_class(m), [options(m, call, 0)?.into()])?.object),
        "stubVersion" | "fakeCdktfJsonPath" => |_, call| Ok(call.named(0, "app")),
        _ => return Ok(None),
    };
    m.method(spelled, this, run)
}

pub fn class<'a>(m: &Machine<'a>) -> &'a Class<'a> {
    let initialize: Native = |m, call| match construct::begin(m, call, NodeKind::Stack)?.id {
        id if path::is_name(id)
            && !id.contains(|character: char| character.is_whitespace() || "*?[]{}!".contains(character)) =>
        {
            Ok(Value::Undefined)
        }
        id => Err(m.refuse(Code::InvalidConstructId, format!("A stack cannot be named {id:?}."))),
    };
    construct::subclass(m, "TerraformStack", construct::class(m), initialize, member)
}

fn member<'a>(m: &Machine<'a>, this: Value<'a>, spelled: &'a str) -> Found<'a> {
    let (Some(stack), name) = (this.as_node(), typescript_name(m, spelled)) else { return Ok(None) };
    let run: Native = match name {
        DEPENDENCIES => return Ok(Some(m.list(stack.listed(DEPENDENCIES)))),
        "addOverride" => |m, call| element::add_override(m, call),
        "addDependency" => |m, call| {
            depend(m, node_of(m, call.this)?, node_of(m, call.named(0, "dependency"))?).map(|()| Value::Undefined)
        },
        "dependsOn" => {
            |m, call| depends_on(m, node_of(m, call.this)?, node_of(m, call.named(0, "stack"))?).map(Value::from)
        }
        "allProviders" => |m, call| {
            Ok(objects(
                m,
                node_of(m, call.this)?.elements(m)?.into_iter().filter(|node| node.kind == NodeKind::Provider),
            ))
        },
        "ensureBackendExists" => |m, call| Ok(backend::of_stack(m, node_of(m, call.this)?)?.object),
        "getLogicalId" | "allocateLogicalId" => |m, call| {
            let subject = call.named(0, "tf_element");
            let node = node_of(m, subject.as_node().map_or(subject.field(construct::CONSTRUCT), |_| subject))?;
            let names = ["allocateLogicalId", "_allocate_logical_id"];
            let own = if call.name == "getLogicalId" {
                node_of(m, call.this)?.overridden(m, names, &[subject])?
            } else {
                None
            };
            own.map_or_else(|| address::hashed_id(m, node).map(Value::Text), Ok)
        },
        "toTerraform" => |m, call| synthesize::configuration(m, node_of(m, call.this)?),
        _ => return Ok(None),
    };
    m.method(name, this, run)
}
