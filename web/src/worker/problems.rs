//! The core's diagnostics and the round trip's differences, as rows of one list.

use std::collections::BTreeSet;

use twinform_core::source::{Diagnostic, Location, Severity, Sources, path};
use twinform_core::{Difference, Input, RoundTrip};

use crate::protocol::Problem;

const OUR_FAULT: &str = "This is a fault in Twinform. Read the plan before you apply the output.";

/// The gravest come first, and what several stacks have to say is said once.
pub fn list(diagnostics: Vec<Diagnostic>, round_trip: &RoundTrip, input: &Input) -> Vec<Problem> {
    let mut problems = match round_trip {
        RoundTrip::Verified | RoundTrip::NotChecked(_) => Vec::new(),
        RoundTrip::Differs(differences) => differences.iter().map(difference).collect(),
        RoundTrip::Unreadable(error) => vec![fault(format!("The output cannot be read back: {error}"), None)],
    };
    problems.iter_mut().filter_map(|problem| problem.location.as_mut()).for_each(|at| from_folder(at, &input.folder));
    problems.extend(rows(diagnostics.into_iter().map(|diagnostic| (false, diagnostic)), &input.sources, &input.folder));
    problems
}

/// Each diagnostic comes with whether it is a hint.
pub fn rows(diagnostics: impl Iterator<Item = (bool, Diagnostic)>, sources: &Sources, folder: &str) -> Vec<Problem> {
    let distinct: BTreeSet<_> = diagnostics
        .map(|(is_hint, diagnostic)| (is_hint, diagnostic.shown(sources)))
        .map(|(is_hint, it)| (it.severity, is_hint, it.span.map(|span| sources.origin(span)), it.message, it.remedy))
        .collect();
    let rows = distinct.into_iter().map(|(severity, is_hint, span, message, remedy)| {
        let mut location = span.and_then(|span| sources.locate(span));
        location.iter_mut().for_each(|location| from_folder(location, folder));
        Problem { severity, message, remedy: without_options(remedy), location, is_hint }
    });
    rows.collect()
}

/// The page knows a file by its path from the source's folder.
pub fn from_folder(location: &mut Location, folder: &str) {
    location.path = path::relative(folder, &location.path);
}

/// The core names the command line's options in parentheses, and the page has controls in their place.
fn without_options(remedy: String) -> String {
    let mut remedy = remedy.replace("with --include", "under Include, as");
    for (option, control) in [
        ("(--env ", "(under Environment"),
        ("(--env-file ", "(\"Read .env\" under Environment"),
        ("(--unset ", "(tick \"not set\""),
        ("(--unset-others", "(tick that there"),
    ] {
        if let Some((before, rest)) = remedy.split_once(option)
            && let Some((_, after)) = rest.split_once(')')
        {
            remedy = format!("{before}{control}){after}");
        }
    }
    remedy
}

fn difference(Difference { subject, first, second, .. }: &Difference) -> Problem {
    let [source, output] = [first, second].map(|side| side.as_ref().map_or("absent", |excerpt| &excerpt.text));
    let location = first.as_ref().and_then(|excerpt| excerpt.location.clone());
    fault(format!("{subject} is {source} in the source, but {output} in the output."), location)
}

fn fault(message: String, location: Option<Location>) -> Problem {
    Problem { severity: Severity::Warning, message, remedy: OUR_FAULT.to_owned(), location, is_hint: false }
}

#[cfg(test)]
mod tests {
    use twinform_core::schema::Schemas;
    use twinform_core::source::MemoryWorkspace;
    use twinform_core::{Content, Options, Target, convert, read, round_trip};

    use super::*;

    #[test]
    fn a_difference_is_a_warning_at_its_place_in_the_source() {
        let workspace = MemoryWorkspace::from_iter([("shop/main.tf", "output \"a\" {\n  value = 1\n}\n")]);
        let (input, schemas) = (read(&workspace, "shop", None), Schemas::default());
        let options = Options { target: Target::Hcl, ..Options::default() };
        let mut output = convert(&workspace, &input, &schemas, &options).output.unwrap_or_default();
        output.files.iter_mut().for_each(|file| file.content = Content::Text("output \"a\" { value = 2 }".into()));

        let problems = list(Vec::new(), &round_trip(&workspace, &input, &schemas, &options, &output), &input);
        let rows: Vec<_> = problems
            .iter()
            .map(|it| (it.message.as_str(), it.location.as_ref().map(|at| (at.path.as_str(), at.start.line))))
            .collect();
        assert_eq!(rows, [("output.a.value is 1 in the source, but 2 in the output.", Some(("main.tf", 2)))]);
    }
}
