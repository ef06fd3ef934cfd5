//! What a conversion knows about the place where the configuration will run.

use crate::project::deployment::Deployment;

#[derive(Clone, Copy, Default)]
pub struct CarryOptions<'a> {
    /// The user's globs. A glob that starts with `!` leaves its files out.
    pub include: &'a [String],
    pub deployment: Deployment,
    /// The workspace path of the folder that Terraform will run in, if it is known.
    pub working_folder: Option<&'a str>,
    /// The name of the file that the configuration will be in.
    pub main_file: &'a str,
    /// Another module calls this one today. After the conversion, its `path.module` will be the stack's folder.
    pub is_called: bool,
    /// The output is the library's own JSON text, so no path in it can be changed.
    pub is_verbatim: bool,
    /// The workspace is not the user's disk, so a folder that it lacks may still exist.
    pub may_lack_files: bool,
}
