//! Joins the pieces of a template, some of which may be unknown.

use super::error::{Result, if_known};
use super::value::{Operator, Value};

#[derive(Default)]
pub struct Pieces {
    /// All pieces up to the last unknown one.
    earlier: Vec<Value>,
    /// The known text after that.
    pub text: String,
}

impl Pieces {
    /// Appends the value's text, or returns the value if it is not known.
    pub fn add(&mut self, value: Value) -> Result<Option<Value>> {
        let Some(text) = if_known(value.to_text())? else { return Ok(Some(value)) };
        self.text.push_str(&text);
        Ok(None)
    }

    /// A nested template is flattened, so that moving a part of a template into a local value keeps the term the same.
    pub fn add_unknown(&mut self, value: Value) {
        match value.term().filter(|term| term.operator == Operator::Template) {
            Some(inner) => {
                for piece in &inner.operands {
                    match piece {
                        Value::Text(text) => self.text.push_str(text),
                        unknown => self.add_unknown(unknown.clone()),
                    }
                }
            }
            None => {
                self.end_text();
                self.earlier.push(value);
            }
        }
    }

    fn end_text(&mut self) {
        if !self.text.is_empty() {
            self.earlier.push(Value::text(std::mem::take(&mut self.text)));
        }
    }

    /// The text, or a term if a piece is not known.
    pub fn finish(mut self) -> Value {
        if self.earlier.is_empty() {
            return Value::text(self.text);
        }
        self.end_text();
        Value::pending(Operator::Template, self.earlier)
    }
}
