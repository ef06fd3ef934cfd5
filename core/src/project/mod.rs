//! The files around the configuration or the code that make it a project.

mod archive;
mod carry;
mod deployment;
mod description;
mod file_list;
mod folders;
mod ignore;
mod manifests;
mod output_file;
pub mod overwrite;
mod readme;
mod relocated;
mod relocation;
mod state;
mod tooling;

pub use archive::is_archive_with_secrets;
pub use carry::{CarryOptions, carry, variable_file_globs};
pub use description::{Project, ProviderBindings, package_name};
pub use folders::{FILES_FOLDER, OutputKind};
pub use ignore::{gitignore, state_line};
pub use manifests::{json_text, project_files};
pub use output_file::{OutputFile, copied_file};
pub use relocated::{ConfigEdits, Relocated};
pub use relocation::{Destination, Relocation};
pub use state::{StateLocation, backend, is_absolute, local_backend};
pub use tooling::{Instructions, Tooling};
