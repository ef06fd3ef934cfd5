//! Converts a configuration to another form.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::options::{InputOptions, ReadOptions, Request, by_name, by_name_or_default, by_optional_name};
use super::output::OutputFiles;
use super::problem::{Problem, problems};
use super::session::{Error, Reading, Result, Session, environment, only_stack};
use crate::cdk::{Bindings, Library};
use crate::convert::{self, Conversion, Needs, Options, RoundTrip, Target};
use crate::graph::Graph;
use crate::input::{self, Input, Landmarks};
use crate::project::{Destination, variable_file_globs};
use crate::source::{Accesses, OptionValue, Workspace, path};
use crate::synth::UnsuppliedValues;

#[derive(Debug, Default, Clone, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct ConvertRequest {
    #[serde(flatten)]
    pub input: InputOptions,
    #[serde(flatten)]
    pub reading: ReadOptions,
    #[serde(deserialize_with = "by_name")]
    pub to: Target,
    /// The construct library to write code for. By default, it is `cdktn`.
    #[serde(default, deserialize_with = "by_name_or_default")]
    pub library: Library,
    /// Where the provider classes come from. By default, they are prebuilt where a package fits the configuration.
    #[serde(default, deserialize_with = "by_optional_name")]
    pub bindings: Option<Bindings>,
    /// What the module becomes in code. By default, it is a stack.
    #[serde(default, rename = "as", deserialize_with = "by_name_or_default")]
    pub shape: Shape,
    /// For a construct: the name of the module block that the class replaces. By default, it is the folder's name.
    pub name: Option<String>,
    /// For HCL: replace hashed names with readable ones, and write the `moved` blocks.
    #[serde(default)]
    pub rename: bool,
    /// Make the files of a whole project, as `--out` writes them.
    #[serde(default)]
    pub project: bool,
    /// Globs for more files to copy. A glob that starts with `!` leaves its files out.
    #[serde(default)]
    pub include: Vec<String>,
    #[serde(skip)]
    pub destination: Destination,
    /// The input is standard input, which is treated as a file in the current folder.
    #[serde(skip)]
    pub is_piped: bool,
    /// The result replaces the source, so it gets every variable file that `include` does not leave out.
    #[serde(skip)]
    pub copies_variable_files: bool,
    /// Skip the round-trip check. An editor shows the result first, and checks it after a pause.
    #[serde(skip)]
    pub skips_round_trip: bool,
}

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename_all = "lowercase"))]
pub enum Shape {
    #[default]
    Stack,
    Construct,
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct ConvertResponse {
    /// The main file of the first stack, or `null` after an error.
    pub text: Option<String>,
    pub stacks: Vec<ConvertedStack>,
    pub problems: Vec<Problem>,
    /// Whether the output says the same as the source when it is read back.
    pub round_trip: RoundTripStatus,
    /// Where the output differs from the source.
    pub differences: Vec<String>,
    #[serde(skip)]
    pub round_trip_details: RoundTrip,
    #[serde(skip)]
    pub output: OutputFiles,
    #[serde(skip)]
    reading: Reading,
    #[serde(skip)]
    carried: Needs,
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ConvertedStack {
    pub name: String,
    /// The folder of its files in the project. It is empty if there is only one stack.
    pub folder: String,
    /// Its main file.
    pub text: String,
    /// Its folder in the source, if that is inside the input's folder.
    #[serde(skip)]
    pub source_folder: Option<String>,
    /// The lines of each address in the output. Only the round trip finds them.
    #[serde(skip)]
    pub landmarks: Landmarks,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum RoundTripStatus {
    Verified,
    Differs,
    Unchecked,
}

pub fn convert(session: &mut Session, workspace: &dyn Workspace, request: &ConvertRequest) -> Result<ConvertResponse> {
    let mut options = options(session, request)?;
    let reading = session.read_chosen(workspace, &request.input, &environment(workspace, &request.reading)?)?;
    let input = &*reading.input;
    if matches!(request.destination, Destination::Printed { .. }) {
        only_stack(input, &format!("{}, or {}", session.option("out"), session.option("stack")))?;
    }
    if let Some(stack) = input.stacks.first().filter(|_| request.copies_variable_files) {
        let left_out = request.include.iter().filter_map(|glob| glob.strip_prefix('!')).map(str::to_owned);
        options.include.extend(variable_file_globs(workspace, stack, &Vec::from_iter(left_out)));
    }
    let mut conversion = if request.skips_round_trip {
        convert::convert_unchecked(workspace, input, &session.schemas, &options)
    } else {
        let reads_python = request.to == Target::Python && !options.makes_class();
        convert::convert(workspace, input, &session.schemas, &options, session.python_parser(reads_python)?)
    };
    if let Some(output) = &mut conversion.output
        && request.is_piped
        && !input::holds_module(workspace, &input.folder)
    {
        output.inputs.places.clear();
    }
    Ok(ConvertResponse::new(workspace, reading, conversion))
}

/// Converts a module that has no other files around it, without the round trip. Otherwise the result is `None`.
///
/// This links only a small part of the core, so a page can show its first result before the rest has loaded.
pub fn convert_alone(
    session: &mut Session,
    workspace: &dyn Workspace,
    request: &ConvertRequest,
) -> Result<Option<ConvertResponse>> {
    let options = options(session, request)?;
    let input = input::read(workspace, &request.input.path, request.input.from);
    if input.is_pending() || request.input.stack.is_some() {
        return Ok(None);
    }
    session.load(input.bundled_schemas())?;
    let conversion = convert::convert_alone(workspace, &input, &session.schemas, &options);
    let reading = Reading { input: Rc::new(input), ..Reading::default() };
    Ok(conversion.map(|conversion| ConvertResponse::new(workspace, reading, conversion)))
}

fn options(session: &Session, request: &ConvertRequest) -> Result<Options> {
    let needs = |option: String, other: String| Err(Error::WrongCall(format!("{option} needs {other}")));
    let as_construct = || session.option_with("as", Shape::Construct.name());
    let to = |target: &Target| session.option_with("to", target.name());
    let shape = match (request.shape, &request.name) {
        (Shape::Stack, None) => convert::Shape::Stack,
        (Shape::Stack, Some(_)) => return needs(session.option("name"), as_construct()),
        (Shape::Construct, _) if !request.to.is_code() => {
            let languages = Target::ALL.iter().filter(|target| target.is_code());
            return needs(as_construct(), Vec::from_iter(languages.map(to)).join(" or "));
        }
        (Shape::Construct, name) => convert::Shape::Construct { name: name.clone() },
    };
    if request.rename && !request.to.can_rename() {
        return needs(session.option("rename"), to(&Target::Hcl));
    }
    Ok(Options {
        target: request.to,
        library: request.library,
        bindings: request.bindings,
        shape,
        rename: request.rename,
        whole_project: request.project,
        include: request.include.clone(),
        destination: request.destination.clone(),
    })
}

impl ConvertResponse {
    fn new(workspace: &dyn Workspace, reading: Reading, conversion: Conversion) -> Self {
        let (input, Conversion { diagnostics, output, mut round_trip, needs }) = (&*reading.input, conversion);
        let (status, differences) = match &mut round_trip {
            RoundTrip::Verified => (RoundTripStatus::Verified, Vec::new()),
            RoundTrip::NotChecked(_) => (RoundTripStatus::Unchecked, Vec::new()),
            RoundTrip::Unreadable(error) => (RoundTripStatus::Differs, vec![error.clone()]),
            RoundTrip::Differs(differences) => {
                let in_source = differences.iter_mut().filter_map(|it| it.first.as_mut()?.location.as_mut());
                in_source.for_each(|location| location.path = workspace.display_path(&location.path));
                (RoundTripStatus::Differs, differences.iter().map(|it| it.subject.clone()).collect())
            }
        };
        let text = output.as_ref().map(|output| output.main().to_owned());
        let output = output.unwrap_or_default();
        let stacks = output.stacks.into_iter().zip(&input.stacks).map(|(written, source)| ConvertedStack {
            name: written.name,
            folder: written.folder,
            text: written.main,
            source_folder: path::below(&source.folder, &input.folder).map(str::to_owned),
            landmarks: written.landmarks,
        });
        Self {
            text,
            stacks: stacks.collect(),
            problems: problems(&diagnostics, &input.sources, workspace),
            round_trip: status,
            differences,
            round_trip_details: round_trip,
            output: OutputFiles { files: output.files, inputs: output.inputs },
            reading,
            carried: needs,
        }
    }

    /// The output may not be used: there is none, or it says something else than its source.
    pub fn has_failed(&self) -> bool {
        self.text.is_none() || self.round_trip == RoundTripStatus::Differs
    }

    /// The environment variables that a program has read or asked for.
    pub fn outside_values(&self) -> &UnsuppliedValues {
        &self.input().outside_values
    }

    /// For each stack, the lines of each address in the source.
    pub fn source_landmarks(&self, workspace: &dyn Workspace) -> Vec<Landmarks> {
        let stacks = self.input().stacks.iter().take(self.stacks.len());
        let mut all = Vec::from_iter(stacks.map(|stack| stack.landmarks(&self.input().sources)));
        all.iter_mut().flat_map(Landmarks::values_mut).for_each(|it| it.path = workspace.display_path(&it.path));
        all
    }

    /// Whether the input gave any stack. A tree of units gives none, and neither does a program that stops at an error.
    pub fn has_read_stacks(&self) -> bool {
        !self.input().stacks.is_empty()
    }

    /// The files of the workspace that the result depends on. They are known even after an error.
    pub fn needs(&self, workspace: &dyn Workspace) -> Needs {
        let mut needs = self.carried.clone().with_reading(workspace, self.input(), &self.reading.accesses);
        if !self.has_read_stacks() {
            let (_, of_units) = Accesses::record(workspace, |it| {
                Graph::of_other_with(it, &self.input().folder, &self.reading.environment)
            });
            needs.files.extend(of_units.read);
        }
        needs
    }

    /// The paths of the output files that are made from a private file, or from a value of the environment.
    pub fn private_files(&self, workspace: &dyn Workspace) -> Vec<&str> {
        let is_private = convert::holds_private_values(workspace, self.input(), &self.reading.accesses);
        self.output.files.iter().filter(|file| is_private(file)).map(|file| file.path.as_str()).collect()
    }

    fn input(&self) -> &Input {
        &self.reading.input
    }
}

impl Request for ConvertRequest {
    fn paths_mut(&mut self) -> Vec<&mut String> {
        [&mut self.input.path].into_iter().chain(&mut self.reading.env_files).collect()
    }
}

impl OptionValue for Shape {
    const ALL: &[Self] = &[Self::Stack, Self::Construct];

    fn name(self) -> &'static str {
        match self {
            Self::Stack => "stack",
            Self::Construct => "construct",
        }
    }

    fn help(self) -> Option<&'static str> {
        Some(match self {
            Self::Stack => "A stack, with every address kept",
            Self::Construct => "A reusable class, with the moved blocks that lead to it",
        })
    }
}
