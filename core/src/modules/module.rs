//! One module of a tree.

use std::collections::BTreeMap;

use crate::config::Config;
use crate::source::Diagnostic;

#[derive(Debug, Default, Clone)]
pub struct Module {
    /// `None` if the module is known only from a plan, which leaves out local values and dynamic blocks.
    pub folder: Option<String>,
    pub config: Config,
    /// For each module block, the position of the called module in the tree, or the reason why it is not there. A
    /// module that Terraform would download has no entry.
    pub calls: BTreeMap<String, Result<usize, Diagnostic>>,
}
