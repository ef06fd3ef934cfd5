//! How a project in one language is installed, run and tested. Each language fills this in under `convert::target`.

use super::description::Project;

/// A file's path, and the function that writes its text.
type Manifest = (&'static str, fn(&Project) -> String);

pub struct Tooling {
    /// The `language` of `cdktf.json`, in which the library generates bindings.
    pub bindings_language: &'static str,
    /// The folder for those bindings.
    pub bindings_folder: &'static str,
    /// The command that runs the program.
    pub app: &'static str,
    /// The files that the language's own tools read.
    pub manifests: &'static [Manifest],
    pub instructions: Instructions,
    /// The lines of `.gitignore` for what the tools make.
    pub ignored: &'static [&'static str],
}

/// The parts of the README that depend on the language.
pub struct Instructions {
    /// What the user must have installed besides Terraform, separated by commas.
    pub requirements: &'static str,
    /// The shell commands that install the dependencies.
    pub install: &'static str,
    /// The shell command that runs the unit test.
    pub test: &'static str,
    /// Gives the shell command for a task of the library, which is `get` or `synth`.
    pub run_task: fn(&Project, &str) -> String,
}
