//! A CloudFormation stack as blue: what it holds, and the commands by which it gives that up without loss.

mod change_set;
mod commands;
mod edit;
mod listing;
mod obstacles;
mod references;
mod resolve;
mod table;
#[cfg(test)]
mod tests;
mod touching;
mod twins;
mod yaml;

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value as Json;

pub use change_set::{read_change_set, verify_change_set};
pub use commands::Operation;
pub use twins::may_be;

use crate::input::read_text;
use crate::source::{Code, Diagnostic, Workspace, limits, path};
use listing::Listing;
use references::Reference;
use resolve::{Resolver, is_function};
use table::Row;

/// The values of `DeletionPolicy` with which a resource outlives its stack.
const RETAINING: [&str; 2] = ["Retain", "RetainExceptOnCreate"];

pub struct Template {
    document: Json,
    listing: Option<Listing>,
    /// What each resource that exists refers to, by its logical ID.
    references: BTreeMap<String, BTreeSet<Reference>>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct StackResource {
    pub logical_id: String,
    pub cloudformation_type: String,
    /// Terraform's type, if the table knows it.
    pub type_name: Option<&'static str>,
    /// By Terraform's attribute paths. Null is a value that is set but not known. With a listing there is an `id`,
    /// which is null where Terraform's is not the physical ID. A number or a boolean may be written as a string.
    pub attributes: BTreeMap<&'static str, Json>,
    /// Logical IDs, each with Terraform's argument if that is known. A resource may be named only by its ID or name.
    pub needs: Vec<(String, Option<&'static str>)>,
}

impl Template {
    /// `listing` is the output of `describe-stack-resources` or of `list-stack-resources`.
    pub fn read(workspace: &dyn Workspace, file: &str, listing: Option<&str>) -> Result<Self, Diagnostic> {
        let remedy = "Give a configuration, a state, or a CloudFormation template.";
        let document = parse(workspace, file, Code::InvalidTemplate, remedy)?;
        if !document.get("Resources").is_some_and(Json::is_object) {
            return Err(Diagnostic::error(
                Code::InvalidTemplate,
                None,
                format!("{} has no Resources.", path::file_name(file)),
                remedy,
            ));
        }
        if let Some(transform) = document.get("Transform").cloned().or_else(|| inner_transform(&document)) {
            // Its parameters may hold anything.
            let all = transform.as_array().map_or(std::slice::from_ref(&transform), Vec::as_slice);
            let transform = Vec::from_iter(all.iter().map(|it| it.get("Name").unwrap_or(it).as_str().unwrap_or("?")));
            let transform = format!("\"{}\"", transform.join("\", \""));
            return Err(Diagnostic::error(
                Code::TemplateTransform,
                None,
                format!("The template's transform {transform} cannot be resolved."),
                "Give the result: aws cloudformation get-template --template-stage Processed --query TemplateBody",
            ));
        }
        let mut template = Self { document, listing: None, references: BTreeMap::new() };
        if let Some((name, _)) = template.declared().find(|(_, body)| type_of(body).is_empty()) {
            return Err(Diagnostic::error(
                Code::InvalidTemplate,
                None,
                format!("The template's resource {name} has no Type."),
                remedy,
            ));
        }
        template.listing = listing.map(|file| Listing::read(workspace, file)).transpose()?;
        template.references = references::find(&template).ok_or_else(|| {
            let message = format!("{} has too many functions to resolve.", path::file_name(file));
            Diagnostic::error(Code::TemplateTooComplex, None, message, "Check that it is the file that you mean.")
        })?;
        Ok(template)
    }

    /// The resources that exist. One whose condition was false is not in the listing.
    pub fn resources(&self) -> Vec<StackResource> {
        let resolver = Resolver::exact(self);
        let resource = |(logical_id, body): (&str, &Json)| {
            let row = Row::of(body);
            let need = |reference: &Reference| {
                let argument = match &reference.property {
                    Some(property) => row.and_then(|row| row.argument(property)),
                    None => Some("depends_on"),
                };
                (reference.target.clone(), argument)
            };
            let needs = BTreeSet::from_iter(self.references.get(logical_id).into_iter().flatten().map(need));
            StackResource {
                logical_id: logical_id.to_owned(),
                cloudformation_type: type_of(body).to_owned(),
                type_name: row.and_then(|row| row.type_name),
                attributes: self.attributes(logical_id, body, &resolver),
                needs: needs.into_iter().collect(),
            }
        };
        self.existing().map(resource).collect()
    }

    pub fn region(&self) -> Option<&str> {
        self.listing.as_ref()?.region()
    }

    pub fn account(&self) -> Option<&str> {
        self.listing.as_ref()?.account()
    }

    /// Whether the template itself retains the resource.
    pub fn is_retained(&self, logical_id: &str) -> bool {
        let policy = self.resource(logical_id).and_then(|body| body.get("DeletionPolicy")?.as_str());
        policy.is_some_and(|policy| RETAINING.contains(&policy))
    }

    fn attributes(&self, logical_id: &str, body: &Json, resolver: &Resolver<'_>) -> BTreeMap<&'static str, Json> {
        let (row, physical_id) = (Row::of(body), self.physical_id(logical_id));
        let mut attributes = BTreeMap::new();
        if self.listing.is_some() {
            attributes.insert("id", physical_id.filter(|id| row.is_none_or(|row| row.is_id(id))).into());
        }
        let Some(row) = row else { return attributes };
        for &(property, attribute) in &row.properties {
            let value = match body.get("Properties").map(|all| written_at(all, property)).unwrap_or_default()[..] {
                [] => continue,
                [Some(written)] => resolver.resolve(written),
                _ => None,
            };
            // A property that resolves to null is `AWS::NoValue`, so it is not set.
            if value != Some(Json::Null) {
                attributes.insert(attribute, value.unwrap_or_default());
            }
        }
        // The physical ID comes last, because it tells what runs and a property tells only what was asked for.
        let parts = physical_id.into_iter().flat_map(|id| row.parts_of(id));
        attributes.extend(parts.map(|(attribute, part)| (attribute, part.into())));
        attributes
    }

    fn declared(&self) -> impl Iterator<Item = (&str, &Json)> {
        members(self.document.get("Resources"))
    }

    fn existing(&self) -> impl Iterator<Item = (&str, &Json)> {
        self.declared().filter(|(logical_id, _)| self.exists(logical_id))
    }

    fn exists(&self, logical_id: &str) -> bool {
        let is_unlisted = |listing: &Listing| listing.is_whole && !listing.resources.contains_key(logical_id);
        self.resource(logical_id)
            .is_some_and(|body| body.get("Condition").is_none() || !self.listing.as_ref().is_some_and(is_unlisted))
    }

    fn resource(&self, logical_id: &str) -> Option<&Json> {
        self.document.get("Resources")?.get(logical_id)
    }

    fn physical_id(&self, logical_id: &str) -> Option<&str> {
        self.listing.as_ref()?.resources.get(logical_id)?.physical_id.as_deref()
    }
}

fn parse(workspace: &dyn Workspace, file: &str, code: Code, remedy: &str) -> Result<Json, Diagnostic> {
    let text = read_text(workspace, file, limits::MODULE_BYTES)?;
    let parsed = match text.trim_start().starts_with('{') {
        true => serde_json::from_str(&text).map_err(|error| format!("is no JSON: see line {}", error.line())),
        false => yaml::parse(&text),
    };
    parsed.map_err(|cause| Diagnostic::error(code, None, format!("{} {cause}.", path::file_name(file)), remedy))
}

/// The name of a macro or a loop inside the template.
fn inner_transform(value: &Json) -> Option<Json> {
    let own = |key: &str| ["Fn::Transform", "Fn::ForEach"].into_iter().find(|name| key.starts_with(name));
    match value {
        Json::Array(items) => items.iter().find_map(inner_transform),
        _ => members(Some(value)).find_map(|(key, inner)| own(key).map(Json::from).or_else(|| inner_transform(inner))),
    }
}

/// The values at a path of properties, through lists. `None` stands for a function on the way, which may hold any.
fn written_at<'a>(value: &'a Json, path: &str) -> Vec<Option<&'a Json>> {
    let (name, rest) = path.split_once('.').unwrap_or((path, ""));
    match value {
        _ if path.is_empty() => vec![Some(value)],
        _ if is_function(value) => vec![None],
        Json::Array(items) => items.iter().flat_map(|item| written_at(item, path)).collect(),
        _ => value.get(name).map(|inner| written_at(inner, rest)).unwrap_or_default(),
    }
}

fn members(value: Option<&Json>) -> impl Iterator<Item = (&str, &Json)> {
    value.and_then(Json::as_object).into_iter().flatten().map(|(key, value)| (key.as_str(), value))
}

/// Empty if the member is absent or is not a string.
fn text_at<'a>(value: &'a Json, key: &str) -> &'a str {
    value.get(key).and_then(Json::as_str).unwrap_or_default()
}

fn type_of(body: &Json) -> &str {
    text_at(body, "Type")
}
