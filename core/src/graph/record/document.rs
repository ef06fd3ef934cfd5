//! The three formats: a state file, and `show -json` of a state or a plan.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use super::address::{address_parts, mode_named};
use super::changes::ResourceChange;
use super::configuration::Configuration;
use super::instance::RecordedInstance;
use super::legacy;
use crate::config::{Address, Version};
use crate::input::printed_plan;
use crate::instances::Key;
use crate::source::record::{Log, has_record_keys, is_binary_plan, is_record_text};
use crate::source::{Code, Diagnostic, Workspace, decode, limits, path, without_fence};

/// From this release on, a state records each dependency as the whole address of a block.
const FIRST_WITH_DEPENDENCIES: Version = Version([0, 12, 14]);

const INCOMPLETE: &str = "is a plan or a state with other text around it, and its JSON is incomplete";

/// `V` is the type that the values of the instances are read into. By default, the values are skipped.
pub struct Document<V: Default = IgnoredAny> {
    pub format: Format,
    pub has_failed: bool,
    /// For a plan, these are the instances of its prior state, each under the address that the plan moves it to.
    pub instances: Vec<RecordedInstance<V>>,
    pub changes: Vec<ResourceChange>,
    pub drift: Vec<ResourceChange>,
    /// The addresses of the actions that a plan invokes.
    pub actions: Vec<String>,
    pub(super) configuration: Option<Configuration>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    /// A file that Terraform can use as it is.
    StateFile,
    /// What `show -json` printed, or a state file with other text around it.
    ShownState,
    Plan,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Written<V: Default> {
    version: Option<u32>,
    terraform_version: Option<String>,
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
    address: Option<String>,
    resources: Vec<RecordedInstance<V>>,
    child_modules: Vec<ShownModule<V>>,
}

/// A type that the values in a state or a plan can be read into.
pub trait Values: Default + DeserializeOwned {
    const ARE_KEPT: bool;
}

impl Values for IgnoredAny {
    const ARE_KEPT: bool = false;
}

impl Values for serde_json::Value {
    const ARE_KEPT: bool = true;
}

impl<V: Values> Document<V> {
    pub fn read(workspace: &dyn Workspace, file: &str) -> Result<Self, Diagnostic> {
        let find = |text: String| Self::find(&text).map_err(|cause| (Code::InvalidStateOrPlan, cause));
        text(workspace, file).and_then(find).map_err(|(code, cause)| {
            let name = path::file_name(file);
            let remedy = match code {
                Code::BinaryPlan => format!("Run \"terraform show -json {name} > plan.json\", and give that file."),
                _ => {
                    "Give a terraform.tfstate, or the output of \"terraform show -json\" for a state or a plan.".into()
                }
            };
            Diagnostic::error(code, None, format!("{name} {cause}."), remedy)
        })
    }

    /// The arguments that the configuration of a plan sets, by the address of each block.
    pub fn configured_arguments(&self) -> BTreeMap<String, BTreeSet<&str>> {
        self.configuration.as_ref().map(Configuration::arguments).unwrap_or_default()
    }

    /// Finds the one state or plan in a text, which may be a log. An error is a phrase that follows the file's name.
    fn find(text: &str) -> Result<Self, String> {
        let cause = match Self::parse(text) {
            Ok(document) => return Ok(document),
            Err(cause) => printed_plan(text).map_or(cause, str::to_owned),
        };
        let (log, mut found, mut unread) = (Log::new(text), BTreeSet::new(), usize::MAX);
        // A record that is written over many lines may hold another, as a plan holds its prior state.
        for onward in log.records() {
            if onward.len() > unread {
                continue;
            }
            let record = match leading_json(onward) {
                Some(record) => record,
                None if onward.len() == text.trim_start().len() => return Err(cause),
                None => return Err(INCOMPLETE.into()),
            };
            unread = onward.len() - record.len();
            // The output of `version -json` starts like a state, and must be skipped.
            found.extend((is_record_text(record) && !record.contains("\"provider_selections\"")).then_some(record));
        }
        match Vec::from_iter(found).as_slice() {
            [] if has_record_keys(text) && !text.trim_start().starts_with('{') => Err(INCOMPLETE.into()),
            [] => Err(cause),
            [record] if record.len() == text.trim().len() => Err(cause),
            [record] => Self::parse(record).map(|document| match document.format {
                Format::StateFile => Self { format: Format::ShownState, ..document },
                _ => document,
            }),
            several => Err(format!("holds {} plans or states, with other text around them", several.len())),
        }
    }

