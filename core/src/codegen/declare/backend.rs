//! Backends, and the data source that reads another state through one.

use super::typed::Site;
use crate::cdk::surface::{self, Backend};
use crate::codegen::express::Context;
use crate::codegen::generator::Generator;
use crate::codegen::names::Role;
use crate::codegen::program::{Property, StatementKind, Symbol, Value};
use crate::config::language::Reading;
use crate::config::{Address, Block, Body, Declaration, Expr, Mode};
use crate::json::spelling;
use crate::schema::{Type, as_body};
use crate::source::Comments;

impl<'a> Generator<'a> {
    /// Declares a `backend` or `cloud` block with its class. `false` if the library has none for it.
    pub(super) fn backend(&mut self, block: &Block) -> bool {
        let is_cloud = block.keyword == "cloud";
        let name = block.labels.first().map_or("cloud", String::as_str);
        let Some(backend) = surface::backend(self.library, name).filter(|_| is_cloud == (name == "cloud")) else {
            return false;
        };
        let site = Site::library(&["terraform", &block.keyword], "");
        let (properties, comments) =
            self.with_comments(&block.comments, |this| this.backend_properties(name, &backend, &block.body, &site));
        if name == "local" && !block.body.sets("path") {
            // The class would add a path of its own.
            self.add_override("path".to_owned(), Value::Absent, Comments::default());
        }
        let variable = self.names.add(Role::Construct, vec!["backend".to_owned(), "state_backend".to_owned()]);
        let construct = Value::New(Symbol::library(&backend.class), vec![Value::This, Value::properties(properties)]);
        self.push(StatementKind::Let(variable, construct), comments);
        self.apply_overrides(&Value::Variable(variable));
        true
    }

    fn backend_properties(&mut self, name: &str, backend: &Backend, body: &Body, site: &Site) -> Vec<Property> {
        if name != "cloud" && name != "remote" {
            return self.properties(body, &backend.fields, site, &[]);
        }
        let mut properties = self.properties(body, &backend.fields, site, &["workspaces"]);
        let written = body.blocks("workspaces").next().map(|block| (block.body.clone(), &block.comments));
        let written = written.or_else(|| {
            body.attribute("workspaces").and_then(|attribute| Some((as_body(&attribute.value)?, &attribute.comments)))
        });
        let typed = written.and_then(|(body, comments)| {
            let (value, comments) = self.with_comments(comments, |this| this.workspaces(name, &body, site));
            Some(Property::new("workspaces", value?, comments))
        });
        properties.push(typed.unwrap_or_else(|| {
            let written = body
                .groups()
                .get("workspaces")
                .and_then(|group| self.untyped("workspaces", group, &site.place(), None));
            let (value, comments) = written.map_or((Value::Absent, Comments::default()), |(value, comments)| {
                (Value::library("Token", "asAny", [value]), comments)
            });
            self.add_override(format!("{}workspaces", site.path), value, comments);
            let class = if name == "cloud" { "NamedCloudWorkspace" } else { "NamedRemoteWorkspace" };
            Property::new(
                "workspaces",
                Value::New(Symbol::library(class), vec![Value::text("")]),
                super::typed::overridden(),
            )
        }));
        properties
    }

    fn workspaces(&mut self, backend: &str, body: &Body, site: &Site) -> Option<Value> {
        let project = body.attribute("project").filter(|_| backend == "cloud");
        let selector = body
            .attributes()
            .find(|attribute| attribute.name != "project")
            .filter(|_| body.items.len() == 1 + usize::from(project.is_some()))?;
        let (class, wanted) = match (backend, selector.name.as_str()) {
            ("cloud", "name") => ("NamedCloudWorkspace", Type::String),
            ("cloud", "tags") if selector.value.as_elements().is_some() => {
                ("TaggedCloudWorkspaces", Type::list(Type::String))
            }
            ("remote", "name") => ("NamedRemoteWorkspace", Type::String),
            ("remote", "prefix") => ("PrefixedRemoteWorkspaces", Type::String),
            _ => return None,
        };
        let is_own = site.place().first() == Some(&"terraform");
        body.attributes().for_each(|attribute| self.floating.absorb(&attribute.comments));
        let mut argument = |expr: &Expr, wanted: &Type| match is_own {
            true => self.value(&spelling::literal(expr, Reading::Literal), wanted, Context::Literal),
            false => self.value(expr, wanted, Context::Json),
        };
        let mut arguments = vec![argument(&selector.value, &wanted)];
        arguments.extend(project.map(|project| argument(&project.value, &Type::String)));
        Some(Value::New(Symbol::library(class), arguments))
    }

    /// The backend of a `terraform_remote_state` that the library's classes can say: they take no meta-arguments.
    pub(in crate::codegen) fn remote_state_backend(&self, declaration: &Declaration) -> Option<Backend> {
        declaration
            .resource()
            .filter(|resource| resource.mode == Mode::Data && resource.type_name == "terraform_remote_state")?;
        let body = &declaration.body;
        let is_plain =
            body.items.iter().all(|item| matches!(item.name(), "backend" | "config" | "workspace" | "defaults"));
        let has_names = body.value("config").and_then(super::typed::unique_body).is_some();
        surface::backend(self.library, body.text("backend").filter(|name| is_plain && has_names && *name != "cloud")?)
    }

    pub(super) fn remote_state(&mut self, address: &'a Address, declaration: &Declaration, backend: &Backend) {
        let body = &declaration.body;
        ["backend", "config"]
            .iter()
            .filter_map(|name| body.attribute(name))
            .for_each(|attribute| self.floating.absorb(&attribute.comments));
        let config = body.value("config").and_then(|config: &Expr| as_body(config)).unwrap_or_default();
        let mut properties = self.backend_properties(
            body.text("backend").unwrap_or_default(),
            backend,
            &config,
            &Site::library(&["data", "config"], "config."),
        );
        let common = surface::fields("DataTerraformRemoteStateConfig").unwrap_or_default();
        properties.extend(self.properties(body, &common, &Site::library(&["data"], ""), &["backend", "config"]));
        self.construct(address, Symbol::library(&backend.remote_state_class), Some(Value::properties(properties)));
    }
}
