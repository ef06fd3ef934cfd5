//! The command line. It turns arguments into a request of the core's `api`, and prints or writes the response.

mod arguments;
mod check;
mod convert;
mod diff;
mod disk;
mod failure;
mod graph;
mod migrate;
mod output;
mod report;
mod session;

use std::process::ExitCode;

use clap::Parser;

use arguments::{Arguments, Command};
use failure::Failure;

/// A conversion makes many small values, and the system's allocator took a third of its time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let outcome = match Arguments::try_parse().unwrap_or_else(|error| report::usage(error)).command {
        Command::Convert(arguments) => convert::convert(arguments),
        Command::Diff(arguments) => diff::diff(arguments),
        Command::Graph(arguments) => graph::graph(arguments),
        Command::Check(arguments) => check::check(arguments),
        Command::Migrate(arguments) => migrate::migrate(*arguments),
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
