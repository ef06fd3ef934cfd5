//! Why an expression has no value.

#[derive(Debug, Clone, PartialEq)]
pub enum EvalError {
    /// The value depends on something that is not known here.
    Unknown,
    /// Terraform fails too, for this reason.
    Invalid(String),
}

pub type Result<T> = std::result::Result<T, EvalError>;

pub fn invalid<T>(reason: impl Into<String>) -> Result<T> {
    Err(EvalError::Invalid(reason.into()))
}

/// Turns an unknown result into `None`, so that `?` passes on only a real failure.
pub fn if_known<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(EvalError::Unknown) => Ok(None),
        result => result.map(Some),
    }
}
