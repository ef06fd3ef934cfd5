//! What a caller asks of a conversion.

use serde::{Deserialize, Serialize};

use super::target::Target;
use crate::cdk::{Bindings, Library};
use crate::project::Destination;

#[derive(Debug, Default, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Options {
    pub target: Target,
    pub library: Library,
    /// By default, the bindings are prebuilt if there is a package that the module may run with.
    pub bindings: Option<Bindings>,
    /// For code only.
    pub shape: Shape,
    /// For HCL only: give hashed logical IDs readable names, and write the `moved` blocks that lead to them.
    pub rename: bool,
    /// Make all the files of a project. Otherwise there is just the main file, which holds the whole stack.
    pub whole_project: bool,
    /// Globs for more files to copy, relative to the input's folder. A glob that starts with `!` leaves its files out.
    pub include: Vec<String>,
    pub destination: Destination,
}

#[derive(Debug, Default, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Shape {
    /// A stack with the module's own addresses.
    #[default]
    Stack,
    /// A reusable class, and a stack that uses it in place of `module.<name>`. By default, the name is the folder's.
    Construct { name: Option<String> },
}

impl Options {
    /// Whether the result is a reusable class.
    pub(crate) fn makes_class(&self) -> bool {
        self.target.is_code() && self.shape != Shape::Stack
    }
}
