//! What the page and the worker say to each other. Every request gets one response, in order.
//!
//! Both travel as postcard, whose code is small. It has no field names, so no type here may skip or flatten a field.

mod attachments;
mod graph;
mod migration;
mod problem;

use std::rc::Rc;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use twinform_core::api::{
    Bindings, Environment, Landmarks, Library, Needs, OutsideValues, RoundTrip, Suggestion, Target, path,
};

pub use attachments::{RESERVED_FOLDER, Slot, is_reserved, shown_name};
pub use graph::{Choices, Format, Query, Survey};
pub use migration::{BLUE_FOLDER, BlueChoice, Migrating, Planned, Proposal, Proposed, Side};
pub use problem::Problem;
pub use twinform_core::api::{Answers, Drawing, Selected, Wave};

#[derive(Debug, Serialize, Deserialize)]
pub enum Request {
    Convert(Job, Target),
    /// A conversion without its round trip.
    Sketch(Job, Target),
    /// Make the whole project. The job must have been converted, so that its schemas are there.
    Deliver(Job, Order),
    /// Check the job's source, and make its graph.
    Survey(Job, Box<Query>),
    /// Plan a migration whose green is the job's source.
    Propose(Job, Box<Migrating>),
    /// For the end of this text, which starts one of the job's files.
    Suggest(Job, String),
    /// Of the migration that was last planned.
    PackMigration,
    /// Of the picture that was last drawn.
    Export(Format),
    /// The text of a file of HCL.
    Reformat(String),
    Store(Stock),
}

impl Request {
    pub fn needs_whole_worker(&self) -> bool {
        matches!(self, Self::Store(Stock::SchemaFile))
            || !matches!(self, Self::Convert(..) | Self::Sketch(..) | Self::Store(_))
    }
}

/// What the worker keeps between jobs.
#[derive(Debug, Serialize, Deserialize)]
pub enum Stock {
    /// The attachment is the bytes of these files, one after another. They replace those sent before.
    OtherFiles(Manifest),
    /// The paths of the files that storage has not kept.
    Missing(Vec<String>),
    /// The attachment is the downloaded schema of this name.
    BundledSchema(String),
    /// The schema of this name could not be downloaded, so convert without it.
    NoSchema(String),
    /// The attachment is a schema file of the user's.
    SchemaFile,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Order {
    Archive(Target),
    Project(Target),
}

/// Paths in the workspace, and their sizes.
pub type Manifest = Vec<(String, usize)>;

/// Everything that a conversion depends on, apart from schemas and other files.
#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct Job {
    /// The source's path in the workspace.
    pub folder: Rc<str>,
    /// Names and their text.
    pub files: Vec<(Rc<str>, Rc<str>)>,
    pub environment: Environment,
    pub settings: Settings,
}

impl Job {
    /// Each file's path in the workspace, and its text.
    pub fn paths(&self) -> impl Iterator<Item = (String, &str)> {
        self.files.iter().filter_map(|(name, text)| Some((path::resolve(&self.folder, name)?, &**text)))
    }
}

#[derive(Debug, Default, Clone, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    pub library: Library,
    pub bindings: Option<Bindings>,
    pub is_construct: bool,
    /// As typed, and kept while the shape is a stack.
    pub construct_name: String,
    pub renames: bool,
    /// Globs as typed, with spaces between them. Stored work may lack it.
    #[serde(default)]
    pub include: String,
}

impl Settings {
    pub fn globs(&self) -> Vec<String> {
        self.include.split_whitespace().map(str::to_owned).collect()
    }

    /// What the user has said about one source's files must not settle another's.
    pub fn for_other_files(&self) -> Self {
        Self { include: String::new(), ..self.clone() }
    }
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub enum Response {
    Converted(Box<Report>),
    Surveyed(Box<Survey>),
    Proposed(Box<Proposed>),
    Suggested(Vec<Suggestion>),
    /// Or why the text stays as it is.
    Reformatted(Result<String, String>),
    /// Only the whole worker can answer this.
    NeedsWhole,
    Exported(Format, Option<String>),
    /// Nothing was converted: add or skip these bundled schemas, then ask again.
    NeedsSchemas(Vec<String>),
    /// The core has refused the request, for this reason. It is a fault in the page.
    Refused(String),
    /// With the sources of the providers in a schema file.
    SchemaAccepted(Vec<String>),
    SchemaRefused(String),
    Stored,
    /// Or the reason that there is no archive.
    Packed(Result<Archive, String>),
    /// Or the reason that there is no project.
    Made(Result<Project, String>),
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Archive {
    pub name: String,
    #[serde(with = "serde_bytes")]
    pub bytes: Vec<u8>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Project {
    /// Paths and their bytes.
    pub files: Vec<(String, ByteBuf)>,
    /// Names and their folders.
    pub stacks: Vec<(String, String)>,
    /// The paths of the files that are made from a private file or from a value of the environment.
    pub private: Vec<String>,
    /// What blue is in the source, unless the user has chosen it.
    pub found_blue: Option<BlueChoice>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    pub view: Target,
    pub problems: Vec<Problem>,
    /// Empty when errors stand in the way.
    pub stacks: Vec<Stack>,
    /// Only the whole worker checks it.
    pub round_trip: Option<RoundTrip>,
    pub outside_values: OutsideValues,
    pub needs: Needs,
    /// The private files that neither their names nor their first lines give away.
    pub private: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Stack {
    pub name: Rc<str>,
    /// Its own folder, if that is inside the source's.
    pub folder: Option<Rc<str>>,
    pub text: Rc<str>,
    /// With paths from the source's folder.
    pub in_source: Rc<Landmarks>,
    pub in_output: Rc<Landmarks>,
}
