//! The core's diagnostics and the round trip's differences, as rows of one list.

use twinform_core::api::{self, Code, Difference, Location, RoundTrip, Severity};

use crate::protocol::Problem;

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
            vec![round_trip_warning(
                Code::RoundTripUnreadable,
                format!("The output cannot be read back: {error}"),
                None,
            )]
        }
    }
}

pub fn of_refused_request(reason: &str) -> Problem {
    let message = format!("Twinform could not process this request: {reason}");
    let remedy = "This is a bug in Twinform. Please report it.".to_owned();
    Problem { code: Code::Internal, severity: Severity::Error, message, remedy, location: None, is_of_green: false }
}

/// Where the core's remedy names an option of the command line, this one names the page's control.
fn page_remedy(code: Code) -> Option<String> {
    let with_schema =
        |opening: &str| format!("{opening}, drop the output of \"terraform providers schema -json\" on the page.");
    Some(match code {
        Code::MissingEnvironmentVariable => "Under Environment, type its value or tick \"not set\".".into(),
        Code::MissingOutsideValue => "Type its value under Environment. \
             Or run the program's own synth command, and open the cdktf.out folder or its cdk.tf.json."
            .into(),
        Code::SeveralMissingValues => "Under Environment, press \"Read .env\" to take the values from a file, \
             or tick \"All others are not set\"."
            .into(),
        Code::VariableNeedsValue => {
            "Set TF_VAR_name when you run Terraform, or type the value under Environment now.".into()
        }
        Code::UnknownTerragruntPath => {
            "The path depends on an environment variable, a command, a value with an error or a missing file. \
             Type the variable's value under Environment, drop the file on the page, or write the path as plain text. \
             Until then, edges may be missing, so no order is shown."
                .into()
        }
        Code::FileMayBeNeeded => "To copy the files that are needed, type a glob for them under Include.".into(),
        Code::PrivateFileNotCopied | Code::LinkedFileNotCopied | Code::GitFileNotCopied => {
            "Under Include, type a glob for the files that you want to copy, or !GLOB to leave them out.".into()
        }
        Code::IncompleteFileSet => "Terraform would plan without these files, and give no warning. \
             Under Include, type a glob for the files that you want to copy, and !GLOB to leave the rest out."
            .into(),
        Code::SettingsFileNotCopied => "Terraform reads these files only with -var-file or -backend-config. \
             Pass their paths to Terraform, or type a glob for them under Include to copy them."
            .into(),
        Code::StateNeedsSameFolder => {
            "To run Terraform in another folder, press Download to get the whole project.".into()
        }
        Code::OutsideFileInJson => "Use the HCL view.".into(),
        Code::MissingSchema => with_schema("To get typed classes"),
        Code::UncheckedProvider => with_schema("To check this provider's blocks"),
        Code::GuessedFromCode => with_schema("To avoid the guess"),
        Code::GuessedBlockOrAttribute => {
            with_schema("Run \"terraform validate\", which rejects a wrong guess. To avoid the guess")
        }
        Code::IgnoredProperty => with_schema("If your version of the provider has this property"),
        Code::PropertyNotInSchema => {
            with_schema("The property may belong to another version of the provider. To use your version's schema")
        }
        Code::BindingsVersionMismatch => {
            with_schema("Terraform still uses your version of the provider. To generate classes for that version")
        }
        _ => return None,
    })
}

fn difference(Difference { subject, first, second, .. }: &Difference) -> Problem {
    let [source, output] = [first, second].map(|side| side.as_ref().map_or("absent", |excerpt| &excerpt.text));
    let location = first.as_ref().and_then(|excerpt| excerpt.location.clone());
    round_trip_warning(
        Code::RoundTripDiffers,
        format!("{subject} is {source} in the source, but {output} in the output."),
        location,
    )
}

fn round_trip_warning(code: Code, message: String, location: Option<Location>) -> Problem {
    let (severity, remedy) =
        (Severity::Warning, "This is a bug in Twinform. Read the plan before you apply the output.".to_owned());
    Problem { code, severity, message, remedy, location, is_of_green: false }
}

#[cfg(test)]
#[expect(clippy::panic, clippy::unwrap_used, reason = "a test fails by panicking")]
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
