//! The resources of a deployed stack, in Terraform's terms.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value as Json;

use super::deletion_effects;
use super::json::type_of;
use super::references::{self, Reference, References};
use super::resolve::{Resolver, is_function};
use super::table::Row;
use super::template::Template;
use crate::source::{Code, Diagnostic, Workspace, path};

pub struct DeployedStack {
    pub template: Template,
    references: References,
}

#[derive(Debug, Clone, PartialEq)]
pub struct StackResource {
    pub logical_id: String,
    pub cloudformation_type: String,
    /// Terraform's type, if the table has it.
    pub type_name: Option<&'static str>,
    /// The values, by Terraform's attribute paths. Null is a value that is set but not known. With a listing there is
    /// an `id`, which is null if Terraform's ID is not the physical ID. A number or a boolean may be written as a
    /// string.
    pub attributes: BTreeMap<&'static str, Json>,
    /// The logical IDs that it refers to, even if only by a physical ID or a name. Each has Terraform's argument for
    /// that reference, if it is known.
    pub dependencies: Vec<(String, Option<&'static str>)>,
}

impl DeployedStack {
    /// `file` is the template. `listing` is the output of `describe-stack-resources` or of `list-stack-resources`.
    pub fn read(workspace: &dyn Workspace, file: &str, listing: Option<&str>) -> Result<Self, Diagnostic> {
        let template = Template::read(workspace, file, listing)?;
        let references = references::find(&template).ok_or_else(|| {
            let message = format!("{} has too many functions to resolve.", path::file_name(file));
            Diagnostic::error(Code::TemplateTooComplex, None, message, "Check that it is the file that you mean.")
        })?;
        Ok(Self { template, references })
    }

    /// The resources that exist. That leaves out those whose condition was false.
    pub fn resources(&self) -> Vec<StackResource> {
        let resolver = Resolver::exact(&self.template);
        let resource = |(logical_id, body): (&str, &Json)| {
            let row = Row::of(body);
            let dependency = |reference: &Reference| {
                let argument = match &reference.property {
                    Some(property) => row.and_then(|row| row.argument(property)),
                    None => Some("depends_on"),
                };
                (reference.target.clone(), argument)
            };
            let dependencies =
                BTreeSet::from_iter(self.references.get(logical_id).into_iter().flatten().map(dependency));
            StackResource {
                logical_id: logical_id.to_owned(),
                cloudformation_type: type_of(body).to_owned(),
                type_name: row.and_then(|row| row.type_name),
                attributes: self.attributes(logical_id, body, &resolver),
                dependencies: dependencies.into_iter().collect(),
            }
        };
        self.template.existing().map(resource).collect()
    }

    /// Each other resource whose deletion would change one of `staying`, or another resource in the result. Its value
    /// is the logical ID of the resource that would change. The dependencies of these resources are not added.
    pub fn deletions_affecting(&self, staying: &BTreeSet<&str>) -> BTreeMap<String, String> {
        deletion_effects::find(&self.template, &self.references, staying)
    }

    fn attributes(&self, logical_id: &str, body: &Json, resolver: &Resolver<'_>) -> BTreeMap<&'static str, Json> {
        let (row, physical_id) = (Row::of(body), self.template.physical_id(logical_id));
        let mut attributes = BTreeMap::new();
        if self.template.listing.is_some() {
            attributes.insert("id", physical_id.filter(|id| row.is_none_or(|row| row.is_id(id))).into());
        }
        let Some(row) = row else { return attributes };
        for &(property, attribute) in &row.properties {
            let value = match written_at(body.get("Properties"), property).as_slice() {
                [] => continue,
                [Some(written)] => resolver.resolve(written),
                _ => None,
            };
            // A property that resolves to null is `AWS::NoValue`, so it is not set.
            if value != Some(Json::Null) {
                attributes.insert(attribute, value.unwrap_or(Json::Null));
            }
        }
        // The physical ID overrides the properties. It shows what runs, and they show only what was asked for.
        let parts = physical_id.into_iter().flat_map(|id| row.parts_of(id));
        attributes.extend(parts.map(|(attribute, part)| (attribute, part.into())));
        attributes
    }
}

/// The values at a path of properties, in every item of the lists along it. `None` stands for a function on the way,
/// which may return any value.
fn written_at<'a>(value: Option<&'a Json>, path: &str) -> Vec<Option<&'a Json>> {
    let (name, rest) = path.split_once('.').unwrap_or((path, ""));
    match value {
        None => Vec::new(),
        Some(_) if path.is_empty() => vec![value],
        Some(value) if is_function(value) => vec![None],
        Some(Json::Array(items)) => items.iter().flat_map(|item| written_at(Some(item), path)).collect(),
        Some(value) => written_at(value.get(name), rest),
    }
}
