//! What the CDK library offers, stated once.

use serde::{Deserialize, Serialize};

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Library {
    /// CDK Terrain, the live fork.
    #[default]
    Cdktn,
    /// The archived CDK for Terraform.
    Cdktf,
}

/// Where a provider's classes come from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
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
}