    fn parse(text: &str) -> Result<Self, String> {
        // The parser's own message may quote a value.
        let written: Written<V> = serde_json::from_str(text).map_err(|error| match error {
            _ if text.trim().is_empty() => "is empty".to_owned(),
            error if error.is_eof() => "is cut short".to_owned(),
            error => format!("is not a state or a plan: see line {}, column {}", error.line(), error.column()),
        })?;
        let format = written.format()?;
        let release = written.terraform_version.as_deref().and_then(Version::parse);
        let is_legacy = format == Format::StateFile || release.is_some_and(|release| release < FIRST_WITH_DEPENDENCIES);
        let mut instances: Vec<_> = match format {
            Format::StateFile => written.resources.into_iter().flat_map(StoredResource::into_instances).collect(),
            _ => written.prior_state.map_or(written.values, |prior| prior.values).root_module.into_instances(),
        };
        if instances.iter().any(|instance| instance.address.is_empty()) {
            return Err("has a resource without an address".to_owned());
        }
        if V::ARE_KEPT && instances.iter().any(|instance| instance.attributes_flat.is_some()) {
            return Err("has values in the form of Terraform 0.11, which \"terraform refresh\" updates".to_owned());
        }
        let changed = written.resource_changes.iter().chain(&written.resource_drift).map(|entry| &entry.address);
        let addresses = BTreeSet::from_iter(instances.iter().map(|entry| &entry.address).chain(changed));
        if addresses.len() > limits::GRAPH_NODES {
            return Err(format!("has more than {} instances", limits::GRAPH_NODES));
        }
        if let Some(address) = addresses.into_iter().find(|address| address_parts(address).is_none()) {
            return Err(format!("has the address {address:?}, which cannot be read"));
        }
        if is_legacy {
            legacy::resolve(&mut instances)?;
        }
        instances.iter_mut().for_each(|instance| instance.dependencies.append(&mut instance.depends_on));
        Ok(Self {
            format,
            has_failed: written.errored,
            instances,
            changes: written.resource_changes,
            drift: written.resource_drift,
            actions: written.action_invocations.into_iter().map(|action| action.address).collect(),
            configuration: written.configuration,
        })
    }
}

fn text(workspace: &dyn Workspace, file: &str) -> Result<String, (Code, String)> {
    let bytes = workspace
        .read(file, limits::RECORD_BYTES)
        .map_err(|error| (Code::UnreadableFile, format!("cannot be read: {error}")))?;
    if bytes.len() > limits::RECORD_BYTES {
        return Err((Code::FileTooLarge, format!("is larger than {} MiB", limits::RECORD_BYTES >> 20)));
    }
    let (code, cause) = if is_binary_plan(&bytes) {
        (Code::BinaryPlan, "is a binary plan")
    } else {
        (Code::InvalidStateOrPlan, "is not text")
    };
    decode(&bytes).map(without_fence).ok_or_else(|| (code, cause.to_owned()))
}

/// The JSON value that a text starts with.
fn leading_json(text: &str) -> Option<&str> {
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    values.next()?.ok()?;
    text.get(..values.byte_offset())
}

impl<V: Default> Written<V> {
    fn format(&self) -> Result<Format, String> {
        match (self.version, self.format_version.as_deref()) {
            _ if self.encrypted_data.is_some() => Err("is encrypted".to_owned()),
            (Some(4), _)
                if !self
                    .resources
                    .iter()
                    .all(|resource| ["managed", "data", "ephemeral"].contains(&&*resource.mode)) =>
            {
                Err("has a resource of an unknown mode".to_owned())
            }
            (Some(4), _) => Ok(Format::StateFile),
            (Some(version), _) => Err(format!("is a state of version {version}, and only version 4 is known")),
            (_, Some(format)) if format.starts_with("0.") || format.starts_with("1.") => {
                Ok(if self.planned_values.is_some() { Format::Plan } else { Format::ShownState })
            }
            (_, Some(_)) => Err("has a format version later than 1.x".to_owned()),
            (None, None) => Err("is not a state or a plan".to_owned()),
        }
    }
}

impl<V: Default> StoredResource<V> {
    fn into_instances(self) -> impl Iterator<Item = RecordedInstance<V>> {
        let module = self.module.map(|module| module + ".").unwrap_or_default();
        let local = Address::resource(mode_named(&self.mode), &self.type_name, &self.name);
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
        let module = self.address.map(|module| module + ".").unwrap_or_default();
        // Terraform 0.12 left the module and the key out of these addresses.
        let own = self.resources.into_iter().map(|mut instance| {
            if !instance.address.is_empty() && !instance.address.ends_with(']') {
                instance.address += &Key::of_stored(&instance.index_key).to_string();
            }
            if !instance.address.is_empty() && !instance.address.starts_with("module.") {
                instance.address.insert_str(0, &module);
            }
            instance
        });
        own.chain(self.child_modules.into_iter().flat_map(Self::into_instances)).collect()
    }
}
