//! `twinform check`

use twinform_core::api::{self, CheckRequest, CheckResponse, Request, Severity, counted};

use crate::arguments::{Check, CheckFormat};
use crate::disk::Disk;
use crate::failure::Failure;
use crate::{output, report, session};

pub fn check(arguments: Check) -> Result<(), Failure> {
    let evaluation = arguments.evaluation;
    let mut request = CheckRequest {
        input: evaluation.input(arguments.path),
        reading: evaluation.reading.options()?,
        variables: evaluation.variables(),
        no_hints: arguments.no_hints,
        skip: arguments.skip,
    };
    let disk = Disk::open(request.paths_mut())?;
    let response = api::check(&mut session::new(&evaluation.reading.schema)?, &disk, &request)?;
    match arguments.format {
        CheckFormat::Text => print_text(&response)?,
        CheckFormat::Json => output::print(&format!("{:#}\n", serde_json::json!(response)))?,
    }
    Failure::unless(!response.problems.iter().any(|finding| finding.problem.is_error()))
}

fn print_text(CheckResponse { problems, stacks }: &CheckResponse) -> Result<(), Failure> {
    let problems = problems.iter().map(|finding| &finding.problem);
    report::problems(problems.clone().filter(|problem| problem.severity != Severity::Hint));
    report::problems(problems.clone().filter(|problem| problem.severity == Severity::Hint));
    let requires = String::from_iter(stacks.iter().map(|stack| match stacks.len() {
        1 => format!("{}.\n", stack.requires),
        _ => format!("{}: {}.\n", stack.name, stack.requires),
    }));
    let counts = [Severity::Error, Severity::Warning, Severity::Hint]
        .map(|severity| counted(problems.clone().filter(|it| it.severity == severity).count(), severity.word()));
    output::print(&format!("{requires}{}.\n", counts.join(", ")))
}
