//! What the page and the worker say to each other. Every request gets one response, in order.

use std::rc::Rc;

use serde::{Deserialize, Serialize};
use twinform_core::source::{Location, Severity};

#[derive(Debug, Serialize, Deserialize)]
pub enum Request {
    Convert(Job),
    /// The attachment is the downloaded schema of this name.
    AddBundledSchema(String),
    /// The schema of this name could not be downloaded, so convert without it.
    SkipBundledSchema(String),
    /// The attachment is a schema file of the user's.
    AddSchemaFile,
}

/// Everything that a conversion depends on, apart from schemas.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct Job {
    /// Paths and their text.
    pub files: Vec<(Rc<str>, Rc<str>)>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub enum Response {
    Converted(Report),
    /// Nothing was converted: add or skip these bundled schemas, then ask again.
    NeedsSchemas(Vec<String>),
    /// With the sources of the providers in a schema file; empty for a bundled schema.
    SchemaAccepted(Vec<String>),
    SchemaRefused(String),
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Report {
    pub problems: Vec<Problem>,
    /// A view is absent when errors stand in its way.
    pub outputs: Vec<(View, Rc<str>)>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Problem {
    pub severity: Severity,
    pub message: String,
    pub remedy: String,
    pub location: Option<Location>,
}

/// One tab of the right-hand side.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum View {
    #[default]
    TypeScript,
    Json,
}

impl View {
    pub const ALL: [Self; 2] = [Self::TypeScript, Self::Json];
}
