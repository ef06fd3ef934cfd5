//! Reads a conversion's output back, as any other input is read, and compares it with the source.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Options, Output, Shape, Target, relocation};
use crate::compare::{self, Cause, Difference};
use crate::config::Config;
use crate::input::{self, Input, Landmarks};
use crate::schema::Schemas;
use crate::source::{Code, Content, Diagnostic, Overlay, Sources, Workspace, path};
use crate::synth::Environment;

/// Where the output seems to be while it is read.
const OUTPUT_FOLDER: &str = "<output>";

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum RoundTrip {
    Verified,
    /// The first side is the source. The second is the output, with paths from the output folder.
    Differs(Vec<Difference>),
    /// The output could not be read back. This is the first error.
    Unreadable(String),
    /// Why not, as a sentence.
    NotChecked(String),
}

impl RoundTrip {
    /// `None` if there is nothing to report.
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
    read_back(workspace, input, schemas, options, output).0
}

/// With the landmarks of each stack that was written.
pub(super) fn read_back(
    workspace: &dyn Workspace,
    input: &Input,
    schemas: &Schemas,
    options: &Options,
    output: &Output,
) -> (RoundTrip, Vec<Landmarks>) {
    let (mut differences, mut landmarks) = (Vec::new(), Vec::new());
    if options.target.is_code() && options.shape != Shape::Stack {
        return (RoundTrip::NotChecked("A reusable class has other addresses than its module.".to_owned()), landmarks);
    }
    let relocation = relocation(workspace, input, options);
    let relocate = relocation.stacks();
    for (position, (stack, written)) in input.stacks.iter().zip(&output.stacks).enumerate() {
        let folder = path::join(OUTPUT_FOLDER, &written.folder);
        let returned = read_folder(workspace, schemas, output, &written.folder);
        landmarks.push(landmarks_of(&returned, &folder));
        let source = (relocate(position, stack, &mut Vec::new()).config, &input.sources);
        match check_stack(source, &input.diagnostics, returned, schemas, options) {
            Ok(found) if input.stacks.len() == 1 => differences = found,
            Ok(found) => differences.extend(
                found.into_iter().map(|it| Difference { subject: format!("{}: {}", stack.name, it.subject), ..it }),
            ),
            Err(verdict) => return (verdict, landmarks),
        }
    }
    (if differences.is_empty() { RoundTrip::Verified } else { RoundTrip::Differs(differences) }, landmarks)
}

/// The copy of the files is gone before the comparison, which needs the most memory.
fn read_folder(workspace: &dyn Workspace, schemas: &Schemas, output: &Output, folder: &str) -> Input {
    let own = output.files.iter().chain(&output.omitted).filter(|file| path::below(&file.path, folder).is_some());
    let files: BTreeMap<String, Content> = own.map(|file| (file.path.clone(), file.content.clone())).collect();
    let with_output = Overlay::new(workspace, OUTPUT_FOLDER, &files);
    let mut returned = input::read(&with_output, &path::join(OUTPUT_FOLDER, folder), None);
    while returned.evaluate(&with_output, schemas, &Environment::new()) {}
    returned
}

fn landmarks_of(returned: &Input, folder: &str) -> Landmarks {
    let mut landmarks = returned.stacks.last().map(|stack| stack.landmarks(&returned.sources)).unwrap_or_default();
    landmarks.values_mut().for_each(|landmark| landmark.path = path::relative(folder, &landmark.path));
    landmarks
}

fn check_stack(
    source: (Config, &Sources),
    known: &[Diagnostic],
    mut returned: Input,
    schemas: &Schemas,
    options: &Options,
) -> Result<Vec<Difference>, RoundTrip> {
    // What is only a warning in the source can be an error in the output, where it has another place. If a writer has
    // added a further problem with that code, the comparison below finds the difference.
    let is_new = |diagnostic: &&Diagnostic| !known.iter().any(|other| other.code == diagnostic.code);
    if let Some(error) = returned.diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).find(is_new) {
        if error.is_of_limit() {
            return Err(RoundTrip::NotChecked(format!("The output is too large to be read back. {}", error.message)));
        }
        let place = error.span.map(|span| format!("{}: ", returned.sources.describe(span)));
        return Err(RoundTrip::Unreadable(place.unwrap_or_default() + &error.shown(source.1).message));
    }
    // The rest of the stack has a second copy of its JSON, which the comparison should not keep alive.
    let returned_config = returned.stacks.pop().map(|stack| stack.config);
    let returned_config = returned_config.ok_or_else(|| RoundTrip::Unreadable("It holds no stack.".to_owned()))?;

    let mut found = compare::configs(source, (returned_config, &returned.sources), schemas);
    found.retain(|it| it.cause != Cause::LibraryAddedToSecond || options.target == Target::Hcl);
    for location in found.iter_mut().filter_map(|it| it.second.as_mut()?.location.as_mut()) {
        location.path = path::below(&location.path, OUTPUT_FOLDER).unwrap_or(&location.path).to_owned();
    }
    Ok(found)
}
