//! The names by which Terraform knows the things in a module.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Address {
    Variable(String),
    Local(String),
    Module(String),
    Resource(ResourceAddress),
    Output(String),
    Check(String),
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ResourceAddress {
    pub mode: Mode,
    pub type_name: String,
    pub name: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Mode {
    Managed,
    Data,
    Ephemeral,
}

impl Address {
    pub fn resource(mode: Mode, type_name: &str, name: &str) -> Self {
        Self::Resource(ResourceAddress { mode, type_name: type_name.to_owned(), name: name.to_owned() })
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Variable(name) | Self::Local(name) | Self::Module(name) | Self::Output(name) | Self::Check(name) => {
                name
            }
            Self::Resource(resource) => &resource.name,
        }
    }

    /// The keyword of the block that declares it.
    pub fn keyword(&self) -> &'static str {
        match self {
            Self::Variable(_) => "variable",
            Self::Local(_) => "locals",
            Self::Module(_) => "module",
            Self::Resource(resource) => resource.mode.keyword(),
            Self::Output(_) => "output",
            Self::Check(_) => "check",
        }
    }
}

impl Mode {
    pub fn keyword(self) -> &'static str {
        match self {
            Self::Managed => "resource",
            Self::Data => "data",
            Self::Ephemeral => "ephemeral",
        }
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::Managed => "resource",
            Self::Data => "data source",
            Self::Ephemeral => "ephemeral resource",
        }
    }
}

impl fmt::Display for Address {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Variable(name) => write!(formatter, "var.{name}"),
            Self::Local(name) => write!(formatter, "local.{name}"),
            Self::Resource(resource) => resource.fmt(formatter),
            Self::Module(name) | Self::Output(name) | Self::Check(name) => {
                write!(formatter, "{}.{name}", self.keyword())
            }
        }
    }
}

impl fmt::Display for ResourceAddress {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.mode != Mode::Managed {
            write!(formatter, "{}.", self.mode.keyword())?;
        }
        write!(formatter, "{}.{}", self.type_name, self.name)
    }
}
