//! Writes the template that a change set is made from.

use std::collections::BTreeSet;

use serde_json::{Map, Value as Json, json};

use super::json::{members, type_of};
use super::references::depends_on;
use super::resolve::mentions;
use super::template::Template;
use crate::migrate::text::sentence_about;

/// The largest template that CloudFormation accepts in a request. A larger one must come from a bucket.
pub const MAX_INLINE_BYTES: usize = 51_200;

/// The largest template that CloudFormation accepts from a bucket.
const MAX_BYTES: usize = 1_000_000;

const MAX_OUTPUTS: usize = 200;

pub struct Edited {
    pub text: String,
    /// What the user must do before CloudFormation is given the text.
    pub needs: Vec<String>,
}

/// The template without the `removed` resources, and with policies that keep the `retained` ones from being deleted.
pub fn edited(template: &Template, retained: &BTreeSet<&str>, removed: &BTreeSet<&str>, run: &str) -> Edited {
    let removed = with_absent_dependents(template, removed);
    let remaining = template.declared().filter(|(logical_id, _)| !removed.contains(logical_id));
    let resources = Map::from_iter(remaining.map(|(logical_id, body)| {
        (logical_id.to_owned(), edited_resource(body, retained.contains(logical_id), &removed))
    }));
    let mut outputs =
        owned(members(template.document.get("Outputs")).filter(|(_, output)| !refers_to(output, &removed)));
    // A new output makes CloudFormation store this template even if the deployed one already has the policies. That is
    // needed because the commands can read the policies back only from JSON. Unlike Metadata, an output touches no
    // resource.
    if !retained.is_empty() && outputs.len() < MAX_OUTPUTS {
        outputs.insert("TwinformRun".to_owned(), json!({ "Value": run }));
    }

    let mut needs = needs(&resources, &removed);
    let mut document = owned(members(Some(&template.document)));
    document.insert("Resources".to_owned(), resources.into());
    document.remove("Outputs");
    if !outputs.is_empty() {
        document.insert("Outputs".to_owned(), outputs.into());
    }
    let document = Json::from(document);
    let indented = Some(ascii(&format!("{document:#}\n"))).filter(|text| text.len() <= MAX_INLINE_BYTES);
    let text = indented.unwrap_or_else(|| ascii(&document.to_string()));
    if text.len() > MAX_BYTES {
        needs.push(
            "The template is larger than 1 MB, which CloudFormation does not accept. Make it smaller.".to_owned(),
        );
    }
    Edited { text, needs }
}

fn edited_resource(body: &Json, is_retained: bool, removed: &BTreeSet<&str>) -> Json {
    let mut edited = owned(members(Some(body)));
    if is_retained {
        edited.extend(["DeletionPolicy", "UpdateReplacePolicy"].map(|policy| (policy.to_owned(), "Retain".into())));
    }
    if depends_on(body).any(|other| removed.contains(other)) {
        let others = Vec::from_iter(depends_on(body).filter(|other| !removed.contains(other)));
        edited.remove("DependsOn");
        edited.extend((!others.is_empty()).then(|| ("DependsOn".to_owned(), others.into())));
    }
    edited.into()
}

fn owned<'a>(members: impl Iterator<Item = (&'a str, &'a Json)>) -> Map<String, Json> {
    members.map(|(name, value)| (name.to_owned(), value.clone())).collect()
}

/// A resource whose condition is false does not exist, but its references must still be valid. So it is removed
/// together with what it refers to.
fn with_absent_dependents<'a>(template: &'a Template, removed: &BTreeSet<&'a str>) -> BTreeSet<&'a str> {
    let absent = template.declared().filter(|(logical_id, _)| !template.exists(logical_id));
    let (mut absent, mut removed) = (Vec::from_iter(absent), removed.clone());
    loop {
        let dependents = Vec::from_iter(absent.extract_if(.., |(_, body)| refers_to(body, &removed)));
        if dependents.is_empty() {
            return removed;
        }
        removed.extend(dependents.into_iter().map(|(logical_id, _)| logical_id));
    }
}

fn needs(resources: &Map<String, Json>, removed: &BTreeSet<&str>) -> Vec<String> {
    let matching = |test: &dyn Fn(&Json) -> bool| {
        Vec::from_iter(resources.iter().filter(|(_, body)| test(body)).map(|(logical_id, _)| logical_id))
    };
    let sentences = [
        resources.is_empty().then(|| "A stack must have at least one resource. Delete the stack instead.".to_owned()),
        sentence_about(matching(&|body| refers_to(body, removed)), |names| {
            format!("The stack cannot keep {names} without resources that this step removes. Keep those resources too.")
        }),
        sentence_about(matching(&|body| type_of(body) == "AWS::CloudFormation::Stack"), |names| {
            format!(
                "Every update of the stack also updates the nested stack {names}, and the change set does not show \
                 how. Set the deletion policies by hand, with a change set that includes nested stacks."
            )
        }),
        sentence_about(matching(&reads_latest_parameter), |names| {
            format!(
                "A dynamic reference in {names} reads the latest version of an SSM parameter, and a change set may \
                 not show a new value. Check that the parameter has not changed since the stack's last update."
            )
        }),
    ];
    sentences.into_iter().flatten().collect()
}

fn refers_to(value: &Json, logical_ids: &BTreeSet<&str>) -> bool {
    mentions(value).iter().any(|name| logical_ids.contains(name))
}

/// Whether there is a `{{resolve:ssm:NAME}}` or a `{{resolve:ssm-secure:NAME}}` that does not end in a version.
fn reads_latest_parameter(body: &Json) -> bool {
    let has_version = |reference: &str| {
        let last = reference.split_once("}}").and_then(|(inside, _)| inside.rsplit_once(':'));
        last.is_some_and(|(name, version)| name.contains(':') && version.parse::<u64>().is_ok())
    };
    !body.to_string().split("{{resolve:ssm").skip(1).all(has_version)
}

/// Escapes every character of a JSON text that is not ASCII, because the AWS CLI reads files in the encoding of the
/// user's locale.
fn ascii(json: &str) -> String {
    let mut text = String::with_capacity(json.len());
    for unit in json.encode_utf16() {
        match u8::try_from(unit).ok().filter(u8::is_ascii) {
            Some(byte) => text.push(byte.into()),
            None => text.push_str(&format!("\\u{unit:04x}")),
        }
    }
    text
}
