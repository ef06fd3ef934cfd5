//! Stacks that have been read, to code, JSON or HCL.

mod needs;
mod round_trip;
mod writing;

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

pub use needs::{Needs, holds_private_values};
pub use round_trip::RoundTrip;
#[cfg(feature = "internals")]
pub use round_trip::round_trip;

use crate::cdk::{Bindings, Library};
use crate::input::{Input, Landmarks, Layout, Stack, is_configuration_file};
use crate::project::overwrite::{self, Inputs};
use crate::project::{self, Destination, Form, OutputFile, Relocated, Relocation, Setting};
use crate::schema::Schemas;
use crate::source::{Content, Diagnostic, OptionValue, Workspace, numbered, path};
use crate::synth::Language;
use writing::{Manifests, Writing};

#[derive(Debug, Default, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Options {
    pub target: Target,
    pub library: Library,
    /// By default, prebuilt where there is a package that the module may run with.
    pub bindings: Option<Bindings>,
    /// For code only.
    pub shape: Shape,
    /// For HCL only: give hashed logical IDs readable names, and write the `moved` blocks that lead to them.
    pub rename: bool,
    /// Make all the files of a project. Otherwise there is just the main file, with all of the stack in it.
    pub whole_project: bool,
    /// Globs for more files to copy, from the input's folder. One that starts with `!` says to leave its files.
    pub include: Vec<String>,
    pub destination: Destination,
}

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename_all = "lowercase"))]
pub enum Target {
    #[default]
    TypeScript,
    Python,
    /// What the code of a stack synthesizes.
    Json,
    Hcl,
}

#[derive(Debug, Default, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Shape {
    /// A stack with the module's own addresses.
    #[default]
    Stack,
    /// A reusable class, and a stack that uses it in place of `module.<name>`. By default, the name is the folder's.
    Construct { name: Option<String> },
}

#[derive(Debug, Clone)]
pub struct Conversion {
    /// Those of reading too, in source order.
    pub diagnostics: Vec<Diagnostic>,
    /// Absent if any diagnostic is an error.
    pub output: Option<Output>,
    pub round_trip: RoundTrip,
    /// Those of the carrying. They are known even if there is no output.
    pub needs: Needs,
}

#[derive(Debug, Default, Clone)]
pub struct Output {
    /// In the order of the input's.
    pub stacks: Vec<OutputStack>,
    /// Everything that belongs in the output folder, each stack's main file before its others.
    pub files: Vec<OutputFile>,
    /// Without a whole project: the files that the main one needs all the same, to be read back.
    omitted: Vec<OutputFile>,
    pub inputs: Inputs,
}

#[derive(Debug, Clone)]
pub struct OutputStack {
    pub name: String,
    /// The folder that holds its files and no others. For a lone stack, that is the output folder itself: `""`.
    pub folder: String,
    /// The text of its main file.
    pub main: String,
    /// Where the round trip found each address, with paths from `folder`.
    pub landmarks: Landmarks,
}

pub fn convert(workspace: &dyn Workspace, input: &Input, schemas: &Schemas, options: &Options) -> Conversion {
    let mut conversion = convert_unchecked(workspace, input, schemas, options);
    if let Some(output) = &mut conversion.output {
        let (verdict, landmarks) = round_trip::read_back(workspace, input, schemas, options, output);
        output.stacks.iter_mut().zip(landmarks).for_each(|(stack, found)| stack.landmarks = found);
        conversion.round_trip = verdict;
    }
    // A preview may be looked at, but no project is made that says something else than its source.
    if options.whole_project
        && conversion.round_trip.has_failed()
        && let Some(code) = conversion.round_trip.code()
    {
        let message = "The result does not say the same as its source, so nothing is written.";
        conversion.diagnostics.push(Diagnostic::error(
            code,
            None,
            message,
            "This is a fault in Twinform. Please report it.",
        ));
        conversion.output = None;
    }
    conversion
}

