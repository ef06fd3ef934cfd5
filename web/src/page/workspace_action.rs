//! What the user can do to a whole workspace.

use crate::work::{Id, Session};

#[derive(Clone, PartialEq)]
pub enum WorkspaceAction {
    Show,
    SwapBack,
    Rename(String),
    Delete,
    Restore,
}

impl WorkspaceAction {
    pub fn apply(self, session: &mut Session, handle: Id) {
        match self {
            Self::Show => session.show(handle),
            Self::SwapBack => session.swap_back(handle),
            Self::Rename(name) => session.rename(handle, &name),
            Self::Delete => session.delete(handle),
            Self::Restore => session.restore(handle),
        }
    }
}
