//! The command line: arguments and files. All that is known about Terraform is in the core.

mod arguments;
mod check;
mod diff;
mod disk;
mod graph;
mod migrate;
mod output;
mod report;
mod schemas;

use std::process::ExitCode;

use clap::Parser;
use twinform_core::{Destination, Options, Target};

use arguments::{Arguments, Command, Convert, Shape};
use disk::Disk;

/// A conversion makes many small values, and the system's allocator took a third of its time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Why a command stopped.
pub enum Failure {
    /// The input has errors or differences, which have been reported.
    Input,
    /// The call cannot be carried out as given.
    Call(String),
}

impl From<String> for Failure {
    fn from(message: String) -> Self {
        Self::Call(message)
    }
}

fn main() -> ExitCode {
    let outcome = match Arguments::try_parse().unwrap_or_else(|error| report::usage(error)).command {
        Command::Convert(arguments) => convert(&arguments),
        Command::Diff(arguments) => diff::diff(&arguments),
        Command::Graph(arguments) => graph::graph(&arguments),
        Command::Check(arguments) => check::check(&arguments),
        Command::Migrate(arguments) => migrate::migrate(&arguments),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(Failure::Input) => ExitCode::from(1),
        Err(Failure::Call(message)) => {
            report::failure(&message);
            ExitCode::from(2)
        }
    }
}

fn convert(arguments: &Convert) -> Result<(), Failure> {
    let options = options(arguments)?;
    let disk = Disk::open(&arguments.path)?;
    let folder = arguments.out.as_deref().map(|folder| disk.locate_folder(folder)).transpose()?;
    let destination =
        folder.clone().map_or_else(|| Destination::Printed { disk_root: disk.root() }, Destination::Folder);
    let options = Options { destination, ..options };
    let mut loaded = schemas::Loaded::new(&arguments.reading)?;
    let mut input = loaded.input(&disk, disk.input(), arguments.from.map(Into::into))?;
    input.choose_stack(arguments.stack.as_deref())?;
    if arguments.out.is_none() {
        input.only_stack("--out, or --stack")?;
    }
    let conversion = twinform_core::convert(&disk, &input, &loaded.schemas, &options);
    report::diagnostics(&conversion.diagnostics, &input.sources, &disk);

    // A reusable class is never read back.
    if conversion.round_trip.has_failed() || conversion.output.is_some() && options.shape == twinform_core::Shape::Stack
    {
        report::round_trip(&conversion.round_trip, &disk);
    }
    let mut output = conversion.output.filter(|_| !conversion.round_trip.has_failed()).ok_or(Failure::Input)?;
    // Standard input only stands in the current folder.
    if disk.is_piped() && !twinform_core::holds_module(&disk, &input.folder) {
        output.inputs.places.clear();
    }
    match &folder {
        Some(folder) => output::write_folder(&output.files, &output.inputs, folder, arguments.force, &disk),
        None => output::print(output.main()),
    }
}

fn options(arguments: &Convert) -> Result<Options, Failure> {
    let target: Target = arguments.to.into();
    let shape = match (arguments.shape, &arguments.name) {
        (Shape::Stack, None) => twinform_core::Shape::Stack,
        (Shape::Stack, Some(_)) => return Err(Failure::Call("--name needs --as construct".to_owned())),
        (Shape::Construct, _) if !target.is_code() => {
            return Err(Failure::Call("--as construct needs --to typescript or --to python".to_owned()));
        }
        (Shape::Construct, name) => twinform_core::Shape::Construct { name: name.clone() },
    };
    if arguments.rename && target != Target::Hcl {
        return Err(Failure::Call("--rename needs --to hcl".to_owned()));
    }
    Ok(Options {
        rename: arguments.rename,
        target,
        shape,
        bindings: arguments.bindings.map(Into::into),
        whole_project: arguments.out.is_some(),
        library: arguments.library.into(),
        include: arguments.include.clone(),
        ..Options::default()
    })
}
