//! What there is to say about a tree. Whatever may hide an edge is an error, since the order could then be wrong.

use super::dependencies::Dependency;
use super::files::Files;
use super::scope::{FileScope, Include};
use crate::eval::Fault;
use crate::source::{Code, Diagnostic, Span, limits, path};

const ORDER: &str = "Until then, edges may be missing, so no order is given.";

pub fn unknown_path(files: &Files<'_>, span: Span, fault: &Fault) -> Diagnostic {
    Diagnostic::error(
        code(fault),
        span,
        format!("This path cannot be worked out{}.", cause(files, fault)),
        remedy(fault),
    )
}

pub fn of_includes(scope: &FileScope<'_>) -> Vec<Diagnostic> {
    let problem = |include: &Include<'_>| match &include.scope {
        Ok(included) => included.file.body.blocks("include").next().map(|block| {
            let remedy = "Terragrunt allows one level of includes. Include both files in the unit.";
            Diagnostic::error(Code::NestedInclude, block.span, "An included file cannot include another.", remedy)
        }),
        Err(fault) => {
            let message = format!("The included file is not found{}.", cause(scope.files, fault));
            Some(Diagnostic::error(code(fault), include.span, message, remedy(fault)))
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
    let remedy = format!("Correct the source, or run \"terragrunt stack generate\" to download it. {ORDER}");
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
    let remedy = "It is taken as enabled, which gives an order that is right in either case.";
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

/// A reason can quote a key, which may have come from a variable file.
fn cause(files: &Files<'_>, fault: &Fault) -> String {
    match fault {
        Fault::Invalid(reason) if !files.has_read_data.get() => format!(": {reason}"),
        _ => String::new(),
    }
}

fn code(fault: &Fault) -> Code {
    match fault {
        Fault::Unknown => Code::UnknownTerragruntPath,
        Fault::Invalid(_) => Code::InvalidTerragruntPath,
    }
}

fn remedy(fault: &Fault) -> String {
    let remedy = match fault {
        Fault::Unknown => {
            "It rests on the environment, a command, a value that fails or a file that is not here. \
                           Supply the variable (--env NAME=VALUE) or the file, or write the path out."
        }
        Fault::Invalid(_) => "Correct it, or supply the files that it needs.",
    };
    format!("{remedy} {ORDER}")
}
