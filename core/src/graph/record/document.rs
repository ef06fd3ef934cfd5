//! The three formats: a state file, and `show -json` of a state or a plan.

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::changes::ResourceChange;
use super::{Record, configuration};
use crate::config::{Address, Mode};
use crate::graph::{Action, Key};

#[derive(Default, Deserialize)]
#[serde(default)]
struct Document {
    version: Option<u32>,
    resources: Vec<StoredResource>,
    encrypted_data: Option<IgnoredAny>,

    format_version: Option<String>,
    values: Values,

    planned_values: Option<IgnoredAny>,
    errored: bool,
    prior_state: Option<Box<Document>>,
    resource_changes: Vec<ResourceChange>,
    resource_drift: Vec<ResourceChange>,
    configuration: Option<configuration::Configuration>,
}

#[derive(Deserialize)]
struct StoredResource {
    module: Option<String>,
    mode: String,
    #[serde(rename = "type")]
    type_name: String,
    name: String,
    #[serde(default)]
    instances: Vec<StoredInstance>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct StoredInstance {
    index_key: serde_json::Value,
    dependencies: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Values {
    root_module: ShownModule,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ShownModule {
    resources: Vec<ShownResource>,
    child_modules: Vec<ShownModule>,
}

#[derive(Deserialize)]
struct ShownResource {
    address: String,
    #[serde(default)]
    depends_on: Vec<String>,
}

/// An error says what the file is or has.
pub fn read(text: &str) -> Result<Record, String> {
    if let Some(cause) = crate::input::printed_plan(text) {
        return Err(cause.to_owned());
    }
    // The parser's own message may quote a value.
    let document: Document = serde_json::from_str(text).map_err(|error| match error {
        _ if text.trim().is_empty() => "is empty".to_owned(),
        error if error.is_eof() => "is cut short".to_owned(),
        error => format!("is no state or plan: see line {}, column {}", error.line(), error.column()),
    })?;
    let mut record =
        Record { is_plan: document.planned_values.is_some(), has_failed: document.errored, ..Record::default() };
    match (document.version, document.format_version.as_deref()) {
        _ if document.encrypted_data.is_some() => return Err("is encrypted".to_owned()),
        (Some(4), _) if !document.resources.iter().all(|it| ["managed", "data", "ephemeral"].contains(&&*it.mode)) => {
            return Err("has a resource of an unknown mode".to_owned());
        }
        (Some(4), _) => document.resources.into_iter().for_each(|resource| record.add_stored(resource)),
        (Some(version), _) => return Err(format!("is a state of version {version}, and only version 4 is known")),
        (_, Some(format)) if format.starts_with("0.") || format.starts_with("1.") => {
            record.add_shown(document.prior_state.map_or(document.values, |prior| prior.values).root_module);
        }
        (_, Some(_)) => return Err("is of a format after 1.x".to_owned()),
        (None, None) => return Err("is no state or plan".to_owned()),
    }
    // The prior state has been moved already, so each instance is under its new address.
    for resource in &document.resource_changes {
        let change = &mut record.entries.entry(resource.address.clone()).or_default().change;
        // A deposed object shares the address of the current one.
        if resource.deposed.is_none() || change.action.is_none() {
            (change.action, change.changed, change.forcing) =
                (resource.action(), resource.changed(), resource.forcing());
        }
    }
    for resource in &document.resource_drift {
        let (action, drifted) = (resource.action(), resource.changed());
        // A refresh often only turns null into an empty collection.
        if action == Some(Action::Delete) || !drifted.is_empty() {
            let change = &mut record.entries.entry(resource.address.clone()).or_default().change;
            (change.drift, change.drifted) = (action, drifted);
        }
    }
    record.modules = document.configuration.map(configuration::modules).unwrap_or_default();
    Ok(record)
}

pub fn mode(name: &str) -> Mode {
    match name {
        "data" => Mode::Data,
        "ephemeral" => Mode::Ephemeral,
        _ => Mode::Managed,
    }
}

impl Record {
    fn add_stored(&mut self, resource: StoredResource) {
        let module = resource.module.map(|module| module + ".").unwrap_or_default();
        let local = Address::resource(mode(&resource.mode), &resource.type_name, &resource.name);
        for StoredInstance { index_key, dependencies } in resource.instances {
            let key = Key::of_stored(&index_key);
            self.entries.entry(format!("{module}{local}{key}")).or_default().dependencies.extend(dependencies);
        }
    }

    fn add_shown(&mut self, module: ShownModule) {
        for ShownResource { address, depends_on } in module.resources {
            self.entries.entry(address).or_default().dependencies.extend(depends_on);
        }
        module.child_modules.into_iter().for_each(|child| self.add_shown(child));
    }
}
