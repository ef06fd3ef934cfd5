//! The address of a provider in a registry.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Terraform's and OpenTofu's own registries, which serve the same providers under the same names.
const DEFAULT_HOSTS: [&str; 2] = ["registry.terraform.io/", "registry.opentofu.org/"];

/// Such as `hashicorp/aws`. It is in lower case, and has a host only if that is not a default one.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ProviderSource(String);

impl ProviderSource {
    pub fn parse(text: &str) -> Self {
        let text = text.to_lowercase();
        let short = DEFAULT_HOSTS.iter().find_map(|host| text.strip_prefix(host)).unwrap_or(&text);
        Self(if short.contains('/') { short.to_owned() } else { format!("hashicorp/{short}") })
    }

    /// The last part, such as `aws`.
    pub fn name(&self) -> &str {
        self.0.rsplit_once('/').map_or(&self.0, |(_, name)| name)
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for ProviderSource {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}
