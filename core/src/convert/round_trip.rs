//! Reads a conversion's output back, as any other input is read, and compares it with the source.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::options::Options;
use super::output::Output;
use super::target::Target;
use crate::compare::{self, Cause, Difference};
use crate::config::Config;
use crate::input::{self, Input, Landmarks};
use crate::schema::Schemas;
use crate::source::{Code, Content, Diagnostic, Overlay, Sources, Workspace, path};
use crate::synth::{Environment, PythonParser};

/// The output is mounted at this path of the workspace while it is read.
const OUTPUT_FOLDER: &str = "<output>";

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum RoundTrip {
    Verified,
    /// The first side is the source. The second is the output, whose paths are relative to the output folder.
    Differs(Vec<Difference>),
    /// The output could not be read back. This is the first error.
    Unreadable(String),
    /// This is the reason, as a sentence.
    NotChecked(String),
}

impl RoundTrip {
    /// The code to report the result under. A verified round trip has none.
    pub fn code(&self) -> Option<Code> {
        match self {
            Self::Verified => None,
            Self::Differs(_) => Some(Code::RoundTripDiffers),
            Self::Unreadable(_) => Some(Code::RoundTripUnreadable),
            Self::NotChecked(_) => Some(Code::RoundTripNotChecked),
        }
    }

    pub fn has_failed(&self) -> bool {
        matches!(self, Self::Differs(_) | Self::Unreadable(_))
    }
}

/// Lets a test check an output that it has changed.
#[cfg(feature = "internals")]
pub fn round_trip(
    workspace: &dyn Workspace,
    input: &Input,
    schemas: &Schemas,
    options: &Options,
    output: &Output,
) -> RoundTrip {
    read_back(workspace, input, schemas, options, output, PythonParser::BUILT_IN).0
}

/// Gives the verdict, and the landmarks of each stack that was read back.
pub(super) fn read_back(
    workspace: &dyn Workspace,
    input: &Input,
    schemas: &Schemas,
    options: &Options,
    output: &Output,
    python: PythonParser,
) -> (RoundTrip, Vec<Landmarks>) {
    let (mut differences, mut landmarks) = (Vec::new(), Vec::new());
    if let Some(reason) = reason_not_to_check(options) {
        return (RoundTrip::NotChecked(reason), landmarks);
    }
    for (stack, written) in input.stacks.iter().zip(&output.stacks) {
        let returned = read_folder(workspace, schemas, output, &written.folder, python);
        landmarks.push(landmarks_of(&returned, &path::join(OUTPUT_FOLDER, &written.folder)));
        let expected = (written.edits.applied_to(stack.config.clone()), &input.sources);
        match check_stack(expected, &input.diagnostics, returned, schemas, options) {
            Ok(found) if input.stacks.len() == 1 => differences = found,
            Ok(found) => differences.extend(found.into_iter().map(|difference| difference.inside(&stack.name))),
            Err(verdict) => return (verdict, landmarks),
        }
    }
    (if differences.is_empty() { RoundTrip::Verified } else { RoundTrip::Differs(differences) }, landmarks)
}

fn reason_not_to_check(options: &Options) -> Option<String> {
    if options.makes_class() {
        return Some("A reusable class has other addresses than its module.".to_owned());
    }
    let unreadable = options.target.language().filter(|language| !language.is_readable)?;
    Some(format!("Twinform cannot read {}, so it has not compared the output with the source.", unreadable.names.title))
}

/// This function drops its copy of the files before the comparison starts, to save memory.
fn read_folder(
    workspace: &dyn Workspace,
    schemas: &Schemas,
    output: &Output,
    folder: &str,
    python: PythonParser,
) -> Input {
    let own = output.files.iter().chain(&output.omitted).filter(|file| path::below(&file.path, folder).is_some());
    let files: BTreeMap<String, Content> = own.map(|file| (file.path.clone(), file.content.clone())).collect();
    let with_output = Overlay::new(workspace, OUTPUT_FOLDER, &files);
    let mut returned = input::read(&with_output, &path::join(OUTPUT_FOLDER, folder), None);
    while returned.evaluate(&with_output, schemas, &Environment::new(), python) {}
    returned
}

fn landmarks_of(returned: &Input, folder: &str) -> Landmarks {
    // `check_stack` reports an output that has no stack.
    let Some(stack) = returned.stacks.last() else { return Landmarks::new() };
    let mut landmarks = stack.landmarks(&returned.sources);
    landmarks.values_mut().for_each(|landmark| landmark.path = path::relative(folder, &landmark.path));
    landmarks
}

/// `known` has the diagnostics of reading the source. The error is the verdict if the two cannot be compared.
fn check_stack(
    source: (Config, &Sources),
    known: &[Diagnostic],
    mut returned: Input,
    schemas: &Schemas,
    options: &Options,
) -> Result<Vec<Difference>, RoundTrip> {
    // A warning about the source can become an error in the output, at another position. So only new codes count. If a
    // writer has added another problem with a known code, the comparison below finds the difference.
    let is_new = |diagnostic: &&Diagnostic| !known.iter().any(|other| other.code == diagnostic.code);
    if let Some(error) = returned.diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).find(is_new) {
        if error.is_limit_error() {
            return Err(RoundTrip::NotChecked(format!("The output is too large to be read back. {}", error.message)));
        }
        let message = &error.shown(source.1).message;
        return Err(RoundTrip::Unreadable(match error.span {
            Some(span) => format!("{}: {message}", returned.sources.describe(span)),
            None => message.clone(),
        }));
    }
    // The rest of the stack has a second copy of its JSON, which the comparison should not keep alive.
    let returned_config = returned.stacks.pop().map(|stack| stack.config);
    let returned_config = returned_config.ok_or_else(|| RoundTrip::Unreadable("It holds no stack.".to_owned()))?;

    let mut found = compare::configs(source, (returned_config, &returned.sources), schemas);
    found.retain(|difference| difference.cause != Cause::LibraryAddedToSecond || options.target == Target::Hcl);
    for location in found.iter_mut().filter_map(|difference| difference.second.as_mut()?.location.as_mut()) {
        location.path = path::below(&location.path, OUTPUT_FOLDER).unwrap_or(&location.path).to_owned();
    }
    Ok(found)
}
