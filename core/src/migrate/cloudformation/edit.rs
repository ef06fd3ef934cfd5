//! Writes the template that a change set is made from.

use std::collections::BTreeSet;

use serde_json::{Map, Value as Json, json};

use super::obstacles::sentence;
use super::references::depends_on;
use super::resolve::mentions;
use super::{Template, members, type_of};

/// The most that CloudFormation takes in a request. A larger template must come from a bucket.
pub const MOST_INLINE_BYTES: usize = 51_200;

/// The most that CloudFormation takes from a bucket.
const MOST_BYTES: usize = 1_000_000;

const MOST_OUTPUTS: usize = 200;

pub struct Edited {
    pub text: String,
    /// What the user must settle before CloudFormation is given the text.
    pub needs: Vec<String>,
}

impl Template {
    /// The template without the resources that are `gone`, and with those that are `retained` kept from deletion.
    pub(super) fn edited(&self, retained: &BTreeSet<&str>, gone: &BTreeSet<&str>, run: &str) -> Edited {
        let gone = self.with_absent_dependents(gone);
        let mut resources = Map::new();
        for (logical_id, body) in self.declared().filter(|(logical_id, _)| !gone.contains(logical_id)) {
            let mut edited = body.as_object().cloned().unwrap_or_default();
            if retained.contains(logical_id) {
                edited.extend(["DeletionPolicy", "UpdateReplacePolicy"].map(|it| (it.to_owned(), "Retain".into())));
            }
            if depends_on(body).any(|other| gone.contains(other)) {
                let others = Vec::from_iter(depends_on(body).filter(|other| !gone.contains(other)));
                edited.remove("DependsOn");
                edited.extend((!others.is_empty()).then(|| ("DependsOn".to_owned(), others.into())));
            }
            resources.insert(logical_id.to_owned(), edited.into());
        }
        let outputs = members(self.document.get("Outputs")).filter(|(_, output)| !refers_to(output, &gone));
        let mut outputs = Map::from_iter(outputs.map(|(name, output)| (name.to_owned(), output.clone())));
        // A new output makes CloudFormation store this template even if the one that runs already has the policies.
        // The commands can read the policies back only from JSON. Unlike new Metadata, an output touches no resource.
        if !retained.is_empty() && outputs.len() < MOST_OUTPUTS {
            outputs.insert("TwinformRun".to_owned(), json!({ "Value": run }));
        }

        let mut needs = needs(&resources, &gone);
        let mut document = self.document.as_object().cloned().unwrap_or_default();
        document.insert("Resources".to_owned(), resources.into());
        document.remove("Outputs");
        document.extend((!outputs.is_empty()).then(|| ("Outputs".to_owned(), outputs.into())));
        let document = Json::from(document);
        let text = Some(ascii(&format!("{document:#}\n"))).filter(|text| text.len() <= MOST_INLINE_BYTES);
        let text = text.unwrap_or_else(|| ascii(&document.to_string()));
        if text.len() > MOST_BYTES {
            needs.push("The template is over 1 MB, which CloudFormation does not take. Make it smaller.".to_owned());
        }
        Edited { text, needs }
    }

    /// A resource whose condition is false does not exist, but its references must still lead somewhere.
    fn with_absent_dependents<'a>(&'a self, gone: &BTreeSet<&'a str>) -> BTreeSet<&'a str> {
        let absent = self.declared().filter(|(logical_id, _)| !self.exists(logical_id));
        let (mut absent, mut gone) = (Vec::from_iter(absent), gone.clone());
        loop {
            let dependents = Vec::from_iter(absent.extract_if(.., |(_, body)| refers_to(body, &gone)));
            if dependents.is_empty() {
                return gone;
            }
            gone.extend(dependents.into_iter().map(|(logical_id, _)| logical_id));
        }
    }
}

fn needs(resources: &Map<String, Json>, gone: &BTreeSet<&str>) -> Vec<String> {
    let those = |test: &dyn Fn(&Json) -> bool| {
        Vec::from_iter(resources.iter().filter(|(_, body)| test(body)).map(|(logical_id, _)| logical_id)).into_iter()
    };
    let sentences = [
        resources.is_empty().then(|| "A stack cannot be left with no resources. Delete it instead.".to_owned()),
        sentence(those(&|body| refers_to(body, gone)), |names| {
            format!("The stack cannot keep {names} without the resources that leave it. Keep those too.")
        }),
        sentence(those(&|body| type_of(body) == "AWS::CloudFormation::Stack"), |names| {
            format!(
                "Every update of the stack also updates the nested stack {names}, and the change set does not show \
                 how. Set the policies by hand, with a change set that includes nested stacks."
            )
        }),
        sentence(those(&reads_latest_parameter), |names| {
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

/// Escapes the rest of Unicode in JSON, because the AWS CLI reads a file in the encoding of the user's locale.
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
