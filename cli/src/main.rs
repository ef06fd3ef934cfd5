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
use twinform_core::source::Diagnostic;
use twinform_core::{Input, Options, Stack, Target};

use arguments::{Arguments, Command, Convert, Shape};
use disk::Disk;

/// Why a command stopped.
enum Failure {
    /// The input has errors or differences, which have been reported.
    Input,
    /// The call cannot be carried out as given.
    Call(String),
}

fn main() -> ExitCode {
    let outcome = match Arguments::parse().command {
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
    let mut loaded = schemas::Loaded::new(&arguments.reading)?;
    let mut input = loaded.read(&disk, disk.input(), arguments.from.map(Into::into))?;
    choose_stack(&mut input, arguments.stack.as_deref())?;
    if arguments.out.is_none() && input.stacks.len() > 1 {
        let stacks = stack_names(&input);
        return Err(Failure::Call(format!("there are several stacks; give --out, or --stack with one of: {stacks}")));
    }
    let conversion = twinform_core::convert(&disk, &input, &loaded.schemas, &options);
    report::diagnostics(&conversion.diagnostics, &input.sources, &disk);
    report::round_trip(&conversion.round_trip, &disk);

    let output = conversion.output.ok_or(Failure::Input)?;
    match &arguments.out {
        Some(folder) => output::write_folder(&output.files, folder, arguments.force, &disk),
        None => output::print(output.main()),
    }
}

fn choose_stack(input: &mut Input, name: Option<&str>) -> Result<(), Failure> {
    let Some(name) = name else { return Ok(()) };
    // Errors in the input may be why the stack is not there, and they say more.
    if !input.stacks.iter().any(|stack| stack.name == name) && !input.diagnostics.iter().any(Diagnostic::is_error) {
        return Err(Failure::Call(format!("there is no stack {name}; the stacks are: {}", stack_names(input))));
    }
    input.stacks.retain(|stack| stack.name == name);
    Ok(())
}

/// The input's one stack. `None` if errors have left it none.
fn only_stack<'a>(input: &'a Input, option: &str) -> Result<Option<&'a Stack>, Failure> {
    if input.stacks.len() > 1 {
        return Err(Failure::Call(format!(
            "there are several stacks; give {option} with one of: {}",
            stack_names(input)
        )));
    }
    Ok(input.stacks.first())
}

fn stack_names(input: &Input) -> String {
    input.stacks.iter().map(|stack| stack.name.as_str()).collect::<Vec<_>>().join(", ")
}

fn options(arguments: &Convert) -> Result<Options, Failure> {
    let target = arguments.to.into();
    let shape = match (arguments.shape, &arguments.name) {
        (Shape::Stack, None) => twinform_core::Shape::Stack,
        (Shape::Stack, Some(_)) => return Err(Failure::Call("--name needs --as construct".to_owned())),
        (Shape::Construct, _) if matches!(target, Target::Json | Target::Hcl) => {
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
    })
}
