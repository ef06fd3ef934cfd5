//! The files around the configuration or the code that make it a project.

mod archive;
mod carry;
mod deployment;
mod ignore;
mod manifests;
pub mod overwrite;
mod readme;
mod relocation;
mod state;

use std::collections::BTreeSet;

pub use archive::is_archive_with_secrets;
pub use carry::{Setting, carry, variable_file_globs};
use deployment::Harm;
pub use ignore::state_line;
pub use relocation::{Destination, Relocated, Relocation, with_files};
pub use state::{StatePlace, backend, is_absolute};

use crate::cdk::{Library, Providers};
use crate::input::Stack;
use crate::source::ignored::IGNORE_FILE;
use crate::source::{Code, Content, Diagnostic, Workspace, limits, path};
use crate::synth::{Language, SETTINGS_FILE};

/// The project's folder for what is copied into the stack's.
pub const FILES_FOLDER: &str = "files";

#[derive(Debug, Clone)]
pub struct OutputFile {
    /// Relative, and never leaving the output folder.
    pub path: String,
    pub content: Content,
}

/// What a stack is written as.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Hcl,
    Json,
    Code,
}

impl Form {
    /// Where Terraform runs, from the stack's output folder.
    fn working_folder(self) -> &'static str {
        if self == Self::Code { "cdktf.out/stacks/main" } else { "" }
    }
}

pub struct Project<'a> {
    /// Lower-case words joined by dashes.
    pub name: String,
    pub language: Language,
    pub library: Library,
    pub providers: &'a Providers<'a>,
    pub state: StatePlace,
    /// The name of the module block that a reusable class replaces.
    pub construct: Option<&'a str>,
    /// The class is made from a root module, and not from one that is called.
    pub is_root: bool,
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
        files.push(("README.md", readme::write(self)));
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

/// The folder that the user keeps a stack's own files in. For a synthesized stack, that is its project's.
fn home<'a>(workspace: &dyn Workspace, stack: &'a Stack) -> &'a str {
    // The stack is at most in `cdktf.out/stacks/NAME`.
    let above = || path::ancestors(&stack.folder).take(4).filter(|_| stack.synthesis.is_some());
    let is_in_output = path::file_name(path::parent(&stack.folder)) == "stacks";
    let is_project = |folder: &&str| workspace.kind(&path::join(folder, SETTINGS_FILE)).is_some();
    above().find(is_project).or(above().nth(3).filter(|_| is_in_output)).unwrap_or(&stack.folder)
}

/// The `.gitignore` for one folder of these files, and a notice if it keeps out some that the configuration needs.
/// `own` has more lines. `ignored` is as in [`Relocated`].
pub fn gitignore(
    workspace: &dyn Workspace,
    folder: &str,
    files: &[OutputFile],
    own: &str,
    ignored: &BTreeSet<String>,
) -> (OutputFile, Option<Diagnostic>) {
    let unusual =
        files.iter().filter(|file| path::below(&file.path, folder).is_some() && !ignore::is_always_ignored(&file.path));
    let private = unusual.filter(|file| ignore::holds_secrets(file, workspace, ignored));
    let mut private = BTreeSet::from_iter(private.filter_map(|file| path::below(&file.path, folder)));
    // A line with "!" in a copied .gitignore wins over this one's, unless its whole folder is ignored.
    for list in files.iter().filter(|file| path::file_name(&file.path) == IGNORE_FILE) {
        let (place, Content::Copy(source)) = (path::parent(&list.path), &list.content) else { continue };
        let holds = |file: &OutputFile| {
            path::below(&file.path, place).is_some() && ignore::holds_secrets(file, workspace, ignored)
        };
        let may_undo = workspace.read(source, limits::MODULE_BYTES).is_ok_and(|bytes| bytes.contains(&b'!'));
        private.extend(path::below(place, folder).filter(|it| !it.is_empty() && may_undo && files.iter().any(holds)));
    }
    let notice = carry::listed(&private).map(|list| {
        let message = format!("These files may hold secrets, so they are copied and Git ignores them: {list}.");
        Diagnostic::notice(
            Code::SecretFileCopied,
            None,
            message,
            "Bring them along by other means, wherever else Terraform runs.",
        )
    });
    let content = Content::Text(ignore::text(own, &private));
    (OutputFile { path: path::join(folder, IGNORE_FILE), content }, notice)
}

/// What the tools of a project in this language make.
pub fn generated_files(language: Language) -> &'static str {
    match language {
        Language::TypeScript => "/.gen/\n/node_modules/\n/cdktf.out/\n",
        Language::Python => "/.venv/\n/build/\n/imports/\n*.egg-info/\n__pycache__/\n/cdktf.out/\n",
    }
}

/// A name that npm and pip both take.
pub fn package_name(folder: &str) -> String {
    let words: Vec<&str> =
        folder.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    [words.as_slice(), &["stack"]].concat().join("-").to_lowercase()
}
