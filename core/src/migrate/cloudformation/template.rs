//! A stack's template, together with its listing, which says what is deployed.

use serde_json::Value as Json;

use super::json::{members, parse, type_of};
use super::listing::Listing;
use crate::source::{Code, Diagnostic, Workspace, path};

/// The values of `DeletionPolicy` with which a resource outlives its stack.
pub const RETAINING: [&str; 2] = ["Retain", "RetainExceptOnCreate"];

pub struct Template {
    /// An object whose `Resources` are objects that have a `Type`.
    pub(super) document: Json,
    pub(super) listing: Option<Listing>,
}

impl Template {
    /// `listing` is the output of `describe-stack-resources` or of `list-stack-resources`.
    pub(super) fn read(workspace: &dyn Workspace, file: &str, listing: Option<&str>) -> Result<Self, Diagnostic> {
        let remedy = "Give a configuration, a state, or a CloudFormation template.";
        let invalid = |message: String| Diagnostic::error(Code::InvalidTemplate, None, message, remedy);
        let document = parse(workspace, file, Code::InvalidTemplate, remedy)?;
        if !document.get("Resources").is_some_and(Json::is_object) {
            return Err(invalid(format!("{} has no Resources.", path::file_name(file))));
        }
        if let Some(transform) = document.get("Transform").cloned().or_else(|| inner_transform(&document)) {
            return Err(unresolved_transform(&transform));
        }
        if let Some((name, _)) = members(document.get("Resources")).find(|(_, body)| type_of(body).is_empty()) {
            return Err(invalid(format!("The template's resource {name} has no Type.")));
        }
        Ok(Self { document, listing: listing.map(|file| Listing::read(workspace, file)).transpose()? })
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

    /// The logical ID and the body of each resource in the template.
    pub(super) fn declared(&self) -> impl Iterator<Item = (&str, &Json)> {
        members(self.document.get("Resources"))
    }

    pub(super) fn existing(&self) -> impl Iterator<Item = (&str, &Json)> {
        self.declared().filter(|(logical_id, _)| self.exists(logical_id))
    }

    /// A resource with a condition does not exist if the complete listing lacks it.
    pub(super) fn exists(&self, logical_id: &str) -> bool {
        let is_unlisted = |listing: &Listing| listing.is_complete && !listing.resources.contains_key(logical_id);
        self.resource(logical_id)
            .is_some_and(|body| body.get("Condition").is_none() || !self.listing.as_ref().is_some_and(is_unlisted))
    }

    pub(super) fn resource(&self, logical_id: &str) -> Option<&Json> {
        self.document.get("Resources")?.get(logical_id)
    }

    pub(super) fn physical_id(&self, logical_id: &str) -> Option<&str> {
        self.listing.as_ref()?.resources.get(logical_id)?.physical_id.as_deref()
    }
}

/// The name of a macro or a loop inside the template.
fn inner_transform(value: &Json) -> Option<Json> {
    let name = |key: &str| ["Fn::Transform", "Fn::ForEach"].into_iter().find(|name| key.starts_with(name));
    match value {
        Json::Array(items) => items.iter().find_map(inner_transform),
        _ => members(Some(value)).find_map(|(key, inner)| name(key).map(Json::from).or_else(|| inner_transform(inner))),
    }
}

/// The message has only the names of the transforms, because their parameters may hold secrets.
fn unresolved_transform(transform: &Json) -> Diagnostic {
    let transforms = transform.as_array().map_or(std::slice::from_ref(transform), Vec::as_slice);
    let names = transforms.iter().map(|transform| transform.get("Name").unwrap_or(transform).as_str().unwrap_or("?"));
    let message = format!("The template's transform \"{}\" cannot be resolved.", Vec::from_iter(names).join("\", \""));
    let remedy =
        "Give the processed template: aws cloudformation get-template --template-stage Processed --query TemplateBody";
    Diagnostic::error(Code::TemplateTransform, None, message, remedy)
}
