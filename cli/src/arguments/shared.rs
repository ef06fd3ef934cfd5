//! The arguments that several commands take, and the parsers of their values.

use std::path::PathBuf;

use clap::Args;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use twinform_core::api::{OptionValue, ReadOptions};

use crate::failure::Failure;

/// What any input may need besides its own files.
#[derive(Args)]
pub struct Reading {
    /// The output of `terraform providers schema -json`, for other providers or versions (repeatable)
    #[arg(long, value_name = "FILE")]
    pub schema: Vec<PathBuf>,
    /// For code: an environment variable's value. If it only passes through, it goes into a variable file (repeatable)
    #[arg(long, value_name = "NAME=VALUE")]
    env: Vec<String>,
    /// For code: a file of NAME=VALUE lines. --env and --unset override it (repeatable)
    #[arg(long, value_name = "FILE")]
    env_file: Vec<String>,
    /// For code: an environment variable that is not set (repeatable)
    #[arg(long, value_name = "NAME")]
    unset: Vec<String>,
    /// For code: every environment variable that is not given is not set
    #[arg(long)]
    unset_others: bool,
}

impl Reading {
    /// The error does not show the argument, because it may be a secret.
    pub fn options(&self) -> Result<ReadOptions, Failure> {
        let mut env = Vec::from_iter(self.unset.iter().map(|name| (name.clone(), None)));
        for text in &self.env {
            let (name, value) =
                assignment(text).map_err(|remedy| Failure::Call(format!("cannot use an --env: {remedy}")))?;
            env.push((name, Some(value)));
        }
        Ok(ReadOptions {
            env: env.into_iter().collect(),
            env_files: self.env_file.clone(),
            unset_others: self.unset_others,
        })
    }
}

pub fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').filter(|(name, _)| !name.is_empty()).ok_or("write it as NAME=VALUE")?;
    Ok((name.to_owned(), value.to_owned()))
}

/// Takes the values that the core lists for an option.
pub fn one_of<T: OptionValue + Send + Sync>() -> impl TypedValueParser<Value = T> {
    let possible = |value: &T| value.help().into_iter().fold(PossibleValue::new(value.name()), PossibleValue::help);
    PossibleValuesParser::new(T::ALL.iter().map(possible)).try_map(|name| T::named(&name).ok_or("unknown value"))
}
