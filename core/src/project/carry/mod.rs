//! Gathers the local modules and files that a configuration needs beside it.
//!
//! Terraform will run in the stack's folder. A file inside the module's folder keeps its relative path there, so no
//! path to it changes. A file outside goes into [`EXTERNAL_FOLDER`], and the module source or file function that names
//! it is pointed at the copy.

mod carried;
mod copies;
mod file_calls;
mod gather;
mod include;
mod mentions;
mod omitted;
mod options;
mod pattern;
mod placement;
mod read_tree;
mod redirect;
mod search;
mod stored_paths;
mod strings;
mod tree;
mod variable_files;

pub use carried::{Carried, carry};
pub use copies::copies;
pub use options::CarryOptions;
pub use redirect::{EXTERNAL_FOLDER, Redirections};
pub use variable_files::variable_file_globs;
