//! Answers the page's requests by calling the core. It touches no browser API.

mod archive;
mod workspace;

use std::collections::BTreeSet;

use twinform_core::schema::Schemas;
use twinform_core::source::{Diagnostic, Location, MemoryWorkspace, path};
use twinform_core::{Input, Options, Shape, Target, convert, read};

use crate::protocol::{Archive, Job, Problem, Report, Request, Response, Settings, View};
use workspace::PageWorkspace;

#[derive(Default)]
pub struct Engine {
    schemas: Schemas,
    /// Bundled schemas that need not be asked for again, whether or not they arrived.
    settled: BTreeSet<String>,
    other_files: MemoryWorkspace,
}

impl Engine {
    pub fn answer(&mut self, request: Request, attachment: &[u8]) -> Response {
        let providers = match request {
            Request::Convert(job) => return self.convert(&job),
            Request::Pack(job, view) => return Response::Packed(self.pack(&job, view)),
            Request::SetOtherFiles(manifest) => {
                self.other_files = workspace::unbundle(manifest, attachment);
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
        providers.map_or_else(Response::SchemaRefused, Response::SchemaAccepted)
    }

    fn convert(&self, job: &Job) -> Response {
        let workspace = PageWorkspace::new(job, &self.other_files);
        let input = read(&workspace, &job.folder, None);

        let mut missing = input.bundled_schemas();
        missing.retain(|name| !self.settled.contains(*name));
        if !missing.is_empty() {
            return Response::NeedsSchemas(missing.into_iter().map(str::to_owned).collect());
        }

        // Views out of sight are made too, so that each has a last good result to show beside errors.
        let mut diagnostics = Vec::new();
        let mut outputs = Vec::new();
        for view in View::ALL {
            let conversion = convert(&workspace, &input, &self.schemas, &options(&job.settings, view));
            diagnostics.extend(conversion.diagnostics);
            outputs.extend(conversion.output.map(|output| (view, output.main().into())));
        }
        Response::Converted(Report { problems: problems(diagnostics, &input), outputs })
    }

    fn pack(&self, job: &Job, view: View) -> Result<Archive, String> {
        let workspace = PageWorkspace::new(job, &self.other_files);
        let input = read(&workspace, &job.folder, None);
        let options = Options { whole_project: true, ..options(&job.settings, view) };
        let conversion = convert(&workspace, &input, &self.schemas, &options);
        let Some(output) = conversion.output else {
            let error = conversion.diagnostics.into_iter().find(Diagnostic::is_error);
            return Err(error.map(|error| error.message).unwrap_or_default());
        };
        let top = top_folder(path::file_name(&job.folder), view);
        Ok(Archive { bytes: archive::pack(&top, &output.files, &workspace)?, name: format!("{top}.zip") })
    }
}

fn options(settings: &Settings, view: View) -> Options {
    let target = match view {
        View::TypeScript => Target::TypeScript,
        View::Python => Target::Python,
        View::Json => Target::Json,
    };
    let name = Some(settings.construct_name.trim().to_owned()).filter(|name| !name.is_empty());
    let shape = if settings.is_construct && view != View::Json { Shape::Construct { name } } else { Shape::Stack };
    Options { target, library: settings.library, bindings: settings.bindings, shape, ..Options::default() }
}

/// Never the module's own name, so that unpacking beside the module leaves it alone.
fn top_folder(module: &str, view: View) -> String {
    let form = match view {
        View::TypeScript => "typescript",
        View::Python => "python",
        View::Json => "json",
    };
    let words: Vec<&str> =
        module.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    if words.is_empty() { format!("twinform-{form}") } else { format!("{}-{form}", words.join("-")) }
}

/// The gravest come first, and what several views have to say is said once.
fn problems(diagnostics: Vec<Diagnostic>, input: &Input) -> Vec<Problem> {
    let distinct: BTreeSet<_> = diagnostics
        .into_iter()
        .map(|Diagnostic { severity, span, message, remedy }| (severity, span, message, remedy))
        .collect();
    distinct
        .into_iter()
        .map(|(severity, span, message, remedy)| {
            let location = span.and_then(|span| input.sources.locate(span)).map(|place| in_tab(place, input));
            Problem { severity, message, remedy, location }
        })
        .collect()
}

/// The page knows a file by its name alone.
fn in_tab(location: Location, input: &Input) -> Location {
    let name = path::below(&location.path, &input.folder).unwrap_or(&location.path);
    Location { path: name.into(), ..location }
}
