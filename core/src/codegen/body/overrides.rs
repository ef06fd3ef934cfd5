//! The `addOverride` calls that set what a construct's properties cannot.

use crate::codegen::emitter::Emitter;
use crate::codegen::program::{StatementKind, Value};
use crate::source::Comments;

/// The overrides of one construct. They are collected while its properties are lowered, and applied once it exists.
#[derive(Default)]
#[must_use]
pub struct Overrides(Vec<Override>);

struct Override {
    path: String,
    value: Value,
    comments: Comments,
}

impl Overrides {
    pub fn set(&mut self, path: String, value: Value, comments: Comments) {
        self.0.push(Override { path, value, comments });
    }

    /// Removes what the library would write at the path.
    pub fn delete(&mut self, path: String) {
        self.set(path, Value::Absent, Comments::default());
    }

    pub fn apply(self, construct: &Value, emitter: &mut Emitter) {
        for Override { path, value, comments } in self.0 {
            let call = construct.clone().call("addOverride", [Value::text(path), value]);
            emitter.push(StatementKind::Run(call), Comments { blank_line_before: false, ..comments });
        }
    }
}
