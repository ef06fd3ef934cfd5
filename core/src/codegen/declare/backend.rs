//! Backends, and the data source that reads another state through a backend.

use super::constructor::NewConstruct;
use crate::cdk::Library;
use crate::cdk::surface::{self, Backend};
use crate::codegen::body::{Bodies, Site, overridden_note, unique_body, untyped};
use crate::codegen::express::{Context, Expressions};
use crate::codegen::names::Role;
use crate::codegen::program::{Package, Property, Symbol, Value};
use crate::codegen::symbols::Getters;
use crate::config::language::Reading;
use crate::config::{Block, Body, Expr, Mode, ResourceAddress};
use crate::json::spelling;
use crate::schema::{Fields, Type, as_body};

/// Declares a `backend` or `cloud` block with its class. Returns `false` if the library has no class for it.
pub fn declare(bodies: &mut Bodies<'_>, block: &Block) -> bool {
    let name = block.labels.first().map_or("cloud", String::as_str);
    let is_named_right = (block.keyword == "cloud") == (name == "cloud");
    let Some(backend) = surface::backend(bodies.expressions.symbols.library, name).filter(|_| is_named_right) else {
        return false;
    };
    let site = Site::library(&["terraform", &block.keyword], "");
    let (properties, comments) =
        bodies.with_comments(&block.comments, |bodies| properties(bodies, name, &backend.fields, &block.body, &site));
    if name == "local" && !block.body.sets("path") {
        // The class would add a path of its own.
        bodies.overrides.delete("path".to_owned());
    }
    let class = Symbol::new(Package::Library, backend.class);
    let construct = Value::New(class, vec![Value::This, Value::properties(properties)]);
    let candidates = vec!["backend".to_owned(), "state_backend".to_owned()];
    let variable = bodies.expressions.emitter.declare_commented(Role::Construct, candidates, construct, comments);
    bodies.apply_overrides(&Value::Variable(variable));
    true
}

/// A `terraform_remote_state` that one of the library's classes can express. These classes take no meta-arguments.
pub struct RemoteState<'a> {
    body: &'a Body,
    backend_name: &'a str,
    backend: Backend,
    /// The argument `config`.
    settings: Body,
    /// The fields that the classes of all backends have.
    common_fields: Fields,
}

impl<'a> RemoteState<'a> {
    pub fn of(resource: &ResourceAddress, body: &'a Body, library: Library) -> Option<Self> {
        let is_remote_state = resource.mode == Mode::Data && resource.type_name == "terraform_remote_state";
        let is_known = |name: &str| matches!(name, "backend" | "config" | "workspace" | "defaults");
        if !is_remote_state || !body.items.iter().all(|item| is_known(item.name())) {
            return None;
        }
        let backend_name = body.text("backend").filter(|name| *name != "cloud")?;
        Some(Self {
            body,
            backend_name,
            backend: surface::backend(library, backend_name)?,
            settings: unique_body(body.value("config")?)?,
            common_fields: surface::fields("DataTerraformRemoteStateConfig")?,
        })
    }

    pub fn lower(self, expressions: Expressions<'_>) -> NewConstruct {
        const MERGED: [&str; 2] = ["backend", "config"];
        for attribute in MERGED.iter().filter_map(|name| self.body.attribute(name)) {
            expressions.emitter.defer_comments(&attribute.comments);
        }
        let mut bodies = Bodies::new(expressions);
        let site = Site::library(&["data", "config"], "config.");
        let mut properties = properties(&mut bodies, self.backend_name, &self.backend.fields, &self.settings, &site);
        properties.extend(bodies.properties(self.body, &self.common_fields, &Site::library(&["data"], ""), &MERGED));
        NewConstruct {
            class: Symbol::new(Package::Library, self.backend.remote_state_class),
            argument: Some(Value::properties(properties)),
            overrides: bodies.overrides,
            getters: Some(Getters::RemoteState),
        }
    }
}

fn properties(bodies: &mut Bodies<'_>, backend: &str, fields: &Fields, body: &Body, site: &Site<'_>) -> Vec<Property> {
    if backend != "cloud" && backend != "remote" {
        return bodies.properties(body, fields, site, &[]);
    }
    let mut properties = bodies.properties(body, fields, site, &["workspaces"]);
    let typed = typed_workspaces(&mut bodies.expressions, backend, body, site);
    properties.push(typed.unwrap_or_else(|| overridden_workspaces(bodies, backend, body, site)));
    properties
}

/// The property for `workspaces`, which is a block in a backend and an object in a remote state.
fn typed_workspaces(
    expressions: &mut Expressions<'_>,
    backend: &str,
    body: &Body,
    site: &Site<'_>,
) -> Option<Property> {
    let (workspaces, comments) = match body.blocks("workspaces").next() {
        Some(block) => (block.body.clone(), &block.comments),
        None => {
            body.attribute("workspaces").and_then(|argument| Some((as_body(&argument.value)?, &argument.comments)))?
        }
    };
    let (value, comments) =
        expressions.with_comments(comments, |expressions| workspace_selector(expressions, backend, &workspaces, site));
    Some(Property::new("workspaces", value?, comments))
}

/// The library has one class for each way to select workspaces.
fn workspace_selector(expressions: &mut Expressions<'_>, backend: &str, body: &Body, site: &Site<'_>) -> Option<Value> {
    let project = body.attribute("project").filter(|_| backend == "cloud");
    let has_one_selector = body.items.len() == 1 + usize::from(project.is_some());
    let selector = body.attributes().find(|attribute| attribute.name != "project").filter(|_| has_one_selector)?;
    let (class, wanted) = match (backend, selector.name.as_str()) {
        ("cloud", "name") => ("NamedCloudWorkspace", Type::String),
        ("cloud", "tags") if selector.value.as_elements().is_some() => {
            ("TaggedCloudWorkspaces", Type::list(Type::String))
        }
        ("remote", "name") => ("NamedRemoteWorkspace", Type::String),
        ("remote", "prefix") => ("PrefixedRemoteWorkspaces", Type::String),
        _ => return None,
    };
    for attribute in body.attributes() {
        expressions.emitter.defer_comments(&attribute.comments);
    }
    // Terraform evaluates the settings of a remote state, but not those of the stack's own backend.
    let is_own_backend = site.place.first() == Some(&"terraform");
    let mut argument = |expr: &Expr, wanted: &Type| match is_own_backend {
        true => expressions.value(&spelling::literal(expr, Reading::Literal), wanted, Context::Literal),
        false => expressions.value(expr, wanted, Context::Json),
    };
    let mut arguments = vec![argument(&selector.value, &wanted)];
    arguments.extend(project.map(|project| argument(&project.value, &Type::String)));
    Some(Value::New(Symbol::library(class), arguments))
}

/// A placeholder for `workspaces`, with an override that replaces or removes it.
fn overridden_workspaces(bodies: &mut Bodies<'_>, backend: &str, body: &Body, site: &Site<'_>) -> Property {
    let (path, groups) = (site.path_of("workspaces"), body.groups());
    let lower = |group| untyped::group(&mut bodies.expressions, "workspaces", group, &site.place, None);
    match groups.get("workspaces").and_then(lower) {
        Some((value, comments)) => bodies.overrides.set(path, value.into_any_token(), comments),
        None => bodies.overrides.delete(path),
    }
    let class = if backend == "cloud" { "NamedCloudWorkspace" } else { "NamedRemoteWorkspace" };
    Property::new("workspaces", Value::New(Symbol::library(class), vec![Value::text("")]), overridden_note())
}
