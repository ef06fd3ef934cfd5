//! Backends, and the data sources that read another state.

use super::address::{self, PREFIX, logical_id};
use super::construct::{self, node_of};
use super::element;
use super::interop::{argument, is_truthy, name_argument, object, options, under};
use super::merge::{merged, snake_keys};
use super::token::named_type;
use crate::schema::Type;
use crate::schema::naming::pascal_case;
use crate::source::{Code, path};
use crate::synth::machine::{
    Builtin, Call, Class, Found, Machine, Native, Node, NodeKind, Outcome, Result, Value, Writers, typed,
    typescript_name,
};

const NAME: &str = "<backend>";

/// The backends that the library has classes for. Some are only in old releases.
const BACKENDS: [&str; 16] = [
    "artifactory",
    "azurerm",
    "cloud",
    "consul",
    "cos",
    "etcd",
    "etcdv3",
    "gcs",
    "http",
    "local",
    "manta",
    "oss",
    "pg",
    "remote",
    "s3",
    "swift",
];

/// The backends whose remote state follows the selected workspace.
const WITH_WORKSPACES: [&str; 6] = ["azurerm", "consul", "cos", "gcs", "local", "s3"];

/// The library's class of this name, if it is for a backend or a remote state.
pub fn export<'a>(m: &Machine<'a>, name: &'a str) -> Option<&'a Class<'a>> {
    let known = |stem: &str| BACKENDS.into_iter().find(|backend| stem.eq_ignore_ascii_case(backend));
    let base = || construct::subclass(m, "TerraformBackend", element::class(m), begin, |_, _, _| Ok(None));
    let reader = || construct::subclass(m, "TerraformRemoteState", element::class(m), begin_reader, reader_member);
    let named = |base: &'a Class<'a>, backend: &'a str| {
        let class = m.class(name, Some(base), Builtin::default());
        class.statics.set(NAME, backend);
        class
    };
    match name {
        "TerraformBackend" => Some(base()),
        "TerraformRemoteState" => Some(reader()),
        "DataTerraformRemoteState" => Some(named(reader(), "remote")),
        "NamedRemoteWorkspace" | "NamedCloudWorkspace" => {
            Some(workspaces(m, name, |m, call| set_workspaces(m, call, "name")))
        }
        "PrefixedRemoteWorkspaces" => Some(workspaces(m, name, |m, call| set_workspaces(m, call, "prefix"))),
        "TaggedCloudWorkspaces" => Some(workspaces(m, name, |m, call| set_workspaces(m, call, "tags"))),
        _ => match name.strip_prefix("DataTerraformRemoteState") {
            Some(stem) => known(stem).map(|backend| named(reader(), backend)),
            None => known(name.strip_suffix("Backend")?).map(|backend| named(base(), backend)),
        },
    }
}

fn workspaces<'a>(m: &Machine<'a>, name: &'a str, initialize: Native<'a>) -> &'a Class<'a> {
    let base = m.class("Workspaces", None, Builtin::default());
    m.class(name, Some(base), Builtin { initialize: Some(initialize), ..Builtin::default() })
}

fn set_workspaces<'a>(m: &Machine<'a>, call: &Call<'a>, key: &'static str) -> Outcome<'a> {
    m.set_member(call.this, key, argument(m, call, 0, key)?)?;
    m.set_member(call.this, "project", argument(m, call, 1, "project")?).map(|()| Value::Undefined)
}

fn name_of_class(construct: Value<'_>) -> Option<Value<'_>> {
    construct.as_object()?.class.lineage().find_map(|class| class.statics.get(NAME))
}

fn begin<'a>(m: &Machine<'a>, call: &Call<'a>) -> Outcome<'a> {
    let Some(name) = name_of_class(call.this) else {
        element::begin(m, call, NodeKind::Backend, Writers { fragment, attributes })?
            .settings
            .set(NAME, name_argument(m, call, 2, "name")?);
        return Ok(Value::Undefined);
    };
    let node =
        construct::attach(m, call.this, Some(node_of(m, call.named(0, "scope"))?), "backend", NodeKind::Backend)?;
    node.writers.set(Some(Writers { fragment, attributes }));
    node.settings.set(NAME, name);
    m.extend(node.inputs, options(m, call, 1)?.entries());
    if name.is("local".into()) && !is_truthy(node.inputs.field("path")) {
        let file = path::join(&m.context.project.folder, &format!("terraform.{}.tfstate", node.stack(m)?.id));
        node.inputs.set("path", m.text(format!("/{file}")));
    }
    Ok(Value::Undefined)
}

/// A stack's backend. A stack without one gets the local backend.
pub fn of_stack<'a>(m: &Machine<'a>, stack: &'a Node<'a>) -> Result<'a, &'a Node<'a>> {
    let local =
        || construct::make(m, export(m, "LocalBackend").ok_or_else(|| m.unsupported("LocalBackend"))?, [stack.object]);
    stack.elements(m)?.into_iter().find(|node| node.kind == NodeKind::Backend).map_or_else(local, Ok)
}

