//! `App` and `TerraformStack`, and references from one stack to another.

use super::construct::{self, Kind, node_of, objects};
use super::token::{Meaning, as_string};
use super::{Found, Node, backend, element, fields, object, options, synthesize, values};
use crate::source::{Code, path};
use crate::synth::machine::{Call, Class, Machine, Native, Origin, Outcome, Outsider, Result, Value};
use crate::synth::standard;

const DEPENDENCIES: &str = "dependencies";
const CONTEXT_VARIABLE: &str = "CDKTF_CONTEXT_JSON";

pub fn app_class<'a>(m: &Machine<'a>) -> &'a Class<'a> {
    construct::subclass(m, "App", construct::class(m), begin_app, |m, this, name| match name {
        "outdir" => Ok(this.as_node().map(|app| app.settings.field(name))),
        "synth" => {
            m.method(name, this, |m, call| synthesize::app(m, node_of(m, call.this)?).map(|()| Value::Undefined))
        }
        _ => Ok(None),
    })
}

/// The context is what the library's `synth` command would add to the program's own.
fn begin_app<'a>(m: &Machine<'a>, call: &Call<'a>) -> Outcome<'a> {
    let (project, options) = (m.setting.project, options(m, call, 0)?);
    let app = construct::attach(m, call.this, None, "", Kind::App)?;
    app.settings.set(
        "outdir",
        options.field("outdir").given().unwrap_or(project.output.as_deref().unwrap_or("cdktf.out").into()),
    );
    let stated = standard::parse_json(m, &serde_json::Value::from(project.context.clone()).to_string())?;
    for (key, value) in fields(m, options.field("context"))?.into_iter().chain(fields(m, stated)?) {
        app.context.set(key, value);
    }
    let source = Outsider::new(CONTEXT_VARIABLE, Origin::Environment, m.span.get());
    if let Some(Value::Text(text)) = m.outside.assigned.get(CONTEXT_VARIABLE).or_else(|| m.supplied(source)) {
        fields(m, standard::parse_json(m, text)?)?.into_iter().for_each(|(key, value)| app.context.set(key, value));
    }
    let local = project.modules.iter().map(|module| module.source.as_str()).filter(|source| source.starts_with('.'));
    if local.clone().next().is_some() {
        app.context.set("cdktfRelativeModules", m.texts(local));
    }
    app.context.set("cdktfJsonPath", m.text(format!("/{}", path::join(&project.folder, "cdktf.json"))));
    Ok(Value::Undefined)
}

/// Unless `cdktf.json` has a context, the library takes one from the environment, which may have this key.
pub fn context<'a>(m: &Machine<'a>, node: &'a Node<'a>, key: &str) -> Outcome<'a> {
    let value = node.context_value(key);
    if value.is_undefined() && !m.setting.project.has_context {
        m.known(m.environment_variable(CONTEXT_VARIABLE))?;
    }
    Ok(value)
}

/// The members of `Testing` that make an app.
pub fn testing_statics<'a>(m: &Machine<'a>, this: Value<'a>, spelled: &'a str) -> Found<'a> {
    let run: Native = match super::name(m, spelled) {
        "app" => |m, call| Ok(construct::make(m, app_class(m), [options(m, call, 0)?.into()])?.object),
        "stubVersion" | "fakeCdktfJsonPath" => |_, call| Ok(call.named(0, "app")),
        _ => return Ok(None),
    };
    m.method(spelled, this, run)
}

pub fn class<'a>(m: &Machine<'a>) -> &'a Class<'a> {
    let initialize: Native = |m, call| match construct::begin(m, call, Kind::Stack)?.id {
        id if path::is_name(id)
            && !id.contains(|letter: char| letter.is_whitespace() || "*?[]{}!".contains(letter)) =>
        {
            Ok(Value::Undefined)
        }
        id => Err(m.refuse(Code::InvalidConstructId, format!("A stack cannot be named {id:?}."))),
    };
    construct::subclass(m, "TerraformStack", construct::class(m), initialize, member)
}

fn member<'a>(m: &Machine<'a>, this: Value<'a>, spelled: &'a str) -> Found<'a> {
    let (Some(stack), name) = (this.as_node(), super::name(m, spelled)) else { return Ok(None) };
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
            Ok(objects(m, node_of(m, call.this)?.elements(m)?.into_iter().filter(|node| node.kind == Kind::Provider)))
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
            own.map_or_else(|| element::hashed_id(m, node).map(Value::Text), Ok)
        },
        "toTerraform" => |m, call| synthesize::configuration(m, node_of(m, call.this)?),
        _ => return Ok(None),
    };
    m.method(name, this, run)
}

fn depends_on<'a>(m: &Machine<'a>, stack: &'a Node<'a>, other: &'a Node<'a>) -> Result<'a, bool> {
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

fn depend<'a>(m: &Machine<'a>, stack: &'a Node<'a>, other: &'a Node<'a>) -> Result<'a, ()> {
    if depends_on(m, other, stack)? {
        return Err(m.refuse(Code::StackCycle, format!("The stacks {} and {} need each other.", stack.id, other.id)));
    }
    if !stack.listed(DEPENDENCIES).into_iter().any(|known| known.is(other.object)) {
        stack.add_to(m, DEPENDENCIES, other.object);
    }
    Ok(())
}

/// How `user` reads something of another stack: through an output there, and that stack's state.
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
            let options = [("value", Meaning::Reference(address, Some(home)).token(m)), ("sensitive", true.into())];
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
    let read = element::reference(m, state, &format!(".outputs.{}", element::logical_id(m, output)?))?;
    m.to_text(as_string(m, read))
}
