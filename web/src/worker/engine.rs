//! What a worker keeps between requests, and which part answers each request.

use twinform_core::api::{self, Error, PythonParser, Session, SuggestRequest, Target};

use super::files::Files;
use super::graph::GraphView;
use super::migration::Planner;
use super::{conversion, problems, projects};
use crate::protocol::{
    ConversionReport, GraphReport, MigrationReport, Problem, ProjectOutput, Request, Response, Upload,
};

#[derive(Default)]
pub struct Engine {
    session: Session,
    files: Files,
    graph: GraphView,
    planner: Planner,
}

impl Engine {
    pub fn set_python_parser(&mut self, parser: PythonParser) {
        self.session.set_python_parser(parser);
    }

    pub fn answer(&mut self, request: Request, attachment: &[u8]) -> Response {
        let Self { session, files, graph, planner } = self;
        match request {
            Request::Convert(job, view) => {
                conversion_response(conversion::convert(session, files, &job, view, true), view)
            }
            Request::Preview(job, view) => {
                conversion_response(conversion::convert(session, files, &job, view, false), view)
            }
            Request::MakeProject(job, ProjectOutput::Archive(view)) => {
                Response::Packed(projects::pack(session, files, &job, view))
            }
            Request::MakeProject(job, ProjectOutput::Project(view)) => {
                let found_blue = planner.found_blue(files, &job);
                Response::Made(projects::project(session, files, &job, view, found_blue))
            }
            Request::Explore(job, query) => or_failure(graph.explore(session, files, &job, &query), |problems| {
                Response::Explored(GraphReport { problems, ..GraphReport::default() }.into())
            }),
            Request::Migrate(job, query) => {
                or_failure(planner.plan_migration(session, files, &job, &query), |problems| {
                    Response::Planned(MigrationReport { problems, ..MigrationReport::default() }.into())
                })
            }
            Request::Suggest(job, before) => {
                let own = job.files.iter().filter(|(name, _)| !name.contains('/'));
                let module = &Vec::from_iter(own.map(|(_, text)| &**text));
                Response::Suggested(api::suggest(session, &SuggestRequest { before: &before, module }))
            }
            Request::Reformat(text) => Response::Reformatted(api::format(&text)),
            Request::PackMigration => Response::Packed(planner.pack(files)),
            Request::Export(format) => Response::Exported(format, graph.export(files, format)),
            Request::Upload(Upload::SchemaFile) => {
                session.add_schema_json(attachment).map_or_else(Response::SchemaRefused, Response::SchemaAccepted)
            }
            Request::Upload(upload) => {
                if let Upload::OtherFiles(manifest) = &upload {
                    let others = Vec::from_iter(super::files::unbundle(manifest, attachment));
                    files.note_private_archives(&others);
                    graph.note_other_files(&others);
                    planner.note_other_files(&others);
                }
                self.store(upload, attachment)
            }
        }
    }

    /// The first worker's entry point. Code that is not called from here is left out of the first download.
    pub fn answer_first(&mut self, request: Request, attachment: &[u8]) -> Response {
        match request {
            Request::Convert(job, view) | Request::Preview(job, view) => {
                conversion_response(conversion::convert_alone(&mut self.session, &self.files, &job, view), view)
            }
            Request::Upload(upload) => self.store(upload, attachment),
            _ => Response::NeedsFullWorker,
        }
    }

    /// Handles the uploads that both workers accept.
    fn store(&mut self, upload: Upload, attachment: &[u8]) -> Response {
        match upload {
            Upload::OtherFiles(manifest) => self.files.set_others(&manifest, attachment),
            Upload::Missing(files) => self.files.missing = files,
            Upload::NoSchema(name) => self.session.skip_bundled_schema(&name),
            Upload::BundledSchema(name) => {
                // The page does not download a damaged schema again.
                self.session.skip_bundled_schema(&name);
                let added = self.session.add_bundled_schema(&name, attachment);
                return added.map_or_else(Response::SchemaRefused, |()| Response::Stored);
            }
            Upload::SchemaFile => return Response::NeedsFullWorker,
        }
        Response::Stored
    }
}

fn conversion_response(result: Result<Response, Error>, view: Target) -> Response {
    or_failure(result, |problems| {
        Response::Converted(ConversionReport { view, problems, ..ConversionReport::default() }.into())
    })
}

/// If the core refuses a request, the page still gets the report that it is waiting for, with the reason as an error.
fn or_failure(result: Result<Response, Error>, failed_report: impl FnOnce(Vec<Problem>) -> Response) -> Response {
    match result {
        Ok(response) => response,
        Err(Error::MissingSchemas(names)) => Response::NeedsSchemas(names.into_iter().map(str::to_owned).collect()),
        Err(Error::MissingPythonParser) => Response::NeedsPythonParser,
        Err(Error::WrongCall(reason)) => failed_report(vec![problems::of_refused_request(&reason)]),
    }
}

#[cfg(test)]
#[expect(clippy::panic, reason = "a test fails by panicking")]
mod tests {
    use twinform_core::api::{Code, Severity};

    use super::*;

    #[test]
    fn a_refused_request_gives_a_report_with_an_error() {
        let response = conversion_response(Err(Error::WrongCall("the reason".to_owned())), Target::Python);
        let Response::Converted(report) = response else { panic!("{response:?}") };
        let [problem] = report.problems.as_slice() else { panic!("{report:?}") };
        assert_eq!((report.view, problem.code, problem.severity), (Target::Python, Code::Internal, Severity::Error));
        assert!(problem.message.contains("the reason") && report.stacks.is_empty() && report.round_trip.is_none());
    }
}
