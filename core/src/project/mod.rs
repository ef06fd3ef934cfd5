//! The files around the code that make it a project.

mod carry;
mod copies;
mod manifests;
mod mentions;
mod readme;
mod redirect;
mod state;

pub use carry::{carry, variable_files};
pub use copies::copies;
pub use state::{
    NOT_COPIED, StatePlace, backend, backend_is_left_out, drop_unused_backend, is_absolute, root_as_class,
    state_in_new_folder,
};

use crate::cdk::{Library, Providers};
use crate::synth::{Language, SETTINGS_FILE};

/// The project's folder for what is copied into the stack's.
pub const FILES_FOLDER: &str = "files";

pub struct Project<'a> {
    /// Lower-case words joined by dashes.
    pub name: String,
    pub language: Language,
    pub library: Library,
    pub providers: &'a Providers<'a>,
    pub state: StatePlace,
    /// The name of the module block that a reusable class replaces.
    pub construct: Option<&'a str>,
    pub has_files: bool,
    pub has_tests: bool,
}

impl Project<'_> {
    /// Each file's path and text.
    pub fn files(&self) -> Vec<(&'static str, String)> {
        let mut files = vec![(SETTINGS_FILE, manifests::cdktf_json(self))];
        match self.language {
            Language::TypeScript => files.extend([
                ("package.json", manifests::package_json(self)),
                ("tsconfig.json", manifests::tsconfig_json()),
            ]),
            Language::Python => files.push(("pyproject.toml", manifests::pyproject_toml(self))),
        }
        files.extend([(".gitignore", manifests::gitignore(self)), ("README.md", readme::write(self))]);
        files
    }

    /// Runs the library's command line, which neither language's manifest needs to install.
    fn command(&self, task: &str) -> String {
        format!("npx --yes {}-cli@{} {task}", self.library.name(), self.library.version())
    }

    fn generates_bindings(&self) -> bool {
        self.providers.bound.values().any(|provider| provider.package_version.is_none())
    }
}

/// A name that npm and pip both take.
pub fn package_name(folder: &str) -> String {
    let words: Vec<&str> =
        folder.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    [words.as_slice(), &["stack"]].concat().join("-").to_lowercase()
}
