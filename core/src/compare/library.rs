//! Recognizes the differences that the library makes by itself.

use super::declarations::REQUIREMENTS;
use super::value::{Meaning, Value};
use crate::config::{Constraint, Version};

/// Whether `added` is the library's local backend, or its pin of a provider version that `written` allows.
pub fn is_added_by_library(name: &str, added: Option<&Value<'_>>, written: Option<&Value<'_>>) -> bool {
    if name == "terraform.backend.local" {
        // The folder is whichever one the library ran in, so only the file's name counts.
        let file = added.and_then(default_state_file);
        return file.is_some() && written.is_none_or(|written| default_state_file(written) == file);
    }
    let constraint = |value: Option<&Value<'_>>| {
        let mut constraint = Constraint::default();
        if let Some(text) = value.and_then(Value::as_text) {
            constraint.add(text);
        }
        constraint
    };
    let is_admitted = |version: Version| constraint(written).admits(version);
    name.starts_with(REQUIREMENTS) && name.ends_with(".version") && constraint(added).pinned().is_some_and(is_admitted)
}

/// Whether one stack reads another's state at the library's path on one side, and in that stack's folder on the other.
pub fn is_state_of_stack(subject: &str, added: Option<&Value<'_>>, written: Option<&Value<'_>>) -> bool {
    let file = added.and_then(Value::as_text).and_then(|path| path.rsplit(['/', '\\']).next());
    let stack = file.and_then(|file| file.strip_prefix("terraform.")?.strip_suffix(".tfstate"));
    subject.starts_with("data.terraform_remote_state.")
        && subject.ends_with(".config.path")
        && stack.is_some_and(|stack| written.and_then(Value::as_text) == Some(&format!("../{stack}/terraform.tfstate")))
}

fn default_state_file<'v>(backend: &'v Value<'_>) -> Option<&'v str> {
    let Meaning::Members(members) = &backend.meaning else { return None };
    let path = members.get(&Value::text("path")).filter(|_| members.keys().count() == 1)?;
    let file = path.as_text()?.rsplit(['/', '\\']).next()?;
    file.strip_prefix("terraform.")?.ends_with(".tfstate").then_some(file)
}
