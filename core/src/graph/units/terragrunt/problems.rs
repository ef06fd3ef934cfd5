//! The diagnostics of a tree of units. Anything that may hide an edge is an error, because the order could then be
//! wrong.

use super::dependencies::Dependency;
use super::files::Files;
use super::scope::{FileScope, Include};
use crate::eval::EvalError;
use crate::source::{Code, Diagnostic, Span, limits, path};

const NO_ORDER: &str = "Until then, edges may be missing, so no order is given.";

pub fn unknown_path(files: &Files<'_>, span: Span, error: &EvalError) -> Diagnostic {
    Diagnostic::error(
        code(error),
        span,
        format!("This path cannot be worked out{}.", cause(files, error)),
        remedy(error),
    )
}

pub fn of_includes(scope: &FileScope<'_>) -> Vec<Diagnostic> {
    let problem = |include: &Include<'_>| match &include.scope {
        Ok(included) => included.file.body.blocks("include").next().map(|block| {
            let remedy = "Terragrunt allows one level of includes. Include both files in the unit.";
            Diagnostic::error(Code::NestedInclude, block.span, "An included file cannot include another.", remedy)
        }),
        Err(error) => {
            let message = format!("The included file is not found{}.", cause(scope.files, error));
            Some(Diagnostic::error(code(error), include.span, message, remedy(error)))
        }
    };
    scope.includes.iter().filter_map(problem).collect()
}

pub fn no_unit(files: &Files<'_>, dependency: &Dependency, unit: &str, place: &str) -> Diagnostic {
    let message = if dependency.is_literal || !files.has_read_data.get() {
        format!("There is no unit in {}.", path::relative(unit, place))
    } else {
        "There is no unit at this path.".to_owned()
    };
    Diagnostic::error(Code::MissingUnit, dependency.span, message, "Correct the path, or supply the unit.")
}

pub fn missing_source(span: Span) -> Diagnostic {
    let remedy = format!("Correct the source, or run \"terragrunt stack generate\" to download it. {NO_ORDER}");
    Diagnostic::error(
        Code::MissingUnitSource,
        span,
        "The dependencies of this unit are in its source, which is not here.",
        remedy,
    )
}

pub fn too_many_stacks(span: Span) -> Diagnostic {
    let remedy = format!("Stacks can be nested {} deep.", limits::UNIT_STACK_DEPTH);
    Diagnostic::error(Code::StacksNestedTooDeeply, span, "This stack includes itself, or too many others.", remedy)
}

pub fn may_be_disabled(span: Span) -> Diagnostic {
    let remedy = "It is treated as enabled, so the order is right in either case.";
    Diagnostic::warning(
        Code::DependencyMayBeDisabled,
        span,
        "Whether this dependency is enabled cannot be worked out.",
        remedy,
    )
}

pub fn unused_template(address: &str) -> Diagnostic {
    let message = format!("{address} is left out: it needs values, and no stack here gives it any.");
    Diagnostic::notice(Code::UnusedUnitTemplate, None, message, "Terragrunt can run it only as part of a stack.")
}

/// The reason is left out once data has been read, because it can quote a key that came from a variable file.
fn cause(files: &Files<'_>, error: &EvalError) -> String {
    match error {
        EvalError::Invalid(reason) if !files.has_read_data.get() => format!(": {reason}"),
        _ => String::new(),
    }
}

fn code(error: &EvalError) -> Code {
    match error {
        EvalError::Unknown => Code::UnknownTerragruntPath,
        EvalError::Invalid(_) => Code::InvalidTerragruntPath,
    }
}

fn remedy(error: &EvalError) -> String {
    let remedy = match error {
        EvalError::Unknown => {
            "The path depends on an environment variable, a command, a value with an error or a missing file. \
             Supply the variable (--env NAME=VALUE) or the file, or write the path as plain text."
        }
        EvalError::Invalid(_) => "Correct it, or supply the files that it needs.",
    };
    format!("{remedy} {NO_ORDER}")
}