/// Leaves out the round trip.
pub fn convert_unchecked(workspace: &dyn Workspace, input: &Input, schemas: &Schemas, options: &Options) -> Conversion {
    let relocation = relocation(workspace, input, options);
    let (relocate, mut ignored, mut inputs) = (relocation.stacks(), BTreeSet::new(), Inputs::of(input));
    let (mut future_states, mut needs) = (Vec::new(), Needs::default());
    let mut conversion =
        write(input, schemas, options, |project| project.files(), &mut |position, stack, diagnostics| {
            let mut relocated = relocate(position, stack, diagnostics);
            ignored.append(&mut relocated.ignored);
            needs.add_stack(&mut relocated);
            future_states.extend(relocated.future_state.take());
            inputs.folders.append(&mut relocated.folders);
            relocated
        });
    if let Some(output) = conversion.output.as_mut().filter(|_| options.whole_project) {
        output.inputs = inputs;
        conversion.diagnostics.extend(output.complete(workspace, options.target, &ignored, &future_states));
    }
    Conversion { needs, ..conversion }
}

/// For a module with no other file around it, and else `None`. Without the round trip and the gathering of files, this
/// needs only a small part of the core.
pub fn convert_alone(
    workspace: &dyn Workspace,
    input: &Input,
    schemas: &Schemas,
    options: &Options,
) -> Option<Conversion> {
    let names = |folder: &str| workspace.list(folder).unwrap_or_default();
    let has_local_backend = |stack: &Stack| project::backend(&stack.config).is_some_and(|it| it.labels == ["local"]);
    let is_alone = input.stacks.iter().all(|stack| stack.synthesis.is_none() && !has_local_backend(stack))
        && names(&input.folder).iter().all(|name| is_configuration_file(name))
        && path::ancestors(&input.folder).skip(1).all(|folder| names(folder).len() == 1);
    let unchanged = &mut |_, stack: &Stack, _: &mut Vec<Diagnostic>| {
        let is_root = project::backend(&stack.config).is_some();
        Relocated { config: stack.config.clone(), is_root, ..Relocated::default() }
    };
    (is_alone && !options.whole_project).then(|| write(input, schemas, options, |_| Vec::new(), unchanged))
}

type Relocate<'a> = dyn FnMut(usize, &Stack, &mut Vec<Diagnostic>) -> Relocated + 'a;

fn write(
    input: &Input,
    schemas: &Schemas,
    options: &Options,
    manifests: Manifests,
    relocate: &mut Relocate<'_>,
) -> Conversion {
    let (mut output, mut diagnostics, mut notices) = (Output::default(), input.diagnostics.clone(), Vec::new());
    for (position, (stack, folder)) in input.stacks.iter().zip(stack_folders(input)).enumerate() {
        let mut relocated = relocate(position, stack, &mut diagnostics);
        notices.extend(relocated.notice.take());
        let files =
            Writing { sources: &input.sources, stack, schemas, options, manifests }.files(relocated, &mut diagnostics);
        output.add(&stack.name, folder, files, options.whole_project);
    }
    if !diagnostics.iter().any(Diagnostic::is_error) {
        diagnostics.append(&mut notices);
    }
    for diagnostic in &mut diagnostics {
        diagnostic.span = diagnostic.span.map(|span| input.sources.origin(span));
    }
    diagnostics.sort_by_key(|diagnostic| diagnostic.span);
    diagnostics.dedup();
    let output = (!diagnostics.iter().any(Diagnostic::is_error)).then_some(output);
    let reason = if output.is_some() { "The output has not been read back." } else { "There is no output." };
    Conversion { diagnostics, output, round_trip: RoundTrip::NotChecked(reason.to_owned()), needs: Needs::default() }
}

fn relocation<'a>(workspace: &'a dyn Workspace, input: &'a Input, options: &'a Options) -> Relocation<'a> {
    Relocation {
        workspace,
        input,
        folders: stack_folders(input),
        form: match options.target {
            Target::Hcl => Form::Hcl,
            Target::Json => Form::Json,
            Target::TypeScript | Target::Python => Form::Code,
        },
        is_class: options.target.is_code() && options.shape != Shape::Stack,
        is_whole_project: options.whole_project,
        include: &options.include,
        destination: &options.destination,
    }
}

/// A lone stack has the output folder itself. Some file systems do not tell upper from lower case.
fn stack_folders(input: &Input) -> Vec<String> {
    let mut taken = BTreeSet::new();
    let folder = |stack: &Stack| {
        let name = if path::is_name(&stack.name) { &stack.name } else { "stack" };
        let free = numbered(name, "-").find(|folder| taken.insert(folder.to_ascii_lowercase()));
        free.filter(|_| input.stacks.len() > 1).unwrap_or_default()
    };
    input.stacks.iter().map(folder).collect()
}

