//! The messages between the page and the worker. Every request gets one response, in order.
//!
//! Messages are encoded with postcard, which needs little code. It writes no field names, so no type here may skip or
//! flatten a field.

mod attachments;
mod graph;
mod migration;
mod problem;

use std::rc::Rc;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use twinform_core::api::{
    Bindings, Environment, Landmarks, Library, Needs, RoundTrip, Suggestion, Target, UnsuppliedValues, path,
};

pub use attachments::{RESERVED_FOLDER, Slot, is_reserved, shown_name};
pub use graph::{Format, GraphChoices, GraphQuery, GraphReport};
pub use migration::{BLUE_FOLDER, BlueChoice, MigrationOptions, MigrationPlan, MigrationQuery, MigrationReport, Side};
pub use problem::Problem;
pub use twinform_core::api::{Answers, Drawing, Selected, Wave};

#[derive(Debug, Serialize, Deserialize)]
pub enum Request {
    Convert(Job, Target),
    /// Convert without checking the round trip.
    Preview(Job, Target),
    /// Make the whole project. The job must have been converted before, so that the worker has its schemas.
    MakeProject(Job, ProjectOutput),
    /// Check the job's source, and make its graph.
    Explore(Job, Box<GraphQuery>),
    /// Plan a migration whose green is the job's source.
    Migrate(Job, Box<MigrationQuery>),
    /// List completions for the end of this text, which is the start of one of the job's files.
    Suggest(Job, String),
    /// Make a zip of the migration that was planned last.
    PackMigration,
    /// Export the graph that was drawn last.
    Export(Format),
    /// Format this HCL.
    Reformat(String),
    Upload(Upload),
}

impl Request {
    pub fn needs_full_worker(&self) -> bool {
        matches!(self, Self::Upload(Upload::SchemaFile))
            || !matches!(self, Self::Convert(..) | Self::Preview(..) | Self::Upload(_))
    }
}

/// Data that the worker keeps between jobs.
#[derive(Debug, Serialize, Deserialize)]
pub enum Upload {
    /// The attachment is the bytes of these files, one after another. They replace those sent before.
    OtherFiles(Manifest),
    /// The paths of the files whose content the browser has not saved.
    Missing(Vec<String>),
    /// The attachment is the downloaded schema of this name.
    BundledSchema(String),
    /// The schema of this name could not be downloaded, so convert without it.
    NoSchema(String),
    /// The attachment is a schema file that the user has opened.
    SchemaFile,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum ProjectOutput {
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
    /// Each file's path from the source's folder, and its text.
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
    /// The name as the user typed it. It is kept while the shape is a stack.
    pub construct_name: String,
    pub renames: bool,
    /// Globs, separated by spaces. Older saved work does not have this field.
    #[serde(default)]
    pub include: String,
}

impl Settings {
    pub fn globs(&self) -> Vec<String> {
        self.include.split_whitespace().map(str::to_owned).collect()
    }

    /// The settings for another source. Include is cleared, because it is a decision about this source's files.
    pub fn for_other_files(&self) -> Self {
        Self { include: String::new(), ..self.clone() }
    }
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub enum Response {
    Converted(Box<ConversionReport>),
    Explored(Box<GraphReport>),
    Planned(Box<MigrationReport>),
    Suggested(Vec<Suggestion>),
    /// The formatted text, or the reason why it cannot be formatted.
    Reformatted(Result<String, String>),
    /// Only the full worker can answer the request.
    NeedsFullWorker,
    /// The worker's own script handles this, so the page never gets it.
    NeedsPythonParser,
    Exported(Format, Option<String>),
    /// Nothing was converted: add or skip these bundled schemas, then ask again.
    NeedsSchemas(Vec<String>),
    /// The source addresses of the providers in the schema file.
    SchemaAccepted(Vec<String>),
    SchemaRefused(String),
    Stored,
    /// The zip, or the reason why it cannot be made.
    Packed(Result<Archive, String>),
    /// The project, or the reason why it cannot be made.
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
    /// Each stack's name and folder.
    pub stacks: Vec<(String, String)>,
    /// The paths of the files that are made from a private file or from a value of the environment.
    pub private: Vec<String>,
    /// The blue that the source has by default.
    pub found_blue: Option<BlueChoice>,
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ConversionReport {
    pub view: Target,
    pub problems: Vec<Problem>,
    /// Empty if there are errors.
    pub stacks: Vec<Stack>,
    /// Only the full worker checks the round trip.
    pub round_trip: Option<RoundTrip>,
    pub outside_values: UnsuppliedValues,
    pub needs: Needs,
    /// The private files that cannot be recognised by their names or their first lines.
    pub private: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Stack {
    pub name: Rc<str>,
    /// The stack's own folder, if that is inside the source's folder.
    pub folder: Option<Rc<str>>,
    pub text: Rc<str>,
    /// The lines of each address in the source. Paths start at the source's folder.
    pub in_source: Rc<Landmarks>,
    pub in_output: Rc<Landmarks>,
}
