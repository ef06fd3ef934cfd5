//! The core's diagnostics and the round trip's differences, as rows of one list.

use std::collections::BTreeSet;

use twinform_core::source::{Code, Diagnostic, Location, Severity, Sources, Span, path};
use twinform_core::{Difference, Input, RoundTrip};

use crate::protocol::Problem;

const OUR_FAULT: &str = "This is a fault in Twinform. Read the plan before you apply the output.";

/// The gravest come first, and what several stacks have to say is said once.
pub fn list(diagnostics: Vec<Diagnostic>, round_trip: &RoundTrip, input: &Input) -> Vec<Problem> {
    let mut problems = match round_trip {
        RoundTrip::Verified | RoundTrip::NotChecked(_) => Vec::new(),
        RoundTrip::Differs(differences) => differences.iter().map(difference).collect(),
        RoundTrip::Unreadable(error) => {
            vec![fault(Code::RoundTripUnreadable, format!("The output cannot be read back: {error}"), None)]
        }
    };
    problems.iter_mut().filter_map(|problem| problem.location.as_mut()).for_each(|at| from_folder(at, &input.folder));
    problems.extend(rows(diagnostics.into_iter().map(|diagnostic| (false, diagnostic)), &input.sources, &input.folder));
    problems
}

/// Each diagnostic comes with whether it is a hint.
pub fn rows(diagnostics: impl Iterator<Item = (bool, Diagnostic)>, sources: &Sources, folder: &str) -> Vec<Problem> {
    let origin = |span: Option<Span>| span.map(|span| sources.origin(span));
    let distinct: BTreeSet<_> = diagnostics
        .map(|(is_hint, diagnostic)| (is_hint, diagnostic.shown(sources)))
        .map(|(is_hint, it)| (it.severity, is_hint, origin(it.span), it.message, it.remedy, it.code, it.is_of_green))
        .collect();
    let rows = distinct.into_iter().map(|(severity, is_hint, span, message, remedy, code, is_of_green)| {
        let mut location = span.and_then(|span| sources.locate(span));
        location.iter_mut().for_each(|location| from_folder(location, folder));
        Problem { code, severity, message, remedy: page_remedy(code).unwrap_or(remedy), location, is_hint, is_of_green }
    });
    rows.collect()
}

/// The page knows a file by its path from the source's folder.
pub fn from_folder(location: &mut Location, folder: &str) {
    location.path = path::relative(folder, &location.path);
}

/// Where the core's remedy names an option of the command line, this one names the page's control.
fn page_remedy(code: Code) -> Option<String> {
    let with_schema =
        |opening: &str| format!("{opening}, drop the output of \"terraform providers schema -json\" on the page.");
    let copy = "Copy what is needed under Include, as GLOB";
    Some(match code {
        Code::MissingEnvironmentVariable => {
            "Supply it (under Environment), or say that it is not set (tick \"not set\").".into()
        }
        Code::MissingOutsideValue => "Supply it (under Environment). \
             Or else: Run the program's own synth, and convert the cdktf.out folder or its cdk.tf.json."
            .into(),
        Code::SeveralMissingValues => "Give a file of them (\"Read .env\" under Environment), \
             or say that all others are not set (tick that there)."
            .into(),
        Code::VariableNeedsValue => {
            "Set the variable for Terraform, as TF_VAR_name, or supply the value now (under Environment).".into()
        }
        Code::UnknownTerragruntPath => {
            "It rests on the environment, a command, a value that fails or a file that is not here. \
             Supply the variable (under Environment) or the file, or write the path out. \
             Until then, edges may be missing, so no order is given."
                .into()
        }
        Code::FileMayBeNeeded => format!("{copy}."),
        Code::PrivateFileNotCopied | Code::LinkedFileNotCopied | Code::GitFileNotCopied => {
            format!("{copy}, or leave it under Include, as '!GLOB'.")
        }
        Code::IncompleteFileSet => format!(
            "Terraform would plan without them, and say nothing. \
             {copy}, and leave the rest under Include, as '!GLOB'."
        ),
        Code::SettingsFileNotCopied => "Terraform reads them only with -var-file or -backend-config. \
             Give it their paths, or copy them under Include, as GLOB."
            .into(),
        Code::StateNeedsSameFolder => "For any other folder, download the project.".into(),
        Code::OutsideFileInJson => "Use the HCL view.".into(),
        Code::MissingSchema => with_schema("For typed classes"),
        Code::UncheckedProvider => with_schema("To check them"),
        Code::GuessedFromCode => with_schema("To be sure"),
        Code::GuessedBlockOrAttribute => {
            with_schema("Run \"terraform validate\", which rejects a wrong guess. To need none")
        }
        Code::IgnoredProperty => with_schema("If it is one in your version of the provider"),
        Code::PropertyNotInSchema => with_schema("It may be of another version of the provider. For yours"),
        Code::BindingsVersionMismatch => with_schema("Your version stays in force. To generate its own classes"),
        _ => return None,
    })
}

fn difference(Difference { subject, first, second, .. }: &Difference) -> Problem {
    let [source, output] = [first, second].map(|side| side.as_ref().map_or("absent", |excerpt| &excerpt.text));
    let location = first.as_ref().and_then(|excerpt| excerpt.location.clone());
    fault(Code::RoundTripDiffers, format!("{subject} is {source} in the source, but {output} in the output."), location)
}

fn fault(code: Code, message: String, location: Option<Location>) -> Problem {
    let (severity, remedy) = (Severity::Warning, OUR_FAULT.to_owned());
    Problem { code, severity, message, remedy, location, is_hint: false, is_of_green: false }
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
