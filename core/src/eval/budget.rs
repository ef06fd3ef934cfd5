//! The limits on the time and the memory that evaluation takes. Past a limit, a result is unknown.

use std::cell::Cell;

use super::error::{EvalError, Result};
use crate::source::limits;

/// Counts the steps of all evaluation together.
#[derive(Default)]
pub struct Budget {
    spent: Cell<usize>,
}

impl Budget {
    pub fn spend(&self, steps: usize) -> Result<()> {
        self.spent.set(self.spent.get().saturating_add(steps));
        if self.is_exhausted() { Err(EvalError::Unknown) } else { Ok(()) }
    }

    pub fn is_exhausted(&self) -> bool {
        self.spent.get() > limits::EVALUATION_STEPS
    }
}

/// Call this before making a string of this length.
pub fn fits(bytes: usize) -> Result<()> {
    if bytes / 16 <= limits::VALUE_WEIGHT { Ok(()) } else { Err(EvalError::Unknown) }
}
