//! A CloudFormation stack as blue.

mod resolve;
mod yaml;

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Map, Value as Json};
use twinform_assets::CLOUDFORMATION_TYPES;

use super::state::found;
use super::{Instance, Inventory, Need, Resource};
use crate::catalog;
use crate::graph::Arguments;
use crate::input::read_text;
use crate::source::{Diagnostic, Workspace, limits, path};
use resolve::{Unresolved, mentions};

/// `describe-stack-resources` stops here, so a resource that it lacks may still exist.
const MOST_DESCRIBED: usize = 100;

pub struct Template {
    document: Json,
    /// From `describe-stack-resources`: the physical IDs by the logical ones.
    ids: Option<BTreeMap<String, String>>,
    pub stack_name: Option<String>,
    /// On resolving functions.
    spent: std::cell::Cell<usize>,
}

impl Template {
    pub fn read(workspace: &dyn Workspace, file: &str, described: Option<&str>) -> Result<Self, Diagnostic> {
        let remedy = "Give a configuration, a state, or a CloudFormation template.";
        let document = parse(workspace, file, remedy)?;
        if !document.get("Resources").is_some_and(Json::is_object) {
            return Err(Diagnostic::error(None, format!("{} has no Resources.", path::file_name(file)), remedy));
        }
        let mut template = Self { document, ids: None, stack_name: None, spent: 0.into() };
        let looped = template.section("Resources").any(|(name, _)| name.starts_with("Fn::"));
        if let Some(transform) = template.document.get("Transform").cloned().or(looped.then(|| "Fn::ForEach".into())) {
            let remedy =
                "Give the result: aws cloudformation get-template --template-stage Processed --query TemplateBody";
            return Err(Diagnostic::error(
                None,
                format!("The template's transform {transform} cannot be resolved."),
                remedy,
            ));
        }
        let is_typed = |body: &Json| body.get("Type").and_then(Json::as_str).is_some_and(|name| !name.is_empty());
        if let Some((name, _)) = template.section("Resources").find(|(_, body)| !is_typed(body)) {
            return Err(Diagnostic::error(None, format!("The template's resource {name} has no Type."), remedy));
        }
        if let Some(file) = described {
            let remedy = "Give the output of \"aws cloudformation describe-stack-resources\", as JSON.";
            let document = parse(workspace, file, remedy)?;
            let rows =
                ["StackResources", "StackResourceSummaries"].iter().find_map(|key| document.get(key)?.as_array());
            let message = || format!("{} lists no resources of a stack.", path::file_name(file));
            let rows = rows.ok_or_else(|| Diagnostic::error(None, message(), remedy))?;
            let text = |row: &Json, key: &str| Some(row.get(key)?.as_str()?.to_owned());
            template.stack_name = rows.first().and_then(|row| text(row, "StackName"));
            let ids = rows.iter().filter_map(|row| text(row, "LogicalResourceId").zip(text(row, "PhysicalResourceId")));
            template.ids = Some(ids.collect());
        }
        Ok(template)
    }

    /// A resource's address is its logical ID.
    pub fn inventory(&self, warnings: &mut Vec<Diagnostic>) -> Inventory {
        let types: BTreeMap<&str, Vec<&'static str>> = catalog::rows(CLOUDFORMATION_TYPES)
            .filter_map(|row| Some((*row.first()?, row.get(1..)?.to_vec())))
            .collect();
        let exists = |(name, body): &(&String, &Json)| {
            let is_listed =
                self.ids.as_ref().filter(|ids| ids.len() != MOST_DESCRIBED).map(|ids| ids.contains_key(*name));
            body.get("Condition").is_none() || is_listed != Some(false)
        };
        let declared = Vec::from_iter(self.section("Resources").filter(exists));
        let positions: BTreeMap<&str, usize> = declared.iter().map(|(name, _)| name.as_str()).zip(0..).collect();
        let resource = |(name, body): &(&String, &Json)| {
            let own_type = body.get("Type").and_then(Json::as_str).unwrap_or_default();
            let (type_name, settings) =
                types.get(own_type).and_then(|row| row.split_first()).unwrap_or((&own_type, &[]));
            let properties = Vec::from_iter(settings.iter().filter_map(|setting| setting.split_once('=')));
            let attributes = self.attributes(name, body, &properties, warnings);
            let mut resource =
                Resource::new((*name).clone(), type_name, vec![Instance::lone(name, type_name, attributes)]);
            let after =
                found(body, "DependsOn").into_iter().flat_map(|it| it.as_array().map_or(vec![it], Vec::from_iter));
            let mut needed = Vec::from_iter(after.filter_map(|it| Some((it.as_str()?.to_owned(), "depends_on"))));
            for (property, value) in body.as_object().into_iter().flatten().flat_map(|(_, it)| it.as_object()).flatten()
            {
                let argument = properties.iter().find(|(path, _)| path.split('.').next() == Some(property));
                needed
                    .extend(mentions(value).into_iter().map(|other| (other, argument.map_or("properties", |it| it.1))));
            }
            let need = |(other, argument): (String, &str)| {
                Some(Need { resource: *positions.get(&*other)?, argument: Some(argument.into()) })
            };
            resource.needs = needed.into_iter().filter_map(need).collect();
            resource
        };
        let resources = declared.iter().map(resource).collect();
        let exported = self.document.get("Outputs").map(mentions).unwrap_or_default();
        let exported = exported.iter().filter_map(|name| positions.get(name.as_str()).copied()).collect();
        Inventory { resources, exported, ..Inventory::default() }
    }