/// One stack as a folder of HCL, with all that it needs but its state. The second result is as in [`Relocated::ignored`].
pub(crate) fn hcl_folder(
    workspace: &dyn Workspace,
    input: &Input,
    stack: &Stack,
    schemas: &Schemas,
    include: &[String],
    diagnostics: &mut Vec<Diagnostic>,
) -> (Vec<(String, Content)>, BTreeSet<String>) {
    let options = &Options { target: Target::Hcl, whole_project: true, ..Options::default() };
    let setting = Setting { include, main_file: "main.tf", ..Setting::default() };
    let mut relocated = project::with_files(workspace, stack, stack.config.clone(), setting, false, diagnostics);
    let ignored = std::mem::take(&mut relocated.ignored);
    (
        Writing { sources: &input.sources, stack, schemas, options, manifests: |_| Vec::new() }
            .files(relocated, diagnostics),
        ignored,
    )
}

impl Target {
    pub fn is_code(self) -> bool {
        self.language().is_some()
    }

    /// Whether hashed names can be replaced with readable ones.
    pub fn can_rename(self) -> bool {
        self == Self::Hcl
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::TypeScript => "TypeScript",
            Self::Python => "Python",
            Self::Hcl => "HCL",
            Self::Json => "JSON",
        }
    }

    fn language(self) -> Option<Language> {
        match self {
            Self::TypeScript => Some(Language::TypeScript),
            Self::Python => Some(Language::Python),
            Self::Json | Self::Hcl => None,
        }
    }

    /// The syntax of a source file.
    pub fn of_file(file: &str) -> Option<Self> {
        Layout::of_file(file).map(|layout| match layout {
            Layout::TypeScript => Self::TypeScript,
            Layout::Python => Self::Python,
            _ if file.to_lowercase().ends_with(".json") => Self::Json,
            _ => Self::Hcl,
        })
    }
}

impl Output {
    /// The text of the first stack's main file.
    pub fn main(&self) -> &str {
        self.stacks.first().map_or("", |stack| &stack.main)
    }

    fn add(&mut self, name: &str, folder: String, files: Vec<(String, Content)>, is_whole: bool) {
        let main = if let Some((_, Content::Text(text))) = files.first() { text.clone() } else { String::new() };
        let in_folder = |(place, content): (String, Content)| OutputFile { path: path::join(&folder, &place), content };
        let mut files = files.into_iter().map(in_folder);
        self.files.extend(files.next());
        if is_whole { &mut self.files } else { &mut self.omitted }.extend(files);
        self.stacks.push(OutputStack { name: name.to_owned(), folder, main, landmarks: Landmarks::new() });
    }

    /// Adds a `.gitignore` to each folder, and then the record of all files.
    fn complete(
        &mut self,
        workspace: &dyn Workspace,
        target: Target,
        ignored: &BTreeSet<String>,
        future_states: &[String],
    ) -> Vec<Diagnostic> {
        let generated = target.language().map_or("", project::generated_files);
        let (mut added, mut notices) = (Vec::new(), Vec::new());
        for folder in self.stacks.iter().map(|stack| &stack.folder) {
            let states = future_states.iter().filter_map(|state| path::below(state, folder));
            let own = String::from_iter(states.filter_map(project::state_line)) + generated;
            let (file, notice) = project::gitignore(workspace, folder, &self.files, &own, ignored);
            added.push(file);
            notices.extend(notice);
        }
        added.extend((self.stacks.len() > 1).then(|| project::gitignore(workspace, "", &[], "", ignored).0));
        self.files.retain(|file| added.iter().all(|own| own.path != file.path));
        self.files.append(&mut added);
        self.files.push(overwrite::record(workspace, &self.files));
        notices
    }
}

impl OptionValue for Target {
    const ALL: &[Self] = &[Self::TypeScript, Self::Python, Self::Hcl, Self::Json];

    fn name(self) -> &'static str {
        match self {
            Self::TypeScript => "typescript",
            Self::Python => "python",
            Self::Hcl => "hcl",
            Self::Json => "json",
        }
    }

    fn help(self) -> Option<&'static str> {
        match self {
            Self::TypeScript => None,
            Self::Python => None,
            Self::Hcl => Some("Terraform's own syntax"),
            Self::Json => Some("What the code synthesizes: cdk.tf.json"),
        }
    }
}
