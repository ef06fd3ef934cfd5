//! Reads and writes `verdicts.json`.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::migrate::plan::Verdict;
use crate::source::{Code, Diagnostic, decode, without_fence};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct File {
    version: u32,
    verdicts: BTreeMap<String, Verdict>,
}

pub fn read_verdicts(bytes: &[u8]) -> Result<BTreeMap<String, Verdict>, Diagnostic> {
    let invalid = |cause: String| {
        let remedy = r#"Write it as: {"version": 1, "verdicts": {"aws_sqs_queue.jobs": "share"}}"#;
        Diagnostic::error(Code::InvalidVerdictFile, None, format!("The verdicts cannot be read: {cause}."), remedy)
    };
    let text = decode(bytes).map(without_fence).ok_or_else(|| invalid("the file is not text".to_owned()))?;
    // The parser's own message may quote a secret, so only its position is shown.
    let locate = |error: serde_json::Error| invalid(format!("see line {}, column {}", error.line(), error.column()));
    match serde_json::from_str(&text).map_err(locate)? {
        File { version: VERSION, verdicts } => Ok(verdicts),
        File { version, .. } => Err(invalid(format!("the file has version {version}, which needs a later Twinform"))),
    }
}

pub fn write_verdicts(verdicts: &BTreeMap<String, Verdict>) -> String {
    // Serializing fails only for a map whose keys are not text.
    serde_json::to_string_pretty(&File { version: VERSION, verdicts: verdicts.clone() }).unwrap_or_default() + "\n"
}
