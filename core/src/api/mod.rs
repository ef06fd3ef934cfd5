//! The only public face of the core. Each main job takes a request and gives a response.
//!
//! | Job | Does |
//! | --- | --- |
//! | [`convert`] | Converts a configuration to another form |
//! | [`diff`] | Compares two configurations |
//! | [`graph`] | Writes the graph as JSON or as a picture |
//! | [`check`] | Finds errors and hints |
//! | [`migrate`] | Plans a migration |
//! | [`verify`] | Compares a real plan with what a migration expects |
//! | [`changes`] | Says what must change in an output folder |
//! | [`Explorer::explore`] | Checks and draws a stack for an editor, which asks again after each click |
//! | [`suggest`], [`format`] | Complete and format HCL for an editor |
//!
//! A job reads files from a [`Workspace`], and every path in a request is a path of that workspace. It takes provider
//! schemas from a [`Session`]. A fault in the input is a [`Problem`] in the response. A fault in the call is an [`Error`].
//!
//! The JSON form of a request or a response is what the npm library takes or gives. The fields that JSON skips are for
//! a front end that has a disk or an editor.

mod assist;
mod check;
mod convert;
mod diff;
mod explore;
mod graph;
mod migrate;
mod options;
mod output;
mod problem;
mod session;
#[cfg(test)]
mod typescript;
mod verify;

pub use assist::{SuggestRequest, suggest};
pub use check::{CheckRequest, CheckResponse, CheckedStack, Finding, check, hint_names};
pub use convert::{ConvertRequest, ConvertResponse, ConvertedStack, RoundTripStatus, Shape, convert, convert_alone};
pub use diff::{DiffRequest, DiffResponse, DiffRow, DiffValue, diff};
pub use explore::{Answers, DrawOptions, Drawing, ExploreRequest, ExploreResponse, Explorer, Selected, Wave};
pub use graph::{GraphFormat, GraphRequest, GraphResponse, graph};
pub use migrate::{MigrateRequest, MigrateResponse, Side, Tool, migrate, stack_names};
pub use options::{InputOptions, ReadOptions, Request, ValueOptions};
pub use output::{FolderChanges, OutputFiles, changes};
pub use problem::{Problem, gravest_first};
pub use session::{Error, Session};
pub use verify::{VerifyRequest, VerifyResponse, verify, verify_each_run};

pub use crate::assist::{Suggestion, reformat as format};
pub use crate::cdk::{Bindings, Library};
pub use crate::compare::{Cause, Difference, Excerpt};
pub use crate::convert::{Needs, RoundTrip, Target};
pub use crate::input::{Form, Landmark, Landmarks};
pub use crate::project::{Destination, OutputFile};
pub use crate::schema::BUNDLED as BUNDLED_PROVIDERS;
pub use crate::secrecy::{MASK, ShownLine};
pub use crate::source::{
    Code, Content, EntryKind, Location, MemoryWorkspace, OptionValue, Overlay, Position, Severity, Workspace, counted,
    decode, limits, numbered, path,
};
pub use crate::synth::{Environment, PythonParser, Unsupplied, UnsuppliedValues, answer_python_request};

/// What a file is, by its name or its first bytes. A front end sorts files with these, and parses nothing.
pub mod files {
    pub use crate::input::{Layout, is_hcl_file, is_record, is_variable_file, is_variable_file_by_default};
    pub use crate::migrate::{FileRole, role_of_file};
    pub use crate::project::is_archive_with_secrets;
    pub use crate::secrecy::suspect_lines;
    pub use crate::source::private::is_private;
}

/// The parts of a graph's picture.
pub mod picture {
    pub use crate::graph::{Action, Cause, Change, DEFAULT_PARALLELISM, Flow, Inspection, Item, Rectangle, View};
}

/// The parts of a migration's plan.
pub mod plan {
    pub use crate::migrate::{
        ArgumentChange, Change, ChangeKind, Colour, Cost, CostLine, Decision, Expected, Figure, Operation, Phase, Plan,
        REQUIRES, Replacement, Risk, RiskCode, Scene, Step, Strategy, Switch, Variable, Verdict, Verification, Weight,
    };

    pub use super::migrate::{default_days, read_verdicts};
}
