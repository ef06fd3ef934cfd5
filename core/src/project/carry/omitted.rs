//! Reports the files that the configuration may read, but that are not copied.

use std::collections::{BTreeMap, BTreeSet};

use crate::project::deployment::{Deployment, Harm};
use crate::project::file_list::file_list;
use crate::source::{Code, Diagnostic, Span};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    Private,
    Linked,
    Git,
    /// The path leads to the file only for a variable value that no default or variable file gives.
    OtherValue,
    /// Nothing is known about the path.
    UnknownPath,
    /// A word is the name of this folder, perhaps by chance.
    AmbiguousWord,
    BesideScript,
}

/// The paths of the files from the root's folder, by the place in the source that may read them.
#[derive(Default)]
pub struct Omitted(BTreeMap<(Span, Reason, Harm), BTreeSet<String>>);

impl Omitted {
    pub fn add(&mut self, span: Span, reason: Reason, harm: Harm, file: String) {
        self.0.entry((span, reason, harm)).or_default().insert(file);
    }

    /// `is_handled` says whether a file is copied for another reason, or the user has excluded it.
    pub fn report(self, deployment: Deployment, is_handled: impl Fn(&str) -> bool) -> Vec<Diagnostic> {
        let (mut diagnostics, mut reported) = (Vec::new(), BTreeSet::new());
        for ((span, reason, harm), mut files) in self.0 {
            files.retain(|file| !is_handled(file) && reported.insert((file.clone(), harm)));
            let Some(list) = file_list(&files) else { continue };
            let message = format!("{}: {list}.", reason.description());
            diagnostics.push(match (harm, reason.code_if_surely_read()) {
                (Harm::Silent, _) => {
                    let remedy = "Terraform would plan without them, and give no warning. Copy what is needed with \
                                  --include GLOB, and leave out the rest with --include '!GLOB'.";
                    deployment.risk(Code::IncompleteFileSet, harm, span, message, remedy)
                }
                (Harm::Visible, Some(code)) => {
                    let remedy = "Copy what is needed with --include GLOB, or leave it out with --include '!GLOB'.";
                    deployment.risk(code, harm, span, message, remedy)
                }
                (Harm::Visible, None) => {
                    Diagnostic::notice(Code::FileMayBeNeeded, span, message, "Copy what is needed with --include GLOB.")
                }
            });
        }
        diagnostics
    }
}

impl Reason {
    fn description(self) -> &'static str {
        match self {
            Self::Private => "This path matches files that hold secrets, and they are not copied",
            Self::Linked => "This path matches links that leave the folder, and they are not copied",
            Self::Git => "This path matches Git's own files, and they are not copied",
            Self::OtherValue => "With other values for its variables, this path may name files that are not copied",
            Self::UnknownPath => "This path is not known, so it may name files that are not copied",
            Self::AmbiguousWord => "A word here may name a folder that is not copied",
            Self::BesideScript => "This script may need files beside it that are not copied",
        }
    }

    fn code_if_surely_read(self) -> Option<Code> {
        match self {
            Self::Private => Some(Code::PrivateFileNotCopied),
            Self::Linked => Some(Code::LinkedFileNotCopied),
            Self::Git => Some(Code::GitFileNotCopied),
            Self::OtherValue | Self::UnknownPath | Self::AmbiguousWord | Self::BesideScript => None,
        }
    }
}
