//! Names the files that the configuration may read, and that were not carried.

use std::collections::{BTreeMap, BTreeSet};

use crate::project::deployment::{Deployment, Harm};
use crate::source::{Code, Diagnostic, Span};

/// Past this many, files are only counted.
const MOST_NAMED: usize = 10;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    Private,
    Linked,
    OfTools,
    /// The path leads to it for a value that is not written down.
    OtherValue,
    /// Nothing is known about the path.
    UnknownPath,
    /// A word has the name of this folder.
    Unsure,
    BesideScript,
}

/// The paths of the files, from the root's folder, by the place that may read them.
#[derive(Default)]
pub struct Left(BTreeMap<(Span, Reason, Harm), BTreeSet<String>>);

impl Left {
    pub fn add(&mut self, span: Span, reason: Reason, harm: Harm, file: String) {
        self.0.entry((span, reason, harm)).or_default().insert(file);
    }

    /// `is_settled`: the file is carried all the same, or the user has said to leave it.
    pub fn report(self, deployment: Deployment, is_settled: impl Fn(&str) -> bool) -> Vec<Diagnostic> {
        let mut named = BTreeSet::new();
        let report = |((span, reason, harm), mut files): ((Span, Reason, Harm), BTreeSet<String>)| {
            files.retain(|file| !is_settled(file) && named.insert((file.clone(), harm)));
            let list = listed(&files)?;
            let message = match reason {
                Reason::Private => {
                    format!("This path matches files that hold secrets, and they are not copied: {list}.")
                }
                Reason::Linked => {
                    format!("This path matches links that leave the folder, and they are not copied: {list}.")
                }
                Reason::OfTools => format!("This path matches Git's own files, and they are not copied: {list}."),
                Reason::Unsure => format!("A word here may name a folder that is not copied: {list}."),
                Reason::BesideScript => format!("This script may need files beside it that are not copied: {list}."),
                Reason::OtherValue => {
                    format!(
                        "With other values for its variables, this path may name files that are not copied: {list}."
                    )
                }
                Reason::UnknownPath => {
                    format!("This path is not known, so it may name files that are not copied: {list}.")
                }
            };
            let (advice, may_be_unread) = ("Copy what is needed with --include GLOB", reason >= Reason::OtherValue);
            Some(match harm {
                Harm::Visible if may_be_unread => {
                    Diagnostic::notice(Code::FileMayBeNeeded, span, message, format!("{advice}."))
                }
                Harm::Visible => {
                    let code = match reason {
                        Reason::Private => Code::PrivateFileNotCopied,
                        Reason::Linked => Code::LinkedFileNotCopied,
                        _ => Code::GitFileNotCopied,
                    };
                    deployment.risk(code, harm, span, message, format!("{advice}, or leave it with --include '!GLOB'."))
                }
                Harm::Silent => {
                    let remedy = format!(
                        "Terraform would plan without them, and say nothing. {advice}, and leave the rest with --include '!GLOB'."
                    );
                    deployment.risk(Code::IncompleteFileSet, harm, span, message, remedy)
                }
            })
        };
        self.0.into_iter().filter_map(report).collect()
    }
}

/// `None` if there are no files.
pub fn listed(files: &BTreeSet<impl AsRef<str>>) -> Option<String> {
    let names = Vec::from_iter(files.iter().take(MOST_NAMED).map(AsRef::as_ref)).join(", ");
    match files.len().checked_sub(MOST_NAMED) {
        Some(more @ 1..) => Some(format!("{names} and {more} more")),
        _ => (!files.is_empty()).then_some(names),
    }
}
