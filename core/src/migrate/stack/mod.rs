//! One side's configuration, as a folder of HCL that can be edited and written anywhere.

mod calls;
mod prepare;

use std::collections::{BTreeMap, BTreeSet};

pub use calls::{Calls, DeclarationId, ROOT};
pub use prepare::prepare;

use crate::config::{Config, Declaration};
use crate::instances::Expansion;
use crate::source::Content;

pub struct Stack {
    pub files: BTreeMap<String, Content>,
    /// The files among them that Git must not add, by their paths in the workspace.
    pub ignored: BTreeSet<String>,
    pub calls: Calls,
    pub expansion: Expansion,
    /// The root's variables that have no value.
    pub unset_variables: Vec<String>,
    /// The workspace folder in which Terraform has run so far.
    pub original_folder: String,
}

impl Stack {
    pub fn root(&self) -> &Config {
        self.calls[ROOT].config()
    }

    /// The block at an address without instance keys.
    pub fn declaration(&self, address: &str) -> Option<&Declaration> {
        let id = self.calls.find(address)?;
        self.calls[id.call].config().declarations.get(id.position)
    }

    pub fn has_provisioner(&self, block: &str) -> bool {
        self.declaration(block).is_some_and(|declaration| declaration.body.sets("provisioner"))
    }
}
