//! Recognizes the files that are easily mistaken for a configuration. None of them is valid HCL or Terraform JSON.

use super::guess;
use super::names::{LOCK_FILE, is_configuration_file, is_variable_file};
use crate::source::record::{Log, OPENING_BYTES, first_key, is_binary_plan, is_record_text, without_colours};
use crate::source::{Code, without_fence};
use crate::synth::SETTINGS_FILE;

const SYNTHESIZE: &str = "Twinform reads TypeScript and Python. Synthesize this one, and give its cdktf.out folder.";

pub struct NearMiss {
    pub code: Code,
    /// The rest of a sentence that starts with "This".
    pub what: &'static str,
    pub remedy: &'static str,
}

/// Recognizes such a file by its text.
pub fn near_miss(text: &str) -> Option<NearMiss> {
    let opening = text.get(..text.floor_char_boundary(OPENING_BYTES))?;
    let first = first_line(opening);
    let starts = |starts: &[&str]| starts.iter().any(|start| first.starts_with(start));
    let (code, what, remedy) = match () {
        () if is_record_text(opening) || guess::is_log_with_record(text) => (
            Code::StateOrPlanAsInput,
            "is a state or a plan",
            "Twinform can draw its graph. To convert, give the configuration.",
        ),
        () if let Some(what) = printed_plan(opening) => (Code::StateOrPlanAsInput, what, "Give the configuration."),
        () if starts(&["AWSTemplateFormatVersion:", "Resources:"])
            || matches!(first_key(opening), Some("AWSTemplateFormatVersion" | "Resources")) =>
        {
            (
                Code::CloudformationAsInput,
                "is a CloudFormation template",
                "You can give it as blue in a migration. To convert, give a configuration.",
            )
        }
        () if starts(&["include \"", "include {", "dependency \""]) => (
            Code::TerragruntAsInput,
            "is a Terragrunt file",
            "Twinform can draw the graph of its tree. To convert, give the module that it runs.",
        ),
        () if first == "package main" => (Code::UnsupportedLanguage, "is a Go program", SYNTHESIZE),
        () if starts(&["package ", "using "]) && first.ends_with(';') => {
            (Code::UnsupportedLanguage, "is a Java or C# program", SYNTHESIZE)
        }
        () if starts(&["<!DOCTYPE html", "<!doctype html", "<html"]) => {
            (Code::WebPageAsInput, "is a web page", "Download the raw file.")
        }
        () if starts(&["version https://git-lfs."]) => {
            (Code::GitLfsPointer, "is a pointer of Git LFS", "Run \"git lfs pull\".")
        }
        () if starts(&["{\\rtf"]) => (Code::RichTextAsInput, "is rich text", "Save it as plain text."),
        () => return None,
    };
    Some(NearMiss { code, what, remedy })
}

/// Recognizes a file that lies beside a configuration, by its name.
pub fn companion(name: &str) -> Option<NearMiss> {
    let what = match name {
        LOCK_FILE => "is a lock file",
        SETTINGS_FILE => "is a project's settings file",
        _ if is_variable_file(name) => "is a file of values for variables",
        _ => return None,
    };
    Some(NearMiss { code: Code::CompanionFileAsInput, what, remedy: "Give the folder that it is in." })
}

/// Whether a file is meant to be a state or a plan, even if it cannot be read as one.
pub fn is_record(name: &str, bytes: &[u8]) -> bool {
    let opening = encoding_rs::UTF_8.decode(bytes.get(..OPENING_BYTES).unwrap_or(bytes)).0;
    let opening = without_fence(opening.into_owned());
    let is_log = |text: &str| guess::is_log_with_record(text) || is_named_as_log(name) && Log::new(text).has_record();
    name.to_lowercase().trim_end_matches(".backup").ends_with(".tfstate")
        || is_record_text(&opening)
        || printed_plan(&opening).is_some()
        || is_binary_plan(bytes)
        || !opening.contains('\0') && is_log(&encoding_rs::UTF_8.decode(bytes).0)
}

fn is_named_as_log(name: &str) -> bool {
    let name = name.to_lowercase();
    !is_configuration_file(&name) && [".json", ".log"].iter().any(|ending| name.ends_with(ending))
}

/// Recognizes what Terraform prints about a plan, other than the plan's JSON. The result continues "This".
pub fn printed_plan(opening: &str) -> Option<&'static str> {
    let opening = &*without_colours(opening);
    let first = first_line(opening).trim_start_matches(['[', '0', '1', 'm']);
    let heading = first.strip_prefix("Terraform ").or(first.strip_prefix("OpenTofu "));
    let is_heading =
        heading.is_some_and(|heading| heading.starts_with("used the selected") || heading.starts_with("will perform"));
    let is_address = |(address, _): (&str, &str)| !address.contains([' ', '{']);
    let is_refresh =
        [": Refreshing state...", ": Reading..."].iter().any(|it| first.split_once(it).is_some_and(is_address));
    let change_starts =
        ["+ resource ", "~ resource ", "- resource ", "-/+ resource ", "No changes.", "Acquiring state lock"];
    // A manual quotes a plan in a fence, and a program in a string.
    let is_in_log = opening.split_once(" will perform the following actions:").is_some_and(|(before, _)| {
        !before.contains("```") && !before.starts_with("# ") && guess::form_of_source(opening).is_none()
    });
    if first.starts_with("{\"@level\"") {
        return Some("is the log of \"plan -json\"");
    }
    let is_change = change_starts.iter().any(|start| first.starts_with(start));
    (is_heading || is_in_log || is_refresh || is_change).then_some("is the text of a plan")
}

fn first_line(text: &str) -> &str {
    let is_code = |line: &&str| !line.is_empty() && *line != "---" && !line.starts_with('#') && !line.starts_with("//");
    let after_comment = text.trim_start().strip_prefix("/*").and_then(|rest| Some(rest.split_once("*/")?.1));
    after_comment.unwrap_or(text).lines().map(str::trim).find(is_code).unwrap_or_default()
}
