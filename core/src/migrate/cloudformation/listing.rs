//! The list of a stack's deployed resources, as the AWS CLI prints it.

use std::collections::BTreeMap;

use serde_json::Value as Json;

use super::json::{parse, text_at};
use crate::source::{Code, Diagnostic, Workspace, path};

/// `describe-stack-resources` returns at most this many resources, and does not say if it has left any out.
const MAX_DESCRIBED: usize = 100;

pub struct Listing {
    /// The resources, by logical ID.
    pub resources: BTreeMap<String, Listed>,
    /// If this is false, the stack may have more resources.
    pub is_complete: bool,
    /// The stack's ARN. `list-stack-resources` gives neither this nor the name.
    pub stack_id: Option<String>,
    stack_name: Option<String>,
}

pub struct Listed {
    pub physical_id: Option<String>,
    pub cloudformation_type: Option<String>,
    pub status: Option<String>,
}

impl Listing {
    pub fn read(workspace: &dyn Workspace, file: &str) -> Result<Self, Diagnostic> {
        let remedy = "Give the output of \"aws cloudformation describe-stack-resources\", as JSON.";
        let error = |problem: &str| {
            Diagnostic::error(Code::InvalidStackListing, None, format!("{} {problem}.", path::file_name(file)), remedy)
        };
        let document = parse(workspace, file, Code::InvalidStackListing, remedy)?;
        let described = document.get("StackResources").and_then(Json::as_array);
        let rows = described
            .or_else(|| document.get("StackResourceSummaries")?.as_array())
            .ok_or_else(|| error("is not a list of a stack's resources"))?;
        let text = |row: &Json, key: &str| Some(text_at(row, key).to_owned()).filter(|text| !text.is_empty());
        let of_stack = |key: &str| rows.iter().chain([&document]).find_map(|row| text(row, key));
        let (stack_id, stack_name) = (of_stack("StackId"), of_stack("StackName"));
        if rows.iter().filter_map(|row| text(row, "StackId")).any(|id| Some(&id) != stack_id.as_ref()) {
            return Err(error("lists the resources of several stacks"));
        }
        let resource = |row: &Json| {
            let logical_id = text(row, "LogicalResourceId").ok_or_else(|| error("has a row with no logical ID"))?;
            let [physical_id, cloudformation_type, status] =
                ["PhysicalResourceId", "ResourceType", "ResourceStatus"].map(|key| text(row, key));
            Ok((logical_id, Listed { physical_id, cloudformation_type, status }))
        };
        Ok(Self {
            resources: rows.iter().map(resource).collect::<Result<_, Diagnostic>>()?,
            is_complete: text(&document, "NextToken").is_none() && described.map(Vec::len) != Some(MAX_DESCRIBED),
            stack_id,
            stack_name,
        })
    }

    pub fn partition(&self) -> Option<&str> {
        self.arn_field(1)
    }

    pub fn region(&self) -> Option<&str> {
        self.arn_field(3)
    }

    pub fn account(&self) -> Option<&str> {
        self.arn_field(4)
    }

    pub fn stack_name(&self) -> Option<&str> {
        self.stack_name.as_deref().or_else(|| self.arn_field(5)?.split('/').nth(1))
    }

    /// The form is `arn:PARTITION:cloudformation:REGION:ACCOUNT:stack/NAME/UUID`.
    fn arn_field(&self, position: usize) -> Option<&str> {
        let arn = self.stack_id.as_deref().filter(|id| id.starts_with("arn:"))?;
        arn.split(':').nth(position).filter(|field| !field.is_empty())
    }
}
