//! Files that are easily taken for a configuration, told by how they start. None is valid HCL or Terraform JSON.

use super::layout::is_variable_file;
use super::log::Log;
use super::text::is_binary_plan;
use super::{LOCK_FILE, guess, is_configuration_file};
use crate::source::without_fence;
use crate::synth::SETTINGS_FILE;

/// As much of a file as is needed to tell what it is.
pub const OPENING_BYTES: usize = 4_096;

const SYNTHESIZE: &str = "Twinform reads TypeScript and Python. Synthesize this one, and give its cdktf.out folder.";

const VERSION_KEYS: [&str; 4] = ["version", "format_version", "terraform_version", "serial"];

/// The outermost keys of states and plans, other than their versions.
const RECORD_KEYS: &str = "applyable check_results checks complete configuration errored lineage output_changes outputs \
    planned_values prior_state relevant_attributes resource_changes resource_drift resources timestamp values variables";

/// What sets them apart from other JSON with such a key, once white space is gone.
const RECORD_MARKS: [&str; 11] = [
    r#""after_unknown":"#,
    r#""applyable":"#,
    r#""check_results":"#,
    r#""instances":[{"attributes":{"#,
    r#""lineage":""#,
    r#""provider_config":{"#,
    r#""relevant_attributes":["#,
    r#""resource_changes":["#,
    r#""root_module":{"#,
    r#""sensitive_attributes":["#,
    r#""to_display":""#,
];

/// What the text is, and what to do instead.
pub fn near_miss(text: &str) -> Option<(&'static str, &'static str)> {
    let opening = text.get(..text.floor_char_boundary(OPENING_BYTES))?;
    let first = first_line(opening);
    let starts = |starts: &[&str]| starts.iter().any(|start| first.starts_with(start));
    let first_key = first_key(opening).unwrap_or_default();
    let download = "Download the raw file.";
    Some(match () {
        () if is_record_text(opening) || is_log_with_record(text, true) => {
            ("is a state or a plan", "It has a graph. To convert, give the configuration.")
        }
        () if let Some(cause) = printed_plan(opening) => (cause, "Give the configuration."),
        () if starts(&["AWSTemplateFormatVersion:", "Resources:"])
            || ["AWSTemplateFormatVersion", "Resources"].contains(&first_key) =>
        {
            ("is a CloudFormation template", "It can be blue in a migration. To convert, give a configuration.")
        }
        () if starts(&["include \"", "include {", "dependency \""]) => {
            ("is a Terragrunt file", "Its tree has a graph. To convert, give the module that it runs.")
        }
        () if first == "package main" => ("is a Go program", SYNTHESIZE),
        () if starts(&["package ", "using "]) && first.ends_with(';') => ("is a Java or C# program", SYNTHESIZE),
        () if starts(&["<!DOCTYPE html", "<!doctype html", "<html"]) => ("is a web page", download),
        () if starts(&["version https://git-lfs."]) => ("is a pointer of Git LFS", "Run \"git lfs pull\"."),
        () if starts(&["{\\rtf"]) => ("is rich text", "Save it as plain text."),
        () => return None,
    })
}

/// As [`near_miss`], for the files that lie beside a configuration.
pub fn companion(name: &str) -> Option<(&'static str, &'static str)> {
    let cause = match name {
        LOCK_FILE => "is a lock file",
        SETTINGS_FILE => "is a project's settings",
        _ if is_variable_file(name) => "is a file of values for variables",
        _ => return None,
    };
    Some((cause, "Give the folder that it is in."))
}

/// Whether a file is meant to be a state or a plan, even if it cannot be read as one.
pub fn is_record(name: &str, bytes: &[u8]) -> bool {
    let opening = encoding_rs::UTF_8.decode(bytes.get(..OPENING_BYTES).unwrap_or(bytes)).0;
    let opening = without_fence(opening.into_owned());
    name.to_lowercase().trim_end_matches(".backup").ends_with(".tfstate")
        || is_record_text(&opening)
        || printed_plan(&opening).is_some()
        || is_binary_plan(bytes)
        || !opening.contains('\0') && is_log_with_record(&encoding_rs::UTF_8.decode(bytes).0, !is_named_as_log(name))
}

/// A configuration or a program may hold a record too, in a string or a comment.
fn is_log_with_record(text: &str, may_be_source: bool) -> bool {
    !(may_be_source && guess::form_of_source(text).is_some()) && Log::new(text).has_record()
}

fn is_named_as_log(name: &str) -> bool {
    let name = name.to_lowercase();
    !is_configuration_file(&name) && [".json", ".log"].iter().any(|ending| name.ends_with(ending))
}

/// The keys may be in any order, as `jq --sort-keys` leaves them.
pub fn is_record_text(opening: &str) -> bool {
    let Some(first_key) = first_key(opening).filter(|key| is_record_key(key)) else {
        return false;
    };
    let compact = opening.replace(char::is_whitespace, "");
    compact.starts_with(r#"{"format_version":"1.0"}"#)
        || VERSION_KEYS.contains(&first_key) && compact.contains(r#""terraform_version""#)
        || RECORD_MARKS.iter().any(|mark| compact.contains(mark))
}

pub fn is_record_key(name: &str) -> bool {
    VERSION_KEYS.into_iter().chain(RECORD_KEYS.split(' ')).any(|key| key == name)
}

fn first_key(opening: &str) -> Option<&str> {
    opening.trim_start().strip_prefix('{')?.split('"').nth(1)
}

/// What Terraform prints about a plan, other than its JSON.
pub fn printed_plan(opening: &str) -> Option<&'static str> {
    let first = first_line(opening).trim_start_matches(['\x1b', '[', '0', '1', 'm']);
    let said = first.strip_prefix("Terraform ").or(first.strip_prefix("OpenTofu "));
    let is_heading = said.is_some_and(|said| said.starts_with("used the selected") || said.starts_with("will perform"));
    let is_about = |(address, _): (&str, &str)| !address.contains([' ', '{']);
    let is_refresh =
        [": Refreshing state...", ": Reading..."].iter().any(|it| first.split_once(it).is_some_and(is_about));
    let is_change =
        ["+ resource ", "~ resource ", "- resource ", "-/+ resource ", "No changes.", "Acquiring state lock"];
    match () {
        () if first.starts_with("{\"@level\"") => Some("is the log of \"plan -json\""),
        () if is_heading || is_refresh || is_change.iter().any(|it| first.starts_with(it)) => {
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
