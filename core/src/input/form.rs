//! The syntaxes that an input can have.

use crate::source::OptionValue;
use crate::synth::Language;

/// The syntax of a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename_all = "lowercase"))]
pub enum Form {
    Hcl,
    Json,
    TypeScript,
    Python,
}

impl Form {
    /// The language of a program's file, by its extension.
    pub(super) fn of_code(file: &str) -> Option<Self> {
        Language::of_file(file).map(Self::from)
    }
}

impl From<Language> for Form {
    fn from(language: Language) -> Self {
        match language {
            Language::TypeScript => Self::TypeScript,
            Language::Python => Self::Python,
        }
    }
}

impl OptionValue for Form {
    const ALL: &[Self] = &[Self::Hcl, Self::Json, Self::TypeScript, Self::Python];

    fn name(self) -> &'static str {
        match self {
            Self::Hcl => "hcl",
            Self::Json => "json",
            Self::TypeScript => "typescript",
            Self::Python => "python",
        }
    }
}
