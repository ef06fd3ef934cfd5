//! Answers the page's requests by calling the core. It touches no browser API.

use std::collections::BTreeSet;

use twinform_core::schema::Schemas;
use twinform_core::source::{Diagnostic, MemoryWorkspace};
use twinform_core::{Input, Options, Target, convert, read};

use crate::protocol::{Job, Problem, Report, Request, Response, View};

#[derive(Default)]
pub struct Engine {
    schemas: Schemas,
    /// Bundled schemas that need not be asked for again, whether or not they arrived.
    settled: BTreeSet<String>,
}

impl Engine {
    pub fn answer(&mut self, request: Request, attachment: &[u8]) -> Response {
        let providers = match request {
            Request::Convert(job) => return self.convert(&job),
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
        let workspace: MemoryWorkspace = job.files.iter().map(|(path, text)| (&**path, text.as_bytes())).collect();
        let input = read(&workspace, "", None);

        let mut missing = input.bundled_schemas();
        missing.retain(|name| !self.settled.contains(*name));
        if !missing.is_empty() {
            return Response::NeedsSchemas(missing.into_iter().map(str::to_owned).collect());
        }

        // Views out of sight are made too, so that each has a last good result to show beside errors.
        let mut diagnostics = Vec::new();
        let mut outputs = Vec::new();
        for view in View::ALL {
            let options = Options { target: target(view), ..Options::default() };
            let conversion = convert(&workspace, &input, &self.schemas, &options);
            diagnostics.extend(conversion.diagnostics);
            outputs.extend(conversion.output.map(|output| (view, output.main().into())));
        }
        Response::Converted(Report { problems: problems(diagnostics, &input), outputs })
    }
}

fn target(view: View) -> Target {
    match view {
        View::TypeScript => Target::TypeScript,
        View::Json => Target::Json,
    }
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
            let location = span.and_then(|span| input.sources.locate(span));
            Problem { severity, message, remedy, location }
        })
        .collect()
}
