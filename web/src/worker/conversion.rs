//! Converts a job for one view.

use twinform_core::api::files::Layout;
use twinform_core::api::{
    self, ConvertRequest, ConvertResponse, Destination, Error, InputOptions, Needs, Session, Shape, Target, Workspace,
};

use super::files::Files;
use super::problems;
use crate::protocol::{ConversionReport, Job, Response, Stack};

pub fn convert(
    session: &mut Session,
    files: &Files,
    job: &Job,
    view: Target,
    is_checked: bool,
) -> Result<Response, Error> {
    let workspace = files.workspace(job);
    let response =
        api::convert(session, &workspace, &ConvertRequest { skips_round_trip: !is_checked, ..request(job, view) })?;
    let mut needs = response.needs(&workspace);
    if !response.has_read_stacks() {
        // A program stops at its first error, so it has not opened all the sources that it needs.
        needs.files.extend(job.paths().map(|(file, _)| file).filter(|file| Layout::of_file(file).is_some()));
    }
    let private = files.private_archives.iter().chain(&needs.dotenv_files).cloned().collect();
    let round_trip = is_checked.then(|| response.round_trip_details.clone());
    Ok(Response::Converted(
        ConversionReport { round_trip, private, ..report(&workspace, view, response, needs) }.into(),
    ))
}

/// The first worker's conversion. It only handles a module that needs no other files.
pub fn convert_alone(session: &mut Session, files: &Files, job: &Job, view: Target) -> Result<Response, Error> {
    let workspace = files.workspace(job);
    let Some(response) = api::convert_alone(session, &workspace, &request(job, view))? else {
        return Ok(Response::NeedsFullWorker);
    };
    let needs = Needs { files: job.paths().map(|(file, _)| file).collect(), ..Needs::default() };
    Ok(Response::Converted(report(&workspace, view, response, needs).into()))
}

/// The page keeps a setting while another view is shown, so each applies only to the views that have it.
pub fn request(job: &Job, view: Target) -> ConvertRequest {
    let settings = &job.settings;
    let is_construct = settings.is_construct && view.is_code();
    ConvertRequest {
        input: InputOptions { path: job.folder.to_string(), stack: None, from: None },
        reading: job.environment.clone().into(),
        to: view,
        library: settings.library,
        bindings: settings.bindings,
        shape: if is_construct { Shape::Construct } else { Shape::Stack },
        name: Some(settings.construct_name.trim().to_owned()).filter(|name| is_construct && !name.is_empty()),
        rename: settings.renames && view.can_rename(),
        project: false,
        include: settings.globs(),
        destination: Destination::Unknown,
        is_piped: false,
        copies_variable_files: true,
        skips_round_trip: false,
    }
}

fn report(workspace: &dyn Workspace, view: Target, response: ConvertResponse, needs: Needs) -> ConversionReport {
    let (in_source, outside_values) = (response.source_landmarks(workspace), response.outside_values().clone());
    let stacks = response.stacks.into_iter().zip(in_source).map(|(stack, in_source)| Stack {
        name: stack.name.into(),
        folder: stack.source_folder.map(Into::into),
        text: stack.text.into(),
        in_source: in_source.into(),
        in_output: stack.landmarks.into(),
    });
    let mut rows = problems::of_round_trip(&response.round_trip_details);
    rows.extend(problems::rows(api::gravest_first(response.problems)));
    ConversionReport {
        view,
        problems: rows,
        stacks: stacks.collect(),
        round_trip: None,
        outside_values,
        needs,
        private: Vec::new(),
    }
}
