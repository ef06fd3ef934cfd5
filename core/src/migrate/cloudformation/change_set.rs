//! Reads the output of `describe-change-set`, and says what it would do that a migration does not expect.

use std::collections::BTreeSet;

use serde_json::Value as Json;

use super::text_at;
use crate::migrate::text::{code, listed};
use crate::source::decode;

const POLICIES: [&str; 2] = ["DeletionPolicy", "UpdateReplacePolicy"];

/// How the reason starts when a change set fails only because it is empty. `aws cloudformation deploy` knows the same.
const EMPTY: [&str; 2] = ["The submitted information didn't contain changes.", "No updates are to be performed"];

/// `None` if the bytes are not a change set.
pub fn read_change_set(bytes: &[u8]) -> Option<Json> {
    let document: Json = serde_json::from_str(&decode(bytes)?).ok()?;
    document.get("ChangeSetId").or_else(|| document.get("ChangeSetName"))?.as_str()?;
    Some(document)
}

/// The surprises and the number of changes. Only a change of the two policies, the removal of one of `deleted`, and a
/// removal that retains one of `forgotten` are no surprise.
pub fn verify_change_set(
    document: &Json,
    deleted: &BTreeSet<&str>,
    forgotten: &BTreeSet<&str>,
) -> (Vec<String>, usize) {
    let changes = items(document, "Changes");
    let mut surprises = Vec::from_iter(failure(document));
    if document.get("NextToken").is_some_and(|token| !token.is_null()) {
        surprises.push("The change set is cut short, so it may do more than it shows.".to_owned());
    }
    surprises.extend(changes.iter().filter_map(|change| match change.get("ResourceChange") {
        Some(change) => surprise(change, deleted, forgotten),
        None => Some("It has a change that is not of a resource.".to_owned()),
    }));
    (surprises, changes.len())
}

fn failure(document: &Json) -> Option<String> {
    let (reason, execution) = (text_at(document, "StatusReason"), text_at(document, "ExecutionStatus"));
    let has_changes = document.get("Changes").is_some_and(Json::is_array);
    match text_at(document, "Status") {
        "FAILED" if EMPTY.iter().any(|start| reason.starts_with(start)) => None,
        "FAILED" => Some(format!("The change set has failed: {}.", code(reason))),
        "CREATE_COMPLETE" if execution != "AVAILABLE" => {
            Some(format!("The change set cannot be executed: it is {}.", code(execution)))
        }
        "CREATE_COMPLETE" => (!has_changes).then(|| "The change set does not list its changes.".to_owned()),
        status => Some(format!("The change set is not ready: it is {}.", code(status))),
    }
}

fn surprise(change: &Json, deleted: &BTreeSet<&str>, forgotten: &BTreeSet<&str>) -> Option<String> {
    let logical_id = text_at(change, "LogicalResourceId");
    let (name, is_retained) = (code(logical_id), text_at(change, "PolicyAction") == "Retain");
    match text_at(change, "Action") {
        "Modify" => modification(change, &name),
        "Remove" if forgotten.contains(logical_id) && is_retained => None,
        "Remove" if deleted.contains(logical_id) && !forgotten.contains(logical_id) => None,
        "Remove" if is_retained => Some(format!("It would take {name} out of the stack.")),
        "Remove" => Some(format!("It would delete {name}.")),
        "Add" => Some(format!("It would create {name}.")),
        "Import" => Some(format!("It would import {name}.")),
        _ => Some(format!("It does not say what it would do to {name}.")),
    }
}

fn modification(change: &Json, name: &str) -> Option<String> {
    let targets = Vec::from_iter(items(change, "Details").iter().map(|it| it.get("Target").unwrap_or(&Json::Null)));
    let scope = items(change, "Scope").iter().map(|it| it.as_str().unwrap_or_default());
    let attributes = BTreeSet::from_iter(scope.chain(targets.iter().map(|it| text_at(it, "Attribute"))));
    let causes = |is_cause: &dyn Fn(&Json) -> bool| {
        let names = targets.iter().filter(|it| is_cause(it)).map(|it| text_at(it, "Name"));
        BTreeSet::from_iter(names.filter(|name| !name.is_empty() && !POLICIES.contains(name)))
    };
    let forcing = causes(&|target| matches!(text_at(target, "RequiresRecreation"), "Always" | "Conditionally"));
    let because = if forcing.is_empty() { String::new() } else { format!(", because of {}", listed(&forcing)) };
    let is_replaced = text_at(change, "PolicyAction").starts_with("Replace");
    match text_at(change, "Replacement") {
        "True" => return Some(format!("It would replace {name}{because}.")),
        "False" if !is_replaced && forcing.is_empty() => {}
        _ => return Some(format!("It may replace {name}{because}.")),
    }
    let mut changed = causes(&|_| true);
    let is_named = |attribute: &str| attribute == "Properties" && !changed.is_empty();
    let others = Vec::from_iter(attributes.iter().filter(|it| !POLICIES.contains(it) && !is_named(it)));
    changed.extend(others);
    match changed.is_empty() {
        true if attributes.is_empty() => Some(format!("It would update {name}, and does not say how.")),
        true => None,
        false => Some(format!("It would change {} of {name}.", listed(changed))),
    }
}

fn items<'a>(value: &'a Json, key: &str) -> &'a [Json] {
    value.get(key).and_then(Json::as_array).map_or(&[], Vec::as_slice)
}
