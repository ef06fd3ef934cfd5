//! A block of a configuration, its instances and their arguments.

use std::rc::Rc;

use petgraph::graph::{DiGraph, NodeIndex};

use super::dependencies::{Dependency, Vertex};
use super::key::Key;
use crate::config::Mode;
use crate::eval::Value;
use crate::schema::Fields;
use crate::secrecy::HiddenPaths;
use crate::source::Span;

/// If an argument is the path of a file, the argument's name with this suffix holds the hash of the file's content.
pub const CONTENT_HASH: &str = ".md5";

pub type BlockGraph = DiGraph<Block, Dependency>;

/// A block in one call of its module. A module that is called twice has each of its blocks twice.
#[derive(Debug)]
pub struct Block {
    /// The whole address, such as `module.net.aws_vpc.main`.
    pub address: String,
    /// The address inside its module, such as `aws_vpc.main`.
    pub local: String,
    pub kind: BlockKind,
    /// The module block that calls its module.
    pub parent: Option<NodeIndex>,
    /// The position of its module in the module tree.
    pub module: usize,
    pub span: Option<Span>,
    /// The source of a module block, without credentials.
    pub source: Option<String>,
    pub instances: Vec<Instance>,
    /// The value of a variable, a local value or an output that has exactly one instance. It may be a secret.
    pub value: Option<Value>,
    /// The message of the first error in its source or its references.
    pub error: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BlockKind {
    Resource,
    Data,
    Ephemeral,
    /// A module as a whole. It depends on everything inside it.
    Module,
    /// A module whose content is not known.
    RemoteModule,
    /// The `count`, `for_each` and `depends_on` of a module. Everything inside the module depends on it.
    Expansion,
    Provider,
    Variable,
    Local,
    Output,
    Check,
}

#[derive(Debug)]
pub struct Instance {
    /// One key for each module around it, the outermost first, and then its own.
    pub keys: Vec<Key>,
    /// With [`super::Purpose::Compare`], resources, remote modules and providers have arguments.
    pub arguments: Option<Box<Arguments>>,
}

/// The arguments of one instance, each as a value or as a term over what only an apply can know.
#[derive(Debug, Default, Clone)]
pub struct Arguments {
    /// An object. Nested blocks are lists of objects, or sets where the schema says that their order does not matter.
    pub values: Value,
    pub hidden: Rc<HiddenPaths>,
    /// The schema of the instance's type, if there is one.
    pub fields: Option<Fields>,
}

impl BlockKind {
    /// Whether an apply runs an operation for such a block.
    pub fn is_work(self) -> bool {
        matches!(self, Self::Resource | Self::Data | Self::Ephemeral | Self::RemoteModule)
    }
}

impl From<Mode> for BlockKind {
    fn from(mode: Mode) -> Self {
        match mode {
            Mode::Managed => Self::Resource,
            Mode::Data => Self::Data,
            Mode::Ephemeral => Self::Ephemeral,
        }
    }
}

impl Vertex for Block {
    fn address(&self) -> &str {
        &self.address
    }

    fn local(&self) -> &str {
        &self.local
    }

    fn parent(&self) -> Option<NodeIndex> {
        self.parent
    }

    fn is_work(&self) -> bool {
        self.kind.is_work()
    }

    fn is_remote_module(&self) -> bool {
        self.kind == BlockKind::RemoteModule
    }
}
