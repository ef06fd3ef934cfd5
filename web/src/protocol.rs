//! What the page and the worker say to each other. Every request gets one response, in order.

use std::rc::Rc;

use serde::{Deserialize, Serialize};
use twinform_core::cdk::{Bindings, Library};
use twinform_core::source::{Location, Severity};

#[derive(Debug, Serialize, Deserialize)]
pub enum Request {
    Convert(Job),
    /// Make the whole project of this view. The job must have been converted, so that its schemas are there.
    Pack(Job, View),
    /// The attachment is the bytes of these files, one after another. They replace those sent before.
    SetOtherFiles(Manifest),
    /// The attachment is the downloaded schema of this name.
    AddBundledSchema(String),
    /// The schema of this name could not be downloaded, so convert without it.
    SkipBundledSchema(String),
    /// The attachment is a schema file of the user's.
    AddSchemaFile,
}

/// Paths in the workspace, and their sizes.
pub type Manifest = Vec<(String, usize)>;

/// Everything that a conversion depends on, apart from schemas and other files.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct Job {
    /// The module's path in the workspace.
    pub folder: Rc<str>,
    /// Names and their text.
    pub files: Vec<(Rc<str>, Rc<str>)>,
    pub settings: Settings,
}

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    pub library: Library,
    pub bindings: Option<Bindings>,
    pub is_construct: bool,
    /// As typed, and kept while the shape is a stack.
    pub construct_name: String,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub enum Response {
    Converted(Report),
    /// Nothing was converted: add or skip these bundled schemas, then ask again.
    NeedsSchemas(Vec<String>),
    /// With the sources of the providers in a schema file; empty for a bundled schema.
    SchemaAccepted(Vec<String>),
    SchemaRefused(String),
    OtherFilesSet,
    /// Or the reason that there is no archive.
    Packed(Result<Archive, String>),
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Archive {
    pub name: String,
    #[serde(with = "serde_bytes")]
    pub bytes: Vec<u8>,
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
    Python,
    Json,
}

impl View {
    pub const ALL: [Self; 3] = [Self::TypeScript, Self::Python, Self::Json];
}
