//! Answers the page's requests by calling the core.

mod archive;
mod exchange;
mod first;
mod migration;
mod problems;
mod projects;
mod survey;
mod workspace;

use std::rc::Rc;

use twinform_core::graph::Graph;
use twinform_core::schema::Schemas;
use twinform_core::source::{Accesses, MemoryWorkspace, Workspace, path};
use twinform_core::{
    Conversion, Input, Layout, Options, Shape, Supplier, Target, assist, convert, convert_unchecked,
    is_archive_with_secrets, variable_file_globs,
};

use crate::downloads::{Downloads, Missing};
use crate::protocol::{Job, Order, Report, Request, Response, Settings, Stack, Stock};
pub use exchange::exchange;
pub(crate) use projects::with_bytes;
use workspace::PageWorkspace;

#[derive(Default)]
pub struct Engine {
    downloads: Downloads,
    other_files: MemoryWorkspace,
    /// The paths of the files that storage has not kept.
    missing: Vec<String>,
    private_archives: Vec<String>,
    /// A job is converted for each view, and a program can take seconds to read.
    last_read: Option<(Job, Rc<Input>, Rc<Accesses>)>,
    surveyor: survey::Surveyor,
    planner: migration::Planner,
}

impl Engine {
    pub fn answer(&mut self, request: Request, attachment: &[u8]) -> Response {
        match request {
            Request::Convert(job, view) => {
                self.convert(&job, view, convert).map_or_else(Response::from, |it| Response::Converted(it.into()))
            }
            Request::Sketch(job, view) => {
                self.convert(&job, view, convert_unchecked).map_or_else(Response::from, unchecked)
            }
            Request::Deliver(job, Order::Archive(view)) => Response::Packed(self.pack(&job, view)),
            Request::Deliver(job, Order::Project(view)) => Response::Made(self.project(&job, view)),
            Request::Survey(job, query) => self.survey(&job, &query).unwrap_or_else(Response::from),
            Request::Propose(job, migrating) => self.propose(&job, &migrating).unwrap_or_else(Response::from),
            Request::Suggest(job, before) => {
                let own = job.files.iter().filter(|(name, _)| !name.contains('/'));
                let module: Vec<&str> = own.map(|(_, text)| &**text).collect();
                Response::Suggested(assist::suggest(&before, &module, &self.downloads.schemas))
            }
            Request::Reformat(text) => Response::Reformatted(assist::reformat(&text)),
            Request::PackMigration => Response::Packed(self.pack_migration()),
            Request::Export(format) => Response::Exported(format, self.surveyor.export(format)),
            Request::Store(Stock::SchemaFile) => {
                self.last_read = None;
                self.downloads
                    .schemas
                    .add_json(attachment)
                    .map_or_else(Response::SchemaRefused, Response::SchemaAccepted)
            }
            Request::Store(stock) => {
                if let Stock::OtherFiles(manifest) = &stock {
                    self.surveyor.note_other_files(workspace::unbundle(manifest, attachment));
                    self.planner.note_other_files(workspace::unbundle(manifest, attachment));
                    let archives =
                        workspace::unbundle(manifest, attachment).filter(|(_, it)| is_archive_with_secrets(it));
                    self.private_archives = archives.map(|(file, _)| file.to_owned()).collect();
                }
                self.store(stock, attachment)
            }
        }
    }

    /// As far as the first worker can.
    fn store(&mut self, stock: Stock, attachment: &[u8]) -> Response {
        self.last_read = None;
        match stock {
            Stock::OtherFiles(manifest) => self.other_files = workspace::unbundle(&manifest, attachment).collect(),
            Stock::Missing(files) => self.missing = files,
            Stock::NoSchema(name) => self.downloads.skip(name),
            Stock::BundledSchema(name) => {
                return self
                    .downloads
                    .add(name, attachment)
                    .map_or_else(Response::SchemaRefused, |()| Response::Stored);
            }
            Stock::SchemaFile => return Response::NeedsWhole,
        }
        Response::Stored
    }

    fn read(&mut self, job: &Job) -> Result<Rc<Input>, Missing> {
        Ok(self.read_with_accesses(job)?.0)
    }