    fn attributes(
        &self,
        name: &str,
        body: &Json,
        properties: &[(&str, &'static str)],
        warnings: &mut Vec<Diagnostic>,
    ) -> Arguments {
        let id = self.ids.as_ref().and_then(|ids| ids.get(name)).map(|id| Json::from(id.as_str()));
        let mut attributes = Arguments::from([("id", id.clone().unwrap_or_default())]);
        // The physical ID comes first in a row, and is surer than a property.
        for &(property, attribute) in properties.iter().rev() {
            let value = match found(body, &format!("Properties.{property}")).as_slice() {
                _ if property == "PHYSICAL" => id.clone(),
                [] => None,
                [written] => self.resolve(written, 0).map(|it| Some(it).filter(|it| !it.is_null())).unwrap_or_else(
                    |unresolved| {
                        if let Unresolved::Feature(feature) = unresolved {
                            let message =
                                format!("Blue: {property} of {name} rests on {feature}, which cannot be resolved.");
                            warnings.push(Diagnostic::warning(None, message, "It counts as unknown."));
                        }
                        Some(Json::Null)
                    },
                ),
                _ => Some(Json::Null),
            };
            attributes.extend(value.map(|value| (attribute, value)));
        }
        attributes
    }

    /// The template without the resources that are `gone`, and with others kept from deletion.
    pub fn edited(&self, retained: &BTreeSet<&str>, gone: &BTreeSet<&str>) -> String {
        let mut document = self.document.clone();
        if let Some(resources) = document.get_mut("Resources").and_then(Json::as_object_mut) {
            resources.retain(|name, _| !gone.contains(name.as_str()));
            let bodies = resources.iter_mut().filter(|(name, _)| retained.contains(name.as_str()));
            for body in bodies.filter_map(|(_, body)| body.as_object_mut()) {
                body.extend(
                    ["DeletionPolicy", "UpdateReplacePolicy"].map(|policy| (policy.to_owned(), "Retain".into())),
                );
                // CloudFormation may take a change of the policies alone for no change.
                let metadata = body.entry("Metadata").or_insert_with(|| Map::new().into());
                metadata.as_object_mut().map(|it| it.insert("Twinform".to_owned(), "retained".into()));
            }
        }
        if let Some(outputs) = document.get_mut("Outputs").and_then(Json::as_object_mut) {
            outputs.retain(|_, output| !mentions(output).iter().any(|name| gone.contains(name.as_str())));
        }
        if let Some(sections) = document.as_object_mut() {
            sections.retain(|key, value| key != "Outputs" || *value != Json::Object(Map::new()));
        }
        format!("{document:#}\n")
    }

    pub fn is_retained(&self, name: &str) -> bool {
        self.resource(name).and_then(|it| it.get("DeletionPolicy")).is_some_and(|policy| policy == "Retain")
    }

    fn resource(&self, name: &str) -> Option<&Json> {
        self.document.get("Resources")?.get(name)
    }

    fn section(&self, name: &str) -> impl Iterator<Item = (&String, &Json)> {
        self.document.get(name).and_then(Json::as_object).into_iter().flatten()
    }
}

fn parse(workspace: &dyn Workspace, file: &str, remedy: &str) -> Result<Json, Diagnostic> {
    let text = read_text(workspace, file, limits::MODULE_BYTES)?;
    let parsed = match text.trim_start().starts_with('{') {
        true => serde_json::from_str(&text).map_err(|error| format!("is no JSON: see line {}", error.line())),
        false => yaml::parse(&text),
    };
    parsed.map_err(|cause| Diagnostic::error(None, format!("{} {cause}.", path::file_name(file)), remedy))
}
