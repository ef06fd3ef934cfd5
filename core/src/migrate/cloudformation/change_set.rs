//! Reads the output of `describe-change-set`, and finds what it would do that the migration does not expect.

use std::collections::BTreeSet;

use serde_json::Value as Json;

use super::json::text_at;
use crate::migrate::text::{code, listed};
use crate::source::decode;

const POLICIES: [&str; 2] = ["DeletionPolicy", "UpdateReplacePolicy"];

/// How the reason starts if a change set fails only because it is empty. `aws cloudformation deploy` checks the same.
const EMPTY: [&str; 2] = ["The submitted information didn't contain changes.", "No updates are to be performed"];

pub struct ChangeSet(Json);

/// A reason not to execute a change set. The first text of a change to a resource is its logical ID.
#[derive(Debug, PartialEq)]
pub enum Surprise<'a> {
    Failed {
        reason: &'a str,
    },
    NotReady {
        status: &'a str,
    },
    NotExecutable {
        status: &'a str,
    },
    ChangesNotListed,
    Truncated,
    NotOfResource,
    Create(&'a str),
    Import(&'a str),
    /// With the properties that change, if they are known.
    Update(&'a str, Vec<&'a str>),
    /// With the properties that force the replacement.
    Replace(&'a str, Vec<&'a str>),
    MayReplace(&'a str, Vec<&'a str>),
    Forget(&'a str),
    Delete(&'a str),
    UnknownAction(&'a str),
}

impl ChangeSet {
    /// `None` if the bytes are not a change set.
    pub fn read(bytes: &[u8]) -> Option<Self> {
        let document: Json = serde_json::from_str(&decode(bytes)?).ok()?;
        document.get("ChangeSetId").or_else(|| document.get("ChangeSetName"))?.as_str()?;
        Some(Self(document))
    }

    pub fn changes(&self) -> &[Json] {
        items(&self.0, "Changes")
    }

    /// Only three changes are expected: a change of the two policies, the removal of one of `deleted`, and a removal
    /// that retains one of `forgotten`.
    pub fn surprises(&self, deleted: &BTreeSet<&str>, forgotten: &BTreeSet<&str>) -> Vec<Surprise<'_>> {
        let mut surprises = Vec::from_iter(self.of_status());
        if self.0.get("NextToken").is_some_and(|token| !token.is_null()) {
            surprises.push(Surprise::Truncated);
        }
        surprises.extend(self.changes().iter().filter_map(|change| match change.get("ResourceChange") {
            Some(change) => of_change(change, deleted, forgotten),
            None => Some(Surprise::NotOfResource),
        }));
        surprises
    }

    fn of_status(&self) -> Option<Surprise<'_>> {
        let (reason, execution) = (text_at(&self.0, "StatusReason"), text_at(&self.0, "ExecutionStatus"));
        match text_at(&self.0, "Status") {
            "FAILED" if EMPTY.iter().any(|start| reason.starts_with(start)) => None,
            "FAILED" => Some(Surprise::Failed { reason }),
            "CREATE_COMPLETE" if execution != "AVAILABLE" => Some(Surprise::NotExecutable { status: execution }),
            "CREATE_COMPLETE" if self.0.get("Changes").is_some_and(Json::is_array) => None,
            "CREATE_COMPLETE" => Some(Surprise::ChangesNotListed),
            status => Some(Surprise::NotReady { status }),
        }
    }
}

fn of_change<'a>(change: &'a Json, deleted: &BTreeSet<&str>, forgotten: &BTreeSet<&str>) -> Option<Surprise<'a>> {
    let (id, is_retained) = (text_at(change, "LogicalResourceId"), text_at(change, "PolicyAction") == "Retain");
    match text_at(change, "Action") {
        "Modify" => of_modification(change, id),
        "Remove" if forgotten.contains(id) && is_retained => None,
        "Remove" if deleted.contains(id) && !forgotten.contains(id) => None,
        "Remove" if is_retained => Some(Surprise::Forget(id)),
        "Remove" => Some(Surprise::Delete(id)),
        "Add" => Some(Surprise::Create(id)),
        "Import" => Some(Surprise::Import(id)),
        _ => Some(Surprise::UnknownAction(id)),
    }
}

fn of_modification<'a>(change: &'a Json, id: &'a str) -> Option<Surprise<'a>> {
    let targets =
        Vec::from_iter(items(change, "Details").iter().map(|detail| detail.get("Target").unwrap_or(&Json::Null)));
    let properties = |is_wanted: &dyn Fn(&Json) -> bool| {
        let names = targets.iter().copied().filter(|target| is_wanted(target)).map(|target| text_at(target, "Name"));
        BTreeSet::from_iter(names.filter(|name| !name.is_empty() && !POLICIES.contains(name)))
    };
    let forcing = properties(&|target| matches!(text_at(target, "RequiresRecreation"), "Always" | "Conditionally"));
    match text_at(change, "Replacement") {
        "True" => return Some(Surprise::Replace(id, Vec::from_iter(forcing))),
        "False" if !text_at(change, "PolicyAction").starts_with("Replace") && forcing.is_empty() => {}
        _ => return Some(Surprise::MayReplace(id, Vec::from_iter(forcing))),
    }

    // A scope that cannot be read counts as an empty name, and so as a change.
    let scope = items(change, "Scope").iter().map(|attribute| attribute.as_str().unwrap_or_default());
    let attributes =
        BTreeSet::from_iter(scope.chain(targets.iter().copied().map(|target| text_at(target, "Attribute"))));
    let mut changed = properties(&|_| true);
    let has_named_properties = !changed.is_empty();
    let is_other =
        |attribute: &&str| !(POLICIES.contains(attribute) || *attribute == "Properties" && has_named_properties);
    changed.extend(attributes.iter().copied().filter(is_other));
    (attributes.is_empty() || !changed.is_empty()).then(|| Surprise::Update(id, Vec::from_iter(changed)))
}

fn items<'a>(value: &'a Json, key: &str) -> &'a [Json] {
    value.get(key).and_then(Json::as_array).map_or(&[], Vec::as_slice)
}

impl Surprise<'_> {
    pub fn sentence(&self) -> String {
        let because = |forcing: &[&str]| {
            if forcing.is_empty() { String::new() } else { format!(", because of {}", listed(forcing)) }
        };
        let predicate = match self {
            Self::Failed { reason } => format!("has failed: {}", code(reason)),
            Self::NotReady { status } => format!("is not ready. Its status is {}", code(status)),
            Self::NotExecutable { status } => format!("cannot be executed. Its execution status is {}", code(status)),
            Self::ChangesNotListed => "does not list its changes".to_owned(),
            Self::Truncated => "is listed only in part, so it may do more than it shows".to_owned(),
            Self::NotOfResource => "changes something that is not a resource".to_owned(),
            Self::Create(id) => format!("would create {}", code(id)),
            Self::Import(id) => format!("would import {}", code(id)),
            Self::Update(id, changed) if changed.is_empty() => {
                format!("would update {}, and does not say how", code(id))
            }
            Self::Update(id, changed) => format!("would update {} and change its {}", code(id), listed(changed)),
            Self::Replace(id, forcing) => format!("would replace {}{}", code(id), because(forcing)),
            Self::MayReplace(id, forcing) => format!("may replace {}{}", code(id), because(forcing)),
            Self::Forget(id) => format!("would remove {} from the stack, and leave it running", code(id)),
            Self::Delete(id) => format!("would delete {}", code(id)),
            Self::UnknownAction(id) => format!("does not say what it would do to {}", code(id)),
        };
        format!("This change set {predicate}.")
    }
}
