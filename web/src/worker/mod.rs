//! Answers the page's requests by calling the core. It touches no browser API.

mod archive;
mod migration;
mod problems;
mod survey;
mod workspace;

use std::collections::BTreeSet;
use std::rc::Rc;

use serde_bytes::ByteBuf;
use twinform_core::schema::Schemas;
use twinform_core::source::{Diagnostic, MemoryWorkspace, Workspace, path};
use twinform_core::{Content, Input, Options, Output, OutputFile, Shape, Target, assist, convert, read};

use crate::protocol::{Archive, Job, Order, Project, Report, Request, Response, Settings, Stack};
use workspace::PageWorkspace;

#[derive(Default)]
pub struct Engine {
    schemas: Schemas,
    /// Bundled schemas that need not be asked for again, whether or not they arrived.
    settled: BTreeSet<String>,
    other_files: MemoryWorkspace,
    /// A job is converted for each view, and a program can take seconds to read.
    last_read: Option<(Job, Rc<Input>)>,
    surveyor: survey::Surveyor,
    planner: migration::Planner,
}

impl Engine {
    pub fn answer(&mut self, request: Request, attachment: &[u8]) -> Response {
        let providers = match request {
            Request::Convert(job, view) => return self.convert(&job, view),
            Request::Deliver(job, Order::Archive(view)) => return Response::Packed(self.pack(&job, view)),
            Request::Deliver(job, Order::Project(view)) => return Response::Made(self.project(&job, view)),
            Request::Survey(job, query) => return self.survey(&job, &query).unwrap_or_else(Response::NeedsSchemas),
            Request::Propose(job, proposal) => {
                return self.propose(&job, &proposal).unwrap_or_else(Response::NeedsSchemas);
            }
            Request::Suggest(job, before) => {
                let own = job.files.iter().filter(|(name, _)| !name.contains('/'));
                let module: Vec<&str> = own.map(|(_, text)| &**text).collect();
                return Response::Suggested(assist::suggest(&before, &module, &self.schemas));
            }
            Request::PackMigration => return Response::Packed(self.pack_migration()),
            Request::Export(format) => return Response::Exported(format, self.surveyor.export(format)),
            Request::SetOtherFiles(manifest) => {
                self.surveyor.note_other_files(workspace::unbundle(&manifest, attachment));
                self.planner.note_other_files(workspace::unbundle(&manifest, attachment));
                self.other_files = workspace::unbundle(&manifest, attachment).collect();
                self.last_read = None;
                return Response::OtherFilesSet;
            }
            Request::AddBundledSchema(name) => {
                self.settled.insert(name);
                self.schemas.add_bundled(attachment).map(|()| Vec::new())
            }
            Request::SkipBundledSchema(name) => {
                self.settled.insert(name);
                Ok(Vec::new())
            }
            Request::AddSchemaFile => self.schemas.add_json(attachment),
        };
        self.last_read = None;
        providers.map_or_else(Response::SchemaRefused, Response::SchemaAccepted)
    }

    /// Reads the job's source to its end, or else names the bundled schemas that it waits for.
    fn read(&mut self, job: &Job) -> Result<Rc<Input>, Vec<String>> {
        if let Some((_, input)) = self.last_read.as_ref().filter(|(last, _)| last == job) {
            return Ok(input.clone());
        }
        let input = self.read_folder(job, &job.folder)?;
        Ok(self.last_read.insert((job.clone(), input.into())).1.clone())
    }

    fn read_folder(&self, job: &Job, folder: &str) -> Result<Input, Vec<String>> {
        let workspace = PageWorkspace::new(job, &self.other_files);
        let mut input = read(&workspace, folder, None);
        loop {
            self.await_schemas(input.bundled_schemas())?;
            if !input.evaluate(&workspace, &self.schemas, &job.environment) {
                return Ok(input);
            }
        }
    }

    fn await_schemas(&self, mut needed: Vec<&str>) -> Result<(), Vec<String>> {
        needed.retain(|name| !self.settled.contains(*name));
        if needed.is_empty() { Ok(()) } else { Err(needed.into_iter().map(str::to_owned).collect()) }
    }

