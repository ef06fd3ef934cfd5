//! Suggests what may be typed next in HCL.

use super::session::Session;
use crate::assist::{self, Suggestion};

pub struct SuggestRequest<'a> {
    /// The text of the file up to the cursor.
    pub before: &'a str,
    /// The text of each file of the module.
    pub module: &'a [&'a str],
}

/// It uses the schemas that the session has, and asks for no others.
pub fn suggest(session: &Session, request: &SuggestRequest<'_>) -> Vec<Suggestion> {
    assist::suggest(request.before, request.module, &session.schemas)
}