fn attributes<'a>(m: &Machine<'a>, node: &'a Node<'a>) -> Outcome<'a> {
    snake_keys(m, node.inputs.into())
}

fn fragment<'a>(m: &Machine<'a>, node: &'a Node<'a>) -> Outcome<'a> {
    let body = merged(m, [element::attributes(m, node)?, node.overrides.into()])?;
    Ok(match node.setting(NAME) {
        "cloud" => under(m, &["terraform", "cloud"], body),
        name => under(m, &["terraform", "backend", name], body),
    })
}

pub fn metadata<'a>(m: &Machine<'a>, node: &'a Node<'a>) -> Value<'a> {
    let is_hosted = node
        .inputs
        .field("hostname")
        .as_text()
        .is_none_or(|host| host.is_empty() || host.starts_with("app.terraform.io"));
    let cloud = matches!(node.setting(NAME), "cloud" | "remote").then_some(if is_hosted { "tfc" } else { "tfe" });
    object(m, [("backend", node.settings.field(NAME)), ("cloud", cloud.into())])
}

/// The data source in `user` that reads the state of `home`.
pub fn reader<'a>(m: &Machine<'a>, home: &'a Node<'a>, user: &'a Node<'a>, id: &'a str) -> Result<'a, &'a Node<'a>> {
    let backend = of_stack(m, home)?;
    let names = ["getRemoteStateDataSource", "get_remote_state_data_source"];
    if let Some(own) = backend.overridden(m, names, &[user.object, id.into(), home.path.into()])? {
        return node_of(m, own);
    }
    let (name, mut arguments) = (backend.setting(NAME), backend.inputs.fields());
    if name == "cloud" {
        let workspace = backend.inputs.field("workspaces").field("name").given();
        let workspace = workspace.ok_or_else(|| {
            m.refuse(
                Code::UnnamedCloudWorkspace,
                format!("Another stack reads {}, whose workspace has no name.", home.id),
            )
        })?;
        arguments.push(("workspaces", under(m, &["name"], workspace)));
    }
    arguments.extend(WITH_WORKSPACES.contains(&name).then_some(("workspace", "${terraform.workspace}".into())));
    let class =
        m.keep(format!("DataTerraformRemoteState{}", pascal_case(if name == "cloud" { "remote" } else { name })));
    let class =
        export(m, class).ok_or_else(|| m.unsupported(format!("a reference to a stack with the backend {name}")))?;
    construct::make(m, class, [user.object, id.into(), object(m, arguments)])
}

fn begin_reader<'a>(m: &Machine<'a>, call: &Call<'a>) -> Outcome<'a> {
    let node = element::begin(
        m,
        call,
        NodeKind::RemoteState,
        Writers { fragment: remote_state_fragment, attributes: element::write_nothing },
    )?;
    let of_class = name_of_class(call.this);
    node.settings.set(NAME, of_class.unwrap_or_else(|| call.named(2, "backend")));
    node.settings.set(PREFIX, "data.terraform_remote_state");
    m.extend(node.inputs, options(m, call, if of_class.is_some() { 2 } else { 3 })?.entries());
    Ok(Value::Undefined)
}

fn reader_member<'a>(m: &Machine<'a>, this: Value<'a>, spelled: &'a str) -> Found<'a> {
    let name = typescript_name(m, spelled);
    let run: Native = |m, call| {
        let output = address::reference(
            m,
            node_of(m, call.this)?,
            &format!(".outputs.{}", name_argument(m, call, 0, "output")?),
        )?;
        Ok(typed(m, output, &call.name.strip_prefix("get").and_then(named_type).unwrap_or(Type::Any)))
    };
    Ok(name.strip_prefix("get").and_then(named_type).map(|_| m.native(name, this, run)))
}

fn remote_state_fragment<'a>(m: &Machine<'a>, node: &'a Node<'a>) -> Outcome<'a> {
    let (own, rest): (Vec<_>, Vec<_>) =
        node.inputs.fields().into_iter().partition(|(name, _)| matches!(*name, "workspace" | "defaults"));
    let body =
        own.into_iter().chain([("backend", node.settings.field(NAME)), ("config", snake_keys(m, object(m, rest))?)]);
    let body = merged(m, [object(m, body), node.overrides.into()])?;
    Ok(under(m, &["data", "terraform_remote_state", logical_id(m, node)?], body))
}
