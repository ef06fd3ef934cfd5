//! What a worker keeps between requests, and which part answers each request.

use twinform_core::api::{self, Error, Session, SuggestRequest};

use super::files::Files;
use super::graph::GraphView;
use super::migration::Planner;
use super::{conversion, projects};
use crate::protocol::{Order, Request, Response, Stock};

#[derive(Default)]
pub struct Engine {
    session: Session,
    files: Files,
    graph: GraphView,
    planner: Planner,
}

impl Engine {
    pub fn answer(&mut self, request: Request, attachment: &[u8]) -> Response {
        let Self { session, files, graph, planner } = self;
        let answered = match request {
            Request::Convert(job, view) => conversion::convert(session, files, &job, view, true),
            Request::Sketch(job, view) => conversion::convert(session, files, &job, view, false),
            Request::Deliver(job, Order::Archive(view)) => {
                Ok(Response::Packed(projects::pack(session, files, &job, view)))
            }
            Request::Deliver(job, Order::Project(view)) => {
                let found_blue = planner.found_blue(files, &job);
                Ok(Response::Made(projects::project(session, files, &job, view, found_blue)))
            }
            Request::Survey(job, query) => graph.survey(session, files, &job, &query),
            Request::Propose(job, migrating) => planner.propose(session, files, &job, &migrating),
            Request::Suggest(job, before) => {
                let own = job.files.iter().filter(|(name, _)| !name.contains('/'));
                let module = &Vec::from_iter(own.map(|(_, text)| &**text));
                Ok(Response::Suggested(api::suggest(session, &SuggestRequest { before: &before, module })))
            }
            Request::Reformat(text) => Ok(Response::Reformatted(api::format(&text))),
            Request::PackMigration => Ok(Response::Packed(planner.pack(files))),
            Request::Export(format) => Ok(Response::Exported(format, graph.export(files, format))),
            Request::Store(Stock::SchemaFile) => {
                Ok(session.add_schema_json(attachment).map_or_else(Response::SchemaRefused, Response::SchemaAccepted))
            }
            Request::Store(stock) => {
                if let Stock::OtherFiles(manifest) = &stock {
                    let others = Vec::from_iter(super::files::unbundle(manifest, attachment));
                    files.note_private_archives(&others);
                    graph.note_other_files(&others);
                    planner.note_other_files(&others);
                }
                Ok(self.store(stock, attachment))
            }
        };
        answered.unwrap_or_else(Response::from)
    }

    /// For the first worker. Whatever is not called from here is left out of the first download.
    pub fn answer_first(&mut self, request: Request, attachment: &[u8]) -> Response {
        match request {
            Request::Convert(job, view) | Request::Sketch(job, view) => {
                conversion::convert_alone(&mut self.session, &self.files, &job, view).unwrap_or_else(Response::from)
            }
            Request::Store(stock) => self.store(stock, attachment),
            _ => Response::NeedsWhole,
        }
    }

    /// This does what both workers can do.
    fn store(&mut self, stock: Stock, attachment: &[u8]) -> Response {
        match stock {
            Stock::OtherFiles(manifest) => self.files.set_others(&manifest, attachment),
            Stock::Missing(files) => self.files.missing = files,
            Stock::NoSchema(name) => self.session.skip_bundled_schema(&name),
            Stock::BundledSchema(name) => {
                // The page does not download a damaged schema again.
                self.session.skip_bundled_schema(&name);
                let added = self.session.add_bundled_schema(&name, attachment);
                return added.map_or_else(Response::SchemaRefused, |()| Response::Stored);
            }
            Stock::SchemaFile => return Response::NeedsWhole,
        }
        Response::Stored
    }
}

impl From<Error> for Response {
    fn from(error: Error) -> Self {
        match error {
            Error::MissingSchemas(names) => Self::NeedsSchemas(names.into_iter().map(str::to_owned).collect()),
            Error::WrongCall(message) => Self::Refused(message),
        }
    }
}
