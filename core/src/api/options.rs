//! The options that several jobs share.

use std::collections::BTreeMap;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer};

use crate::graph::Settings;
use crate::input::Form;
use crate::source::OptionValue;
use crate::synth::Environment;

pub trait Request {
    /// Every path in the request. A front end turns each from the user's spelling into a path of the workspace.
    fn paths_mut(&mut self) -> Vec<&mut String>;
}

#[derive(Debug, Default, Clone, PartialEq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default)]
pub struct InputOptions {
    /// The file or folder to read. By default, it is the top folder.
    pub path: String,
    /// Take only the stack of this name.
    pub stack: Option<String>,
    /// The form of a file, if its name does not show it.
    #[serde(deserialize_with = "by_optional_name")]
    pub from: Option<Form>,
}

#[derive(Debug, Default, Clone, PartialEq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
pub struct ReadOptions {
    /// The environment variables for a program. `null` says that a variable is not set.
    pub env: BTreeMap<String, Option<String>>,
    /// The paths of files with `NAME=VALUE` lines. `env` overrides them.
    pub env_files: Vec<String>,
    /// Every environment variable that is not given is not set.
    pub unset_others: bool,
}

#[derive(Debug, Default, Clone, PartialEq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, rename_all = "camelCase")]
pub struct ValueOptions {
    /// The paths of `.tfvars` files. They override `terraform.tfvars` and `*.auto.tfvars`.
    pub var_files: Vec<String>,
    /// The values of variables, written as after `-var NAME=`. They override all files.
    pub vars: BTreeMap<String, String>,
    /// The value of `terraform.workspace`.
    pub workspace: Option<String>,
}

impl From<Environment> for ReadOptions {
    fn from(Environment { given, unset_others }: Environment) -> Self {
        Self { env: given, env_files: Vec::new(), unset_others }
    }
}

impl ValueOptions {
    pub(super) fn settings(&self, record: Option<String>) -> Settings {
        let Self { var_files, vars, workspace } = self.clone();
        Settings { variable_files: var_files, variables: vars.into_iter().collect(), workspace, record }
    }
}

pub(super) fn by_optional_name<'de, D: Deserializer<'de>, T: OptionValue>(json: D) -> Result<Option<T>, D::Error> {
    Option::<String>::deserialize(json)?.map(|name| named(&name).map_err(D::Error::custom)).transpose()
}

pub(super) fn by_name<'de, D: Deserializer<'de>, T: OptionValue>(json: D) -> Result<T, D::Error> {
    named(&String::deserialize(json)?).map_err(D::Error::custom)
}

/// `null` stands for the default.
pub(super) fn by_name_or_default<'de, D: Deserializer<'de>, T: OptionValue + Default>(json: D) -> Result<T, D::Error> {
    Ok(by_optional_name(json)?.unwrap_or_default())
}

fn named<T: OptionValue>(name: &str) -> Result<T, String> {
    let known = || Vec::from_iter(T::ALL.iter().map(|value| value.name())).join(", ");
    T::named(name).ok_or_else(|| format!("unknown value `{name}`, expected one of: {}", known()))
}
