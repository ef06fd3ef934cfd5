//! Reads CloudFormation's documents, which are JSON or YAML.

use serde_json::Value as Json;

use super::yaml;
use crate::input::read_text;
use crate::source::{Code, Diagnostic, Workspace, limits, path};

/// A syntax error is reported with `code` and `remedy`.
pub fn parse(workspace: &dyn Workspace, file: &str, code: Code, remedy: &str) -> Result<Json, Diagnostic> {
    let text = read_text(workspace, file, limits::MODULE_BYTES)?;
    let parsed = match text.trim_start().starts_with('{') {
        true => serde_json::from_str(&text).map_err(|error| format!("is not valid JSON: see line {}", error.line())),
        false => yaml::parse(&text),
    };
    parsed.map_err(|cause| Diagnostic::error(code, None, format!("{} {cause}.", path::file_name(file)), remedy))
}

/// The members of an object. Any other value has none.
pub fn members(value: Option<&Json>) -> impl Iterator<Item = (&str, &Json)> {
    value.and_then(Json::as_object).into_iter().flatten().map(|(key, value)| (key.as_str(), value))
}

/// The text is empty if the member is absent or is not a string.
pub fn text_at<'a>(value: &'a Json, key: &str) -> &'a str {
    value.get(key).and_then(Json::as_str).unwrap_or_default()
}

pub fn type_of(resource: &Json) -> &str {
    text_at(resource, "Type")
}
