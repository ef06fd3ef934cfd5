//! The three formats: a state file, and `show -json` of a state or a plan.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use super::changes::ResourceChange;
use super::configuration::Configuration;
use crate::config::{Address, Mode};
use crate::graph::Key;
use crate::input::{is_binary_plan, printed_plan};
use crate::source::{Diagnostic, Workspace, decode, limits, path, without_fence};

/// `V` is what the instances' values are read into. By default they are passed over.
pub struct Document<V: Default = IgnoredAny> {
    pub format: Format,
    pub has_failed: bool,
    /// Of a plan, those of its prior state, each under the address that it has been moved to.
    pub instances: Vec<RecordedInstance<V>>,
    pub changes: Vec<ResourceChange>,
    pub drift: Vec<ResourceChange>,
    /// The addresses of the actions that a plan invokes.
    pub actions: Vec<String>,
    pub(super) configuration: Option<Configuration>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    StateFile,
    ShownState,
    Plan,
}

/// A state file has the first three once for each resource, and other names for some of the rest.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct RecordedInstance<V: Default> {
    pub address: String,
    pub mode: String,
    #[serde(rename = "type")]
    pub type_name: String,
    index_key: serde_json::Value,
    #[serde(alias = "deposed_key")]
    pub deposed: Option<String>,
    /// The addresses of blocks.
    pub dependencies: Vec<String>,
    depends_on: Vec<String>,
    #[serde(alias = "attributes")]
    pub values: V,
    /// A state file's list of paths.
    pub sensitive_attributes: V,
    /// `show -json` has the shape of the values instead, with `true` for each that is sensitive.
    pub sensitive_values: V,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Written<V: Default> {
    version: Option<u32>,
    resources: Vec<StoredResource<V>>,
    encrypted_data: Option<IgnoredAny>,

    format_version: Option<String>,
    values: ShownValues<V>,

    planned_values: Option<IgnoredAny>,
    errored: bool,
    prior_state: Option<Box<Written<V>>>,
    resource_changes: Vec<ResourceChange>,
    resource_drift: Vec<ResourceChange>,
    action_invocations: Vec<Invocation>,
    configuration: Option<Configuration>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Invocation {
    address: String,
}

#[derive(Deserialize)]
struct StoredResource<V: Default> {
    module: Option<String>,
    mode: String,
    #[serde(rename = "type")]
    type_name: String,
    name: String,
    #[serde(default)]
    instances: Vec<RecordedInstance<V>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ShownValues<V: Default> {
    root_module: ShownModule<V>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ShownModule<V: Default> {
    resources: Vec<RecordedInstance<V>>,
    child_modules: Vec<ShownModule<V>>,
}

impl<V: Default + DeserializeOwned> Document<V> {
    pub fn read(workspace: &dyn Workspace, file: &str) -> Result<Self, Diagnostic> {
        text(workspace, file).and_then(|text| Self::parse(&text)).map_err(|cause| {
            let remedy = "Give a terraform.tfstate, or the output of \"terraform show -json\" for a state or a plan.";
            Diagnostic::error(None, format!("{} {cause}.", path::file_name(file)), remedy)
        })
    }

    /// The arguments that the configuration of a plan sets, by the address of each block.
    pub fn configured_arguments(&self) -> BTreeMap<String, BTreeSet<&str>> {
        self.configuration.as_ref().map(Configuration::arguments).unwrap_or_default()
    }

    /// An error says what the file is or has.
    fn parse(text: &str) -> Result<Self, String> {
        // The parser's own message may quote a value.
        let written: Written<V> = serde_json::from_str(text).map_err(|error| match error {
            _ if text.trim().is_empty() => "is empty".to_owned(),
            error if error.is_eof() => "is cut short".to_owned(),
            error => format!("is no state or plan: see line {}, column {}", error.line(), error.column()),
        })?;
        let format = written.format()?;
        let instances: Vec<_> = match format {
            Format::StateFile => written.resources.into_iter().flat_map(StoredResource::into_instances).collect(),
            _ => written.prior_state.map_or(written.values, |prior| prior.values).root_module.into_instances(),
        };
        if instances.iter().any(|instance| instance.address.is_empty()) {
            return Err("has a resource without an address".to_owned());
        }
        let changed = written.resource_changes.iter().chain(&written.resource_drift).map(|it| &it.address);
        if BTreeSet::from_iter(instances.iter().map(|it| &it.address).chain(changed)).len() > limits::GRAPH_NODES {
            return Err(format!("has more than {} instances", limits::GRAPH_NODES));
        }
        Ok(Self {
            format,
            has_failed: written.errored,
            instances,
            changes: written.resource_changes,
            drift: written.resource_drift,
            actions: written.action_invocations.into_iter().map(|it| it.address).collect(),
            configuration: written.configuration,
        })
    }
}

fn text(workspace: &dyn Workspace, file: &str) -> Result<String, String> {
    let bytes = workspace.read(file, limits::RECORD_BYTES).map_err(|error| format!("cannot be read: {error}"))?;
    if bytes.len() > limits::RECORD_BYTES {
        return Err(format!("is larger than {} MiB", limits::RECORD_BYTES >> 20));
    }
    let cause = if is_binary_plan(&bytes) { "is a binary plan" } else { "is not text" };
    let text = decode(&bytes).map(without_fence).ok_or(cause)?;
    printed_plan(&text).map_or(Ok(text), |cause| Err(cause.to_owned()))
}

pub fn mode(name: &str) -> Mode {
    match name {
        "data" => Mode::Data,
        "ephemeral" => Mode::Ephemeral,
        _ => Mode::Managed,
    }
}

impl<V: Default> Written<V> {
    fn format(&self) -> Result<Format, String> {
        match (self.version, self.format_version.as_deref()) {
            _ if self.encrypted_data.is_some() => Err("is encrypted".to_owned()),
            (Some(4), _) if !self.resources.iter().all(|it| ["managed", "data", "ephemeral"].contains(&&*it.mode)) => {
                Err("has a resource of an unknown mode".to_owned())
            }
            (Some(4), _) => Ok(Format::StateFile),
            (Some(version), _) => Err(format!("is a state of version {version}, and only version 4 is known")),
            (_, Some(format)) if format.starts_with("0.") || format.starts_with("1.") => {
                Ok(if self.planned_values.is_some() { Format::Plan } else { Format::ShownState })
            }
            (_, Some(_)) => Err("is of a format after 1.x".to_owned()),
            (None, None) => Err("is no state or plan".to_owned()),
        }
    }
}

impl<V: Default> StoredResource<V> {
    fn into_instances(self) -> impl Iterator<Item = RecordedInstance<V>> {
        let module = self.module.map(|module| module + ".").unwrap_or_default();
        let local = Address::resource(mode(&self.mode), &self.type_name, &self.name);
        self.instances.into_iter().map(move |instance| RecordedInstance {
            address: format!("{module}{local}{}", Key::of_stored(&instance.index_key)),
            mode: self.mode.clone(),
            type_name: self.type_name.clone(),
            ..instance
        })
    }
}

impl<V: Default> ShownModule<V> {
    fn into_instances(self) -> Vec<RecordedInstance<V>> {
        let own = self.resources.into_iter().map(|mut instance| {
            instance.dependencies.append(&mut instance.depends_on);
            instance
        });
        own.chain(self.child_modules.into_iter().flat_map(Self::into_instances)).collect()
    }
}
