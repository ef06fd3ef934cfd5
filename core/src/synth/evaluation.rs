//! The result of evaluating a program.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value as Json;

use super::environment::UnsuppliedValues;
use crate::config;
use crate::source::{Content, Diagnostic, Sources, Span};

#[derive(Default)]
pub struct Evaluation {
    pub stacks: Vec<Synthesized>,
    pub sources: Sources,
    pub diagnostics: Vec<Diagnostic>,
    pub outside_values: UnsuppliedValues,
    /// A given value is written into the result, because it decides the structure.
    pub has_inlined_values: bool,
    /// The text of each file that was loaded as a dotenv file, whatever its name.
    pub dotenv_texts: Vec<String>,
    /// The environment variables that the program has set itself.
    pub(super) assigned: BTreeSet<String>,
}

pub struct Synthesized {
    pub name: String,
    /// The folder that the library would write the stack to.
    pub folder: String,
    pub json: String,
    pub files: BTreeMap<String, Content>,
    pub span: Span,
    /// Where the program made each declaration, in the order that it did.
    pub origins: Vec<(config::Kind, Span)>,
    /// The stack that the real library would write, if given values are concealed in this one.
    pub with_values: Option<Box<Self>>,
    /// The stack with the given values in place of their variables. It is null if there are no given values.
    pub(super) outline: serde_json::Value,
}

impl Synthesized {
    /// `real` is the stack that the program makes when no given value is concealed.
    pub fn says_the_same_as(&self, real: &Self) -> bool {
        self.name == real.name && fits(&self.outline, &real.outline)
    }
}

/// Whether an outline of a stack with variables fits that of the stack with the real values.
fn fits(outline: &Json, real: &Json) -> bool {
    match (outline, real) {
        (Json::Null, _) => true,
        (Json::Array(items), Json::Array(others)) => {
            items.len() == others.len() && items.iter().zip(others).all(|(item, other)| fits(item, other))
        }
        (Json::Object(object), Json::Object(others)) => {
            object.len() == others.len()
                && object.iter().all(|(key, item)| others.get(key).is_some_and(|other| fits(item, other)))
        }
        _ => outline == real,
    }
}
