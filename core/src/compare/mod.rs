//! Whether two stacks say the same to Terraform, whatever form each is in.
//!
//! Each becomes a tree of [`value::Value`]s, which no writer has a hand in, so a writer's fault cannot cancel out.
//! Two judgements are shared with `json`: which policy documents may have their statements in any order, and which of the
//! library's objects were written as blocks.

mod declarations;
mod differences;
mod expressions;
mod renames;
mod value;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::cdk::ASSETS_FOLDER;
use crate::config::Config;
use crate::input::{Input, LOCK_FILE, Stack, is_configuration_file};
use crate::project;
use crate::schema::Schemas;
use crate::source::{Diagnostic, Location, Sources, Workspace, limits, path};

/// One of the two stacks, with what it was read from.
#[derive(Clone, Copy)]
pub struct Operand<'a> {
    pub workspace: &'a dyn Workspace,
    pub sources: &'a Sources,
    pub stack: &'a Stack,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Difference {
    /// An address and the way to the value in it: `aws_instance.web.tags.Name`.
    pub subject: String,
    /// `None` where a side has nothing there.
    pub first: Option<Excerpt>,
    pub second: Option<Excerpt>,
    pub cause: Cause,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Excerpt {
    /// One short line of HCL.
    pub text: String,
    pub location: Option<Location>,
}

/// By itself, the library adds a local backend, and pins each provider to a version that meets the constraint.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Cause {
    Change,
    LibraryAddedToFirst,
    LibraryAddedToSecond,
    /// A file that one side lacks. It may only not have been supplied.
    OneSidedFile,
}

/// Compares the configurations, and then the local modules and files that both have.
pub fn compare(first: Operand<'_>, second: Operand<'_>, schemas: &Schemas) -> Vec<Difference> {
    let ((first_config, first_files), (second_config, second_files)) = (first.gathered(), second.gathered());
    let mut found = configs((first_config, first.sources), (second_config, second.sources), schemas);
    // An asset's path has its hash, and two archives of one folder need not have the same bytes.
    let is_exempt = |place: &str| place == LOCK_FILE || path::below(place, ASSETS_FOLDER).is_some();
    let (first_modules, second_modules) = (modules_among(&first_files), modules_among(&second_files));
    let mut compared = BTreeSet::new();
    for (place, folder) in first_modules.iter().filter(|(place, _)| !is_exempt(place)) {
        let modules = second_modules.get(place).and_then(|other| first.child(folder).zip(second.child(other)));
        let Some(((first_config, first_sources), (second_config, second_sources))) = modules else { continue };
        let own = configs((first_config, &first_sources), (second_config, &second_sources), schemas);
        found.extend(own.into_iter().map(|it| Difference {
            subject: format!("module {place}: {}", it.subject),
            cause: Cause::Change,
            ..it
        }));
        compared.insert(*place);
    }
    let is_compared =
        |place: &str| compared.contains(path::parent(place)) && is_configuration_file(path::file_name(place));
    for (place, first_file) in first_files.iter().filter(|(place, _)| !is_exempt(place)) {
        let Some(second_file) = second_files.get(place).filter(|_| !is_compared(place)) else { continue };
        found.extend(differences::in_file(place, &first.read(first_file), &second.read(second_file)));
    }
    for place in BTreeSet::from_iter(first_files.keys().chain(second_files.keys())) {
        let excerpt = |files: &BTreeMap<_, _>| {
            files.contains_key(place).then(|| Excerpt { text: "the file".to_owned(), location: None })
        };
        let (first, second) = (excerpt(&first_files), excerpt(&second_files));
        if first != second && !is_exempt(place) && !is_compared(place) {
            found.push(Difference { subject: format!("file {place}"), first, second, cause: Cause::OneSidedFile });
        }
    }
    found
}

/// The workspace's folder of each, by its place.
fn modules_among(files: &BTreeMap<String, String>) -> BTreeMap<&str, &str> {
    let configuration = files.iter().filter(|(place, _)| is_configuration_file(path::file_name(place)));
    configuration.map(|(place, file)| (path::parent(place), path::parent(file))).collect()
}

pub(crate) fn configs(
    (mut first, first_sources): (Config, &Sources),
    (mut second, second_sources): (Config, &Sources),
    schemas: &Schemas,
) -> Vec<Difference> {
    let (forward, backward) = (renames::follow(&first, &mut second), renames::follow(&second, &mut first));
    let (first, second) =
        (declarations::read(&mut first, schemas, &forward), declarations::read(&mut second, schemas, &backward));
    differences::between(&first, &second, [first_sources, second_sources])
}

impl Operand<'_> {
    /// The configuration with its paths as a conversion leaves them, and the files that it needs.
    pub(crate) fn gathered(&self) -> (Config, BTreeMap<String, String>) {
        let (mut config, workspace) = (self.stack.config.clone(), self.stack.workspace(self.workspace));
        let mut files = project::carry(&workspace, &self.stack.folder, &mut config, &mut Vec::new());
        if self.stack.synthesis.is_some() {
            files.extend(project::variable_files(&workspace, &self.stack.folder));
        }
        (config, files)
    }

    /// `None` if it has errors.
    fn child(&self, folder: &str) -> Option<(Config, Sources)> {
        let mut input = Input::of_module(&self.stack.workspace(self.workspace), folder);
        let stack = input.stacks.pop().filter(|_| !input.diagnostics.iter().any(Diagnostic::is_error))?;
        Some((stack.config, input.sources))
    }

    fn read(&self, file: &str) -> Vec<u8> {
        self.stack.workspace(self.workspace).read(file, limits::MODULE_BYTES).unwrap_or_else(String::into_bytes)
    }
}
