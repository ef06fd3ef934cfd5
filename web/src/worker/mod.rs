//! Answers the page's requests by calling the core.

mod archive;
mod exchange;
mod first;
mod migration;
mod problems;
mod survey;
mod workspace;

use std::rc::Rc;

use serde_bytes::ByteBuf;
use twinform_core::source::{Diagnostic, MemoryWorkspace, Workspace, path};
use twinform_core::{
    Content, Conversion, Input, Options, Output, OutputFile, Shape, Supplier, Target, assist, convert,
    convert_unchecked,
};

use crate::downloads::{Downloads, Missing};
use crate::protocol::{Archive, Job, Order, Project, Report, Request, Response, Settings, Stack, Stock};
pub use exchange::exchange;
use workspace::PageWorkspace;

#[derive(Default)]
pub struct Engine {
    downloads: Downloads,
    other_files: MemoryWorkspace,
    /// A job is converted for each view, and a program can take seconds to read.
    last_read: Option<(Job, Rc<Input>)>,
    surveyor: survey::Surveyor,
    planner: migration::Planner,
}

impl Engine {
    pub fn answer(&mut self, request: Request, attachment: &[u8]) -> Response {
        match request {
            Request::Convert(job, view) => self.convert(&job, view).unwrap_or_else(Response::from),
            Request::Sketch(job, view) => {
                self.read(&job).map_or_else(Response::from, |it| self.sketch(&job, view, &it))
            }
            Request::Deliver(job, Order::Archive(view)) => Response::Packed(self.pack(&job, view)),
            Request::Deliver(job, Order::Project(view)) => Response::Made(self.project(&job, view)),
            Request::Survey(job, query) => self.survey(&job, &query).unwrap_or_else(Response::from),
            Request::Propose(job, proposal) => self.propose(&job, &proposal).unwrap_or_else(Response::from),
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
        if let Some((_, input)) = self.last_read.as_ref().filter(|(last, _)| last == job) {
            return Ok(input.clone());
        }
        let input = self.read_folder(job, &job.folder)?;
        Ok(self.last_read.insert((job.clone(), input.into())).1.clone())
    }

    fn read_folder(&self, job: &Job, folder: &str) -> Result<Input, Missing> {
        self.supplier().read(&PageWorkspace::new(job, &self.other_files), folder, None, &job.environment)
    }

    fn supplier(&self) -> &Downloads {
        &self.downloads
    }

    fn convert(&mut self, job: &Job, view: Target) -> Result<Response, Missing> {
        let input = self.read(job)?;
        let workspace = PageWorkspace::new(job, &self.other_files);
        let conversion = convert(&workspace, &input, &self.downloads.schemas, &options(&job.settings, view));
        Ok(Response::Converted(report(view, &input, conversion)))
    }

    fn sketch(&self, job: &Job, view: Target, input: &Input) -> Response {
        let workspace = PageWorkspace::new(job, &self.other_files);
        let conversion = convert_unchecked(&workspace, input, &self.downloads.schemas, &options(&job.settings, view));
        unchecked(view, input, conversion)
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
        let conversion = convert(&workspace, &input, &self.downloads.schemas, &options);
        let Some(mut output) = conversion.output else {
            let error = conversion.diagnostics.into_iter().find(Diagnostic::is_error);
            return Err(error.map(|error| error.shown(&input.sources).message).unwrap_or_default());
        };
        Ok((with_bytes(&std::mem::take(&mut output.files), &workspace)?, output))
    }
}

impl From<Missing> for Response {
    fn from(Missing(schemas): Missing) -> Self {
        Self::NeedsSchemas(schemas)
    }
}

fn unchecked(view: Target, input: &Input, conversion: Conversion) -> Response {
    Response::Converted(Report { round_trip: None, ..report(view, input, conversion) })
}

fn report(view: Target, input: &Input, Conversion { diagnostics, output, round_trip }: Conversion) -> Report {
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
    }
}

/// Its path and its bytes.
type ProjectFile = (String, Vec<u8>);

pub(crate) fn with_bytes(files: &[OutputFile], workspace: &dyn Workspace) -> Result<Vec<ProjectFile>, String> {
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
    let Settings { library, bindings, is_construct, ref construct_name, renames, .. } = *settings;
    let name = Some(construct_name.trim().to_owned()).filter(|name| !name.is_empty());
    let shape = if is_construct && target.is_code() { Shape::Construct { name } } else { Shape::Stack };
    let rename = renames && target == Target::Hcl;
    Options { target, library, bindings, shape, rename, include: settings.globs(), ..Options::default() }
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
