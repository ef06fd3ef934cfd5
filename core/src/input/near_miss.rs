//! Files that are easily taken for a configuration, told by how they start. None is valid HCL or Terraform JSON.

use super::layout::is_variable_file;
use super::{LOCK_FILE, guess, is_configuration_file};
use crate::source::record::{Log, OPENING_BYTES, first_key, is_binary_plan, is_record_text, without_colours};
use crate::source::{Code, without_fence};
use crate::synth::SETTINGS_FILE;

const SYNTHESIZE: &str = "Twinform reads TypeScript and Python. Synthesize this one, and give its cdktf.out folder.";

/// The problem's code, what the text is, and what to do instead.
pub fn near_miss(text: &str) -> Option<(Code, &'static str, &'static str)> {
    let opening = text.get(..text.floor_char_boundary(OPENING_BYTES))?;
    let first = first_line(opening);
    let starts = |starts: &[&str]| starts.iter().any(|start| first.starts_with(start));
    let first_key = first_key(opening).unwrap_or_default();
    let download = "Download the raw file.";
    Some(match () {
        () if is_record_text(opening) || guess::is_log_with_record(text) => {
            (Code::StateOrPlanAsInput, "is a state or a plan", "It has a graph. To convert, give the configuration.")
        }
        () if let Some(cause) = printed_plan(opening) => (Code::StateOrPlanAsInput, cause, "Give the configuration."),
        () if starts(&["AWSTemplateFormatVersion:", "Resources:"])
            || ["AWSTemplateFormatVersion", "Resources"].contains(&first_key) =>
        {
            (
                Code::CloudformationAsInput,
                "is a CloudFormation template",
                "It can be blue in a migration. To convert, give a configuration.",
            )
        }
        () if starts(&["include \"", "include {", "dependency \""]) => (
            Code::TerragruntAsInput,
            "is a Terragrunt file",
            "Its tree has a graph. To convert, give the module that it runs.",
        ),
        () if first == "package main" => (Code::UnsupportedLanguage, "is a Go program", SYNTHESIZE),
        () if starts(&["package ", "using "]) && first.ends_with(';') => {
            (Code::UnsupportedLanguage, "is a Java or C# program", SYNTHESIZE)
        }
        () if starts(&["<!DOCTYPE html", "<!doctype html", "<html"]) => {
            (Code::WebPageAsInput, "is a web page", download)
        }
        () if starts(&["version https://git-lfs."]) => {
            (Code::GitLfsPointer, "is a pointer of Git LFS", "Run \"git lfs pull\".")
        }
        () if starts(&["{\\rtf"]) => (Code::RichTextAsInput, "is rich text", "Save it as plain text."),
        () => return None,
    })
}

/// As [`near_miss`], for the files that lie beside a configuration.
pub fn companion(name: &str) -> Option<(Code, &'static str, &'static str)> {
    let cause = match name {
        LOCK_FILE => "is a lock file",
        SETTINGS_FILE => "is a project's settings",
        _ if is_variable_file(name) => "is a file of values for variables",
        _ => return None,
    };
    Some((Code::CompanionFileAsInput, cause, "Give the folder that it is in."))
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

/// What Terraform prints about a plan, other than its JSON.
pub fn printed_plan(opening: &str) -> Option<&'static str> {
    let opening = &*without_colours(opening);
    let first = first_line(opening).trim_start_matches(['[', '0', '1', 'm']);
    let said = first.strip_prefix("Terraform ").or(first.strip_prefix("OpenTofu "));
    let is_heading = said.is_some_and(|said| said.starts_with("used the selected") || said.starts_with("will perform"));
    let is_about = |(address, _): (&str, &str)| !address.contains([' ', '{']);
    let is_refresh =
        [": Refreshing state...", ": Reading..."].iter().any(|it| first.split_once(it).is_some_and(is_about));
    let is_change =
        ["+ resource ", "~ resource ", "- resource ", "-/+ resource ", "No changes.", "Acquiring state lock"];
    // A manual quotes a plan in a fence, and a program in a string.
    let is_in_log = opening.split_once(" will perform the following actions:").is_some_and(|(before, _)| {
        !before.contains("```") && !before.starts_with("# ") && guess::form_of_source(opening).is_none()
    });
    match () {
        () if first.starts_with("{\"@level\"") => Some("is the log of \"plan -json\""),
        () if is_heading || is_in_log || is_refresh || is_change.iter().any(|it| first.starts_with(it)) => {
            Some("is the text of a plan")
        }
        () => None,
    }
}

fn first_line(text: &str) -> &str {
    let is_code = |line: &&str| !line.is_empty() && *line != "---" && !line.starts_with('#') && !line.starts_with("//");
    let after_comment = text.trim_start().strip_prefix("/*").and_then(|rest| Some(rest.split_once("*/")?.1));
    after_comment.unwrap_or(text).lines().map(str::trim).find(is_code).unwrap_or_default()
}
