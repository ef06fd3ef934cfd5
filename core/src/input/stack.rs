//! One root module that has been read.

use std::collections::BTreeMap;

use crate::config::Config;
use crate::source::{Content, Overlay, Workspace};

/// One root module, with a state of its own.
#[derive(Debug, Clone)]
pub struct Stack {
    /// For a plain module, this is the name of its folder.
    pub name: String,
    /// The folder where Terraform runs, and so where relative paths start. For code, it need not exist yet.
    pub folder: String,
    pub config: Config,
    pub synthesis: Option<Synthesis>,
}

/// What the library writes into a stack's folder.
#[derive(Debug, Clone)]
pub struct Synthesis {
    /// The text of `cdk.tf.json`. It is `None` if the library has written HCL.
    pub json: Option<String>,
    /// The other files, such as assets and local modules, by their paths in the folder.
    pub files: BTreeMap<String, Content>,
    /// Whether Twinform has made it by evaluating code.
    pub is_evaluated: bool,
    /// The same stack with the given environment values written out, as the library makes it. Only comparisons use it.
    pub(crate) with_values: Option<Box<Stack>>,
}

impl Stack {
    /// Whether Twinform has made it by evaluating code.
    pub(crate) fn is_evaluated(&self) -> bool {
        self.synthesis.as_ref().is_some_and(|synthesis| synthesis.is_evaluated)
    }

    /// The text of its `cdk.tf.json`, if the library has written one.
    pub(crate) fn synthesized_json(&self) -> Option<&str> {
        self.synthesis.as_ref()?.json.as_deref()
    }

    /// The workspace as Terraform would find it: with the synthesized files in the stack's folder.
    pub(crate) fn workspace<'a>(&'a self, base: &'a dyn Workspace) -> Overlay<'a> {
        static NONE: BTreeMap<String, Content> = BTreeMap::new();
        Overlay::new(base, &self.folder, self.synthesis.as_ref().map_or(&NONE, |synthesis| &synthesis.files))
    }
}
