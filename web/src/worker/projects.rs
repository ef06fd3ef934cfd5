//! Makes whole projects, to download or to swap in.

use std::collections::BTreeMap;

use serde_bytes::ByteBuf;
use twinform_core::api::{
    self, Content, ConvertRequest, ConvertResponse, Error, Needs, OptionValue, Overlay, Session, Target, Workspace,
    path,
};

use super::files::Files;
use super::{archive, conversion};
use crate::protocol::{Archive, BlueChoice, Job, Project, shown_name};

pub fn pack(session: &mut Session, files: &Files, job: &Job, view: Target) -> Result<Archive, String> {
    let output = make(session, files, job, view)?.output.with_bytes(&files.workspace(job))?;
    let top = top_folder(path::file_name(&job.folder), view);
    Ok(Archive { bytes: archive::pack(&top, &output)?, name: format!("{top}.zip") })
}

pub fn project(
    session: &mut Session,
    files: &Files,
    job: &Job,
    view: Target,
    found_blue: Option<BlueChoice>,
) -> Result<Project, String> {
    let (response, workspace) = (make(session, files, job, view)?, files.workspace(job));
    // A single stack gets a folder too, because a module is named after its folder.
    let top = match response.stacks.as_slice() {
        [stack] if path::is_name(&stack.name) => stack.name.as_str(),
        _ => "",
    };
    let output = response.output.with_bytes(&workspace)?;
    Ok(Project {
        files: output.into_iter().map(|(file, bytes)| (path::join(top, &file), ByteBuf::from(bytes))).collect(),
        stacks: response.stacks.iter().map(|stack| (stack.name.clone(), path::join(top, &stack.folder))).collect(),
        private: response.private_files(&workspace).iter().map(|file| path::join(top, file)).collect(),
        found_blue,
    })
}

fn make(session: &mut Session, files: &Files, job: &Job, view: Target) -> Result<ConvertResponse, String> {
    let reason = |error| match error {
        Error::MissingSchemas(_) => "The provider schemas have not loaded yet.".to_owned(),
        Error::MissingPythonParser => "The Python parser has not loaded yet.".to_owned(),
        Error::WrongCall(message) => message,
    };
    ask_for(&unsaved_files(session, files, job, &job.folder).map_err(reason)?, job).map_or(Ok(()), Err)?;
    let request = ConvertRequest { project: true, ..conversion::request(job, view) };
    let response = api::convert(session, &files.workspace(job), &request).map_err(reason)?;
    match response.problems.iter().find(|problem| problem.is_error()) {
        Some(error) => Err(error.message.clone()),
        None => Ok(response),
    }
}

/// The files that a conversion of this folder needs, but whose content the browser has not saved.
pub fn unsaved_files(session: &mut Session, files: &Files, job: &Job, folder: &str) -> Result<Vec<String>, Error> {
    if files.missing.is_empty() {
        return Ok(Vec::new());
    }
    let stand_ins =
        BTreeMap::from_iter(files.missing.iter().map(|file| (file.clone(), Content::Text("{}".to_owned()))));
    let needed = needed(session, &Overlay::new(&files.workspace(job), "", &stand_ins), job, folder)?;
    Ok(needed.files.into_iter().filter(|file| stand_ins.contains_key(file)).collect())
}

/// The files that a conversion of this folder needs.
pub fn needed(session: &mut Session, workspace: &dyn Workspace, job: &Job, folder: &str) -> Result<Needs, Error> {
    let mut request = conversion::request(job, Target::Hcl);
    (request.input.path, request.skips_round_trip, request.copies_variable_files) = (folder.to_owned(), true, false);
    Ok(api::convert(session, workspace, &request)?.needs(workspace))
}

/// A message that asks for these files, or `None` if there are none.
pub fn ask_for(unsaved_files: &[String], job: &Job) -> Option<String> {
    let names = Vec::from_iter(unsaved_files.iter().map(|file| shown_name(&job.folder, file))).join(", ");
    let remedy = "Drop them again, or delete them from the list of files.";
    (!unsaved_files.is_empty()).then(|| format!("This needs files that the browser has not saved: {names}. {remedy}"))
}

/// The zip's top folder. It differs from the module's name, so that unpacking the zip beside the module overwrites
/// nothing.
fn top_folder(module: &str, view: Target) -> String {
    let words = module.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty());
    let name = Vec::from_iter(words).join("-");
    format!("{}-{}", if name.is_empty() { "twinform" } else { &name }, view.name())
}
