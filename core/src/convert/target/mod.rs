//! The forms that a stack can be written in.
//!
//! To add a language, write its printer in `codegen::print`, describe it with one [`Language`] in a file of this
//! folder, and add a line to the end of the list below.

mod language;
mod python;
mod typescript;

use serde::{Deserialize, Serialize};

pub use language::Printer;
use language::{Language, Names};

use crate::input::Layout;
use crate::source::OptionValue;

/// Defines [`Target`], and everything that has one case for each language.
macro_rules! targets {
    ($($(#[$attribute:meta])* $variant:ident $(=> $language:path)?,)*) => {
        #[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
        #[cfg_attr(test, derive(ts_rs::TS), ts(rename_all = "lowercase"))]
        pub enum Target {
            $($(#[$attribute])* $variant,)*
        }

        impl Target {
            /// Users see the languages first.
            const IN_DISPLAY_ORDER: &[Self] = &[$($((Self::$variant, &$language).0,)?)* Self::Hcl, Self::Json];

            /// A program that calls this links the printer and the project files of every language.
            pub(super) fn language(self) -> Option<&'static Language> {
                match self {
                    $($(Self::$variant => Some(&$language),)?)*
                    Self::Hcl | Self::Json => None,
                }
            }

            /// The compiler copies the names out of each language, so a caller links nothing else of it.
            fn names(self) -> Names {
                match self {
                    $($(Self::$variant => const { $language.names },)?)*
                    Self::Hcl => Names { option: "hcl", title: "HCL" },
                    Self::Json => Names { option: "json", title: "JSON" },
                }
            }
        }
    };
}

// Saved work and links store a target by its position in this list, so a new one goes at the end.
targets! {
    #[default]
    TypeScript => typescript::LANGUAGE,
    Python => python::LANGUAGE,
    /// What the code of a stack synthesizes.
    Json,
    Hcl,
}

/// A copy that the compiler makes, so a caller does not link TypeScript's project files.
pub const TYPESCRIPT_PRINTER: Printer = typescript::LANGUAGE.printer;

impl Target {
    pub fn is_code(self) -> bool {
        !matches!(self, Self::Hcl | Self::Json)
    }

    /// Whether hashed names can be replaced with readable ones.
    pub fn can_rename(self) -> bool {
        self == Self::Hcl
    }

    pub fn title(self) -> &'static str {
        self.names().title
    }

    /// The syntax of a source file. It is `None` for a file that Twinform cannot read.
    pub fn of_file(file: &str) -> Option<Self> {
        Layout::of_file(file).map(|layout| match layout {
            Layout::TypeScript => Self::TypeScript,
            Layout::Python => Self::Python,
            _ if file.to_lowercase().ends_with(".json") => Self::Json,
            _ => Self::Hcl,
        })
    }
}

impl OptionValue for Target {
    const ALL: &[Self] = Self::IN_DISPLAY_ORDER;

    fn name(self) -> &'static str {
        self.names().option
    }

    fn help(self) -> Option<&'static str> {
        match self {
            Self::Hcl => Some("Terraform's own syntax"),
            Self::Json => Some("What the code synthesizes: cdk.tf.json"),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{OptionValue, Target};

    #[test]
    fn stored_targets_keep_their_positions() {
        let stored = [Target::TypeScript, Target::Python, Target::Json, Target::Hcl];
        assert_eq!(stored.map(|target| target as u8), [0, 1, 2, 3]);
    }

    #[test]
    fn a_language_is_readable_exactly_if_its_files_are_recognized() {
        for &target in Target::ALL {
            assert_eq!(Target::named(target.name()), Some(target));
            assert_eq!(target.language().is_some(), target.is_code());
            let Some(language) = target.language() else { continue };
            let recognized = Target::of_file(&format!("main.{}", language.printer.extension));
            assert_eq!(recognized, language.is_readable.then_some(target));
        }
    }
}
