//! The places where the library can put a value, and how text is escaped for each.

use std::borrow::Cow;

use crate::hcl::write::escape_template;

/// The library has no form of this expression that synthesizes the same thing.
pub struct Unfaithful;

/// What the library turns a value into.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Context {
    /// JSON that Terraform evaluates.
    Json,
    /// JSON that Terraform takes as it is.
    Literal,
    /// A part of an expression's HCL source.
    Source,
}

impl Context {
    /// The text that the library must get, so that Terraform reads the original characters.
    pub fn escape(self, text: &str) -> Cow<'_, str> {
        match self {
            Self::Json if text.contains('{') => escape_template(text).into(),
            // The library escapes line breaks and `${` here, and nothing else.
            Self::Source if text.contains(['\\', '"', '\r', '%']) => {
                text.replace('\\', "\\\\").replace('"', "\\\"").replace('\r', "\\r").replace("%{", "%%{").into()
            }
            _ => text.into(),
        }
    }
}
