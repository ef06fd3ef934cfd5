//! The region, account, project or cluster that an instance is in.

use std::collections::BTreeMap;
use std::rc::Rc;

use crate::eval::Value;
use crate::instances::Arguments;
use crate::migrate::text::shell;
use crate::migrate::values::values_at;

/// Each part of a place, and the arguments of a provider that set it.
const PROVIDER_ARGUMENTS: [(&str, &[&str]); 8] = [
    ("region", &["region"]),
    ("project", &["project"]),
    ("account", &["subscription_id", "allowed_account_ids"]),
    ("role", &["assume_role.role_arn"]),
    ("profile", &["profile"]),
    ("context", &["config_context", "kubernetes.config_context"]),
    ("kubeconfig", &["config_path", "kubernetes.config_path"]),
    ("host", &["host", "kubernetes.host"]),
];

/// If one of these parts differs, the places differ. If another part differs, it may only be another way to reach the
/// same place.
const DECISIVE: [&str; 3] = ["region", "project", "account"];

#[derive(Debug, Default, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    /// The address of its provider's configuration, if it has one.
    pub provider: Option<Rc<str>>,
    /// The value is `None` for a part that is set, but not known.
    parts: BTreeMap<&'static str, Option<Rc<str>>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Distance {
    Same,
    /// The places are reached with different values of this part, so they may be the same or not.
    Unsure(&'static str),
    Apart,
}

impl Place {
    pub(super) fn of_provider(address: &str, arguments: &Arguments) -> Self {
        let part = |(part, paths): (&'static str, &[&str])| {
            let mut values = paths.iter().map(|path| (path, values_at(&arguments.values, path)));
            let (path, found) = values.find(|(_, found)| !found.is_empty())?;
            let is_secret = arguments.hidden.marked.iter().any(|secret| secret == path);
            match found.as_slice() {
                [only] if !is_secret => Some((part, only.to_text().ok())),
                _ => Some((part, None)),
            }
        };
        let mut place =
            Self { provider: Some(address.into()), parts: PROVIDER_ARGUMENTS.into_iter().filter_map(part).collect() };
        if let Some(account) = place.get("role").and_then(|role| arn_field(role, 4)) {
            place.parts.insert("account", Some(account));
        }
        place
    }

    pub(super) fn of_stack(region: Option<&str>, account: Option<&str>) -> Self {
        let parts = [("region", region), ("account", account)];
        Self {
            provider: None,
            parts: parts.into_iter().filter_map(|(part, value)| Some((part, Some(value?.into())))).collect(),
        }
    }

    /// A resource may name a region or a project of its own. A type without a `region` is global.
    pub(super) fn with_arguments(&self, arguments: &Arguments) -> Self {
        let mut place = self.clone();
        if arguments.fields.as_ref().is_some_and(|fields| fields.get("region").is_none()) {
            place.parts.remove("region");
        }
        for (part, argument) in [("region", "region"), ("region", "location"), ("project", "project")] {
            if let [own] = values_at(&arguments.values, argument).as_slice() {
                place.parts.insert(part, own.to_text().ok());
            }
        }
        place
    }

    /// Fills in the parts that the configuration does not set from what a state records.
    pub(super) fn with_recorded(&self, values: &Value) -> Self {
        let text = |path| values_at(values, path).first()?.to_text().ok();
        let of_arn = |field| arn_field(&text("arn")?, field);
        let subscription = || Some(text("id")?.strip_prefix("/subscriptions/")?.split('/').next()?.into());
        let recorded = [
            ("region", text("region").or_else(|| text("location")).or_else(|| of_arn(3))),
            ("project", text("project")),
            ("account", of_arn(4).or_else(subscription)),
        ];
        let mut place = self.clone();
        place.parts.extend(recorded.into_iter().filter(|(part, value)| value.is_some() && self.get(part).is_none()));
        place
    }

    pub fn get(&self, part: &str) -> Option<&str> {
        self.parts.get(part)?.as_deref()
    }

    /// A part that only one side sets is taken to agree, unless the sides also use different provider configurations.
    pub fn distance(&self, other: &Self) -> Distance {
        // Azure writes "West Europe" and "westeurope" for one region.
        let known = |part| [self, other].map(|place| Some(place.get(part)?.replace(' ', "").to_lowercase()));
        let differs = |part| matches!(known(part), [Some(one), Some(other)] if one != other);
        if DECISIVE.into_iter().any(differs) {
            return Distance::Apart;
        }
        let has_same_account = known("account").iter().all(Option::is_some);
        let has_two_providers = self.provider.as_ref().zip(other.provider.as_ref()).is_some_and(|(a, b)| a != b);
        let is_doubtful = |part: &&'static str| match *part {
            "profile" | "role" if has_same_account => false,
            "kubeconfig" if known("context").iter().all(Option::is_some) => false,
            part => {
                differs(part)
                    || has_two_providers
                        && part != "account"
                        && known(part).contains(&None)
                        && (self.parts.contains_key(part) || other.parts.contains_key(part))
            }
        };
        PROVIDER_ARGUMENTS.iter().map(|(part, _)| *part).find(is_doubtful).map_or(Distance::Same, Distance::Unsure)
    }

    /// The flags that make a command-line tool work in this place, each after a space. The error is a part that is not
    /// known.
    pub fn flags(&self, tool: &str) -> Result<String, &'static str> {
        let flags: &[(&'static str, &str)] = match tool {
            "aws" => &[("region", "--region"), ("profile", "--profile")],
            "gcloud" => &[("project", "--project")],
            "az" => &[("account", "--subscription")],
            // If only the provider's `host` names the cluster, it is not known which kubeconfig context leads to it.
            _ if self.parts.contains_key("host") && self.get("context").is_none() => return Err("context"),
            _ => &[("context", "--context"), ("kubeconfig", "--kubeconfig")],
        };
        let flag = |(part, flag): &(&'static str, &str)| match self.parts.get(part) {
            Some(Some(value)) => Ok(match value.strip_prefix("~/") {
                Some(rest) => format!(" {flag} ~/{}", shell(rest)),
                None => format!(" {flag} {}", shell(value)),
            }),
            Some(None) => Err(*part),
            None => Ok(String::new()),
        };
        flags.iter().map(flag).collect()
    }

    /// The AWS CLI's flag for the profile alone, for a command that has its own region.
    pub fn profile_flag(&self) -> Result<String, &'static str> {
        let parts =
            self.parts.iter().filter(|(part, _)| **part == "profile").map(|(part, value)| (*part, value.clone()));
        Self { provider: None, parts: parts.collect() }.flags("aws")
    }

    /// No flag makes the AWS CLI assume the provider's role, so a command must check that it is in the right account.
    pub fn assumes_role(&self) -> bool {
        self.parts.contains_key("role")
    }
}

fn arn_field(arn: &str, position: usize) -> Option<Rc<str>> {
    arn.split(':').nth(position).filter(|field| arn.starts_with("arn:") && !field.is_empty()).map(Rc::from)
}