    fn convert(&mut self, job: &Job, view: Target) -> Response {
        let input = match self.read(job) {
            Ok(input) => input,
            Err(missing) => return Response::NeedsSchemas(missing),
        };
        let workspace = PageWorkspace::new(job, &self.other_files);
        let conversion = convert(&workspace, &input, &self.schemas, &options(&job.settings, view));
        let written = conversion.output.into_iter().flat_map(|output| output.stacks);
        let stacks = written.zip(&input.stacks).map(|(written, source)| Stack {
            name: written.name.into(),
            folder: path::below(&source.folder, &input.folder).map(Into::into),
            text: written.main.into(),
        });
        Response::Converted(Report {
            view,
            problems: problems::list(conversion.diagnostics, &conversion.round_trip, &input),
            stacks: stacks.collect(),
            round_trip: conversion.round_trip,
            outside_values: input.outside_values.clone(),
        })
    }

    fn pack(&mut self, job: &Job, view: Target) -> Result<Archive, String> {
        let (files, _) = self.make(job, view)?;
        let top = top_folder(path::file_name(&job.folder), view);
        Ok(Archive { bytes: archive::pack(&top, &files)?, name: format!("{top}.zip") })
    }

    /// A lone stack gets a folder too, since a module is named after its folder.
    fn project(&mut self, job: &Job, view: Target) -> Result<Project, String> {
        let (files, output) = self.make(job, view)?;
        let top = match output.stacks.as_slice() {
            [stack] if path::is_name(&stack.name) => stack.name.as_str(),
            _ => "",
        };
        Ok(Project {
            files: files.into_iter().map(|(file, bytes)| (path::join(top, &file), ByteBuf::from(bytes))).collect(),
            stacks: output.stacks.iter().map(|stack| (stack.name.clone(), path::join(top, &stack.folder))).collect(),
        })
    }

    fn make(&mut self, job: &Job, view: Target) -> Result<(Vec<ProjectFile>, Output), String> {
        let input = self.read(job).map_err(|_| "The providers' types have not arrived yet.")?;
        let workspace = PageWorkspace::new(job, &self.other_files);
        let options = Options { whole_project: true, ..options(&job.settings, view) };
        let conversion = convert(&workspace, &input, &self.schemas, &options);
        let Some(mut output) = conversion.output else {
            let error = conversion.diagnostics.into_iter().find(Diagnostic::is_error);
            return Err(error.map(|error| error.message).unwrap_or_default());
        };
        Ok((with_bytes(&std::mem::take(&mut output.files), &workspace)?, output))
    }
}

/// Its path and its bytes.
type ProjectFile = (String, Vec<u8>);

fn with_bytes(files: &[OutputFile], workspace: &dyn Workspace) -> Result<Vec<ProjectFile>, String> {
    let bytes = |content: &Content| match content {
        Content::Text(text) => Ok(text.as_bytes().to_owned()),
        Content::Bytes(bytes) => Ok(bytes.clone()),
        Content::Copy(source) => {
            workspace.read(source, usize::MAX).map_err(|cause| format!("{source} cannot be read: {cause}."))
        }
    };
    files.iter().map(|file| Ok((file.path.clone(), bytes(&file.content)?))).collect()
}

fn options(settings: &Settings, target: Target) -> Options {
    let Settings { library, bindings, is_construct, ref construct_name, renames } = *settings;
    let name = Some(construct_name.trim().to_owned()).filter(|name| !name.is_empty());
    let is_code = matches!(target, Target::TypeScript | Target::Python);
    let shape = if is_construct && is_code { Shape::Construct { name } } else { Shape::Stack };
    Options { target, library, bindings, shape, rename: renames && target == Target::Hcl, ..Options::default() }
}

/// Never the module's own name, so that unpacking beside the module leaves it alone.
fn top_folder(module: &str, view: Target) -> String {
    let form = match view {
        Target::TypeScript => "typescript",
        Target::Python => "python",
        Target::Hcl => "hcl",
        Target::Json => "json",
    };
    let words: Vec<&str> =
        module.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    if words.is_empty() { format!("twinform-{form}") } else { format!("{}-{form}", words.join("-")) }
}