    fn read_with_accesses(&mut self, job: &Job) -> Result<(Rc<Input>, Rc<Accesses>), Missing> {
        if let Some((_, input, accesses)) = self.last_read.as_ref().filter(|(last, ..)| last == job) {
            return Ok((input.clone(), accesses.clone()));
        }
        let (input, accesses) = self.read_folder(&PageWorkspace::new(job, &self.other_files), job, &job.folder)?;
        let (_, input, accesses) = self.last_read.insert((job.clone(), input.into(), accesses.into()));
        Ok((input.clone(), accesses.clone()))
    }

    fn read_folder(&self, workspace: &dyn Workspace, job: &Job, folder: &str) -> Result<(Input, Accesses), Missing> {
        let (input, accesses) =
            Accesses::record(workspace, |it| self.supplier().read(it, folder, None, &job.environment));
        Ok((input?, accesses))
    }

    fn supplier(&self) -> &Downloads {
        &self.downloads
    }

    fn convert(&mut self, job: &Job, view: Target, convert: Convert) -> Result<Report, Missing> {
        let (input, accesses) = self.read_with_accesses(job)?;
        let workspace = PageWorkspace::new(job, &self.other_files);
        let mut conversion = convert(
            &workspace,
            &input,
            &self.downloads.schemas,
            &with_variable_files(&workspace, &input, options(&job.settings, view)),
        );
        conversion.needs = conversion.needs.with_reading(&workspace, &input, &accesses);
        if input.stacks.is_empty() {
            // Units have no conversion, and a program stops at its first error.
            let (_, of_graph) = Accesses::record(&workspace, |it| Graph::of_other(it, &job.folder));
            let sources = job.paths().map(|(file, _)| file).filter(|file| Layout::of_file(file).is_some());
            conversion.needs.files.extend(sources.chain(of_graph.read));
        }
        let private = self.private_archives.iter().chain(&conversion.needs.dotenv_files).cloned().collect();
        Ok(Report { private, ..report(view, &input, conversion) })
    }
}

type Convert = fn(&dyn Workspace, &Input, &Schemas, &Options) -> Conversion;

impl From<Missing> for Response {
    fn from(Missing(schemas): Missing) -> Self {
        Self::NeedsSchemas(schemas)
    }
}

fn unchecked(report: Report) -> Response {
    Response::Converted(Box::new(Report { round_trip: None, ..report }))
}

fn report(view: Target, input: &Input, Conversion { diagnostics, output, round_trip, needs }: Conversion) -> Report {
    let written = output.into_iter().flat_map(|output| output.stacks);
    let stacks = written.zip(&input.stacks).map(|(written, source)| {
        let mut in_source = source.landmarks(&input.sources);
        in_source.values_mut().for_each(|landmark| landmark.path = path::relative(&input.folder, &landmark.path));
        Stack {
            name: written.name.into(),
            folder: path::below(&source.folder, &input.folder).map(Into::into),
            text: written.main.into(),
            in_source: in_source.into(),
            in_output: written.landmarks.into(),
        }
    });
    Report {
        view,
        problems: problems::list(diagnostics, &round_trip, input),
        stacks: stacks.collect(),
        round_trip: Some(round_trip),
        outside_values: input.outside_values.clone(),
        needs,
        private: Vec::new(),
    }
}

fn options(settings: &Settings, target: Target) -> Options {
    let Settings { library, bindings, is_construct, ref construct_name, renames, .. } = *settings;
    let name = Some(construct_name.trim().to_owned()).filter(|name| !name.is_empty());
    let shape = if is_construct && target.is_code() { Shape::Construct { name } } else { Shape::Stack };
    let rename = renames && target == Target::Hcl;
    Options { target, library, bindings, shape, rename, include: settings.globs(), ..Options::default() }
}

/// A download takes the place of the opened files, so it has all their variable files. `!` in Include leaves one out.
fn with_variable_files(workspace: &dyn Workspace, input: &Input, mut options: Options) -> Options {
    let left = Vec::from_iter(options.include.iter().filter_map(|glob| glob.strip_prefix('!')).map(str::to_owned));
    let globs = input.stacks.first().map(|stack| variable_file_globs(workspace, stack, &left));
    options.include.extend(globs.into_iter().flatten());
    options
}
