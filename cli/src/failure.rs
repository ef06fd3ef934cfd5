//! Why a command stopped. It decides the exit status.

use twinform_core::api;

pub enum Failure {
    /// The input has errors or differences, which have been reported.
    Input,
    /// The call cannot be carried out as given.
    Call(String),
}

impl Failure {
    pub fn unless(is_fine: bool) -> Result<(), Self> {
        if is_fine { Ok(()) } else { Err(Self::Input) }
    }
}

impl From<api::Error> for Failure {
    fn from(error: api::Error) -> Self {
        Self::Call(match error {
            api::Error::WrongCall(message) => message,
            api::Error::MissingPythonParser => "this build lacks the Python parser".to_owned(),
            api::Error::MissingSchemas(names) => format!("this build lacks the schemas of {}", names.join(", ")),
        })
    }
}
