//! The two libraries, and the two sources of a provider's classes.

use serde::{Deserialize, Serialize};

use crate::source::OptionValue;

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename_all = "lowercase"))]
pub enum Library {
    /// CDK Terrain, the live fork.
    #[default]
    Cdktn,
    /// The archived CDK for Terraform.
    Cdktf,
}

/// Where a provider's classes come from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename_all = "lowercase"))]
pub enum Bindings {
    /// A published package.
    Prebuilt,
    /// The output of the library's `get` command.
    Generated,
}

impl Library {
    /// The name of the package, and of its command.
    pub fn name(self) -> &'static str {
        match self {
            Self::Cdktn => "cdktn",
            Self::Cdktf => "cdktf",
        }
    }

    /// A provider's prebuilt package on npm.
    pub fn npm_package(self, provider: &str) -> String {
        format!("@{}/provider-{provider}", self.name())
    }

    /// A provider's prebuilt package on PyPI. It is imported under the same name, with underscores.
    pub fn python_package(self, provider: &str) -> String {
        match self {
            Self::Cdktn => format!("cdktn-provider-{provider}"),
            Self::Cdktf => format!("cdktf-cdktf-provider-{provider}"),
        }
    }

    /// The release that generated code is written for.
    pub fn version(self) -> &'static str {
        match self {
            Self::Cdktn => "0.24.0",
            Self::Cdktf => "0.21.0",
        }
    }
}

impl OptionValue for Bindings {
    const ALL: &[Self] = &[Self::Prebuilt, Self::Generated];

    fn name(self) -> &'static str {
        match self {
            Self::Prebuilt => "prebuilt",
            Self::Generated => "generated",
        }
    }

    fn help(self) -> Option<&'static str> {
        match self {
            Self::Prebuilt => Some("Published packages"),
            Self::Generated => Some("Made by the library's `get` command"),
        }
    }
}

impl OptionValue for Library {
    const ALL: &[Self] = &[Self::Cdktn, Self::Cdktf];

    fn name(self) -> &'static str {
        Library::name(self)
    }

    fn help(self) -> Option<&'static str> {
        match self {
            Self::Cdktn => Some("CDK Terrain 0.24"),
            Self::Cdktf => Some("The archived CDK for Terraform 0.21"),
        }
    }
}
