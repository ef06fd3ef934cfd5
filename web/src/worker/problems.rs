//! The core's diagnostics and the round trip's differences, as rows of one list.

use twinform_core::api::{self, Code, Difference, Location, RoundTrip, Severity};

use crate::protocol::Problem;

const OUR_FAULT: &str = "This is a fault in Twinform. Read the plan before you apply the output.";

pub fn rows(problems: Vec<api::Problem>) -> Vec<Problem> {
    let row = |problem: api::Problem| Problem {
        location: problem.location(),
        code: problem.code,
        severity: problem.severity,
        message: problem.message,
        remedy: page_remedy(problem.code).unwrap_or(problem.remedy),
        is_of_green: problem.is_of_green,
    };
    problems.into_iter().map(row).collect()
}

pub fn of_round_trip(round_trip: &RoundTrip) -> Vec<Problem> {
    match round_trip {
        RoundTrip::Verified | RoundTrip::NotChecked(_) => Vec::new(),
        RoundTrip::Differs(differences) => differences.iter().map(difference).collect(),
        RoundTrip::Unreadable(error) => {
            vec![fault(Code::RoundTripUnreadable, format!("The output cannot be read back: {error}"), None)]
        }
    }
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
    Problem { code, severity, message, remedy, location, is_of_green: false }
}

#[cfg(test)]
mod tests {
    use twinform_core::api::{Cause, Excerpt, Position};

    use super::*;

    #[test]
    fn a_difference_is_a_warning_at_its_place_in_the_source() {
        let value = |text: &str, path: &str, line| {
            let start = Position { line, column: 1, utf16_offset: 0 };
            Some(Excerpt {
                text: text.to_owned(),
                location: Some(Location { path: path.to_owned(), start, end: start }),
            })
        };
        let (first, second) = (value("111", "main.tf", 2), value("222", "outputs.tf", 1));
        let difference = Difference { subject: "output.a.value".to_owned(), first, second, cause: Cause::Change };

        let problems = of_round_trip(&RoundTrip::Differs(vec![difference]));
        let [Problem { code, severity, message, location: Some(at), .. }] = problems.as_slice() else { panic!() };
        assert_eq!((*code, *severity), (Code::RoundTripDiffers, Severity::Warning));
        assert_eq!((at.path.as_str(), at.start.line), ("main.tf", 2));
        assert!(["output.a.value", "111", "222"].map(|part| message.find(part).unwrap()).is_sorted());
    }
}
