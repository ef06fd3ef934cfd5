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
use crate::config::{Address, Config, Kind, Renames};
use crate::input::{self, Input, LOCK_FILE, Stack, is_configuration_file};
use crate::modules::ModuleTree;
use crate::project;
use crate::schema::Schemas;
use crate::secrecy::Secrets;
use crate::source::{Diagnostic, Location, Sources, Workspace, limits, path};
use differences::Side;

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
    let (first, second) = (first.as_compared_with(second), second.as_compared_with(first));
    let ((first_config, first_files), (second_config, second_files)) = (first.gathered(), second.gathered());
    let (first_tree, second_tree) = (first.tree(), second.tree());
    let (first_secrets, second_secrets) = (&first_tree.secrets(schemas, &[]), &second_tree.secrets(schemas, &[]));
    let sides = [
        Side { sources: &first_tree.sources, secrets: Some(first_secrets) },
        Side { sources: &second_tree.sources, secrets: Some(second_secrets) },
    ];
    let mut found = Prepared::new([first_config, second_config], schemas).differences(sides);
    // An asset's path has its hash, and two archives of one folder need not have the same bytes.
    let is_exempt = |place: &str| place == LOCK_FILE || path::below(place, ASSETS_FOLDER).is_some();
    let (first_modules, second_modules) = (modules_among(&first_files), modules_among(&second_files));
    let mut compared = BTreeSet::new();
    for (place, folder) in first_modules.iter().filter(|(place, _)| !is_exempt(place)) {
        let Some(other) = second_modules.get(place) else { continue };
        let Some((first_child, second_child)) = first.child(folder).zip(second.child(other)) else { continue };
        // In its tree, a module is known with what its callers do with its values.
        let own = match called(&first_tree, folder).zip(called(&second_tree, other)) {
            Some(both) => Prepared::new(both.into(), schemas).differences(sides),
            None => configs((first_child.0, &first_child.1), (second_child.0, &second_child.1), schemas),
        };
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

fn called(tree: &ModuleTree<'_>, folder: &str) -> Option<Config> {
    tree.modules.iter().find(|module| module.folder.as_deref() == Some(folder)).map(|module| module.config.clone())
}

/// The modules that they call are not at hand, so what they are given is shown with care.
pub(crate) fn configs(first: (Config, &Sources), second: (Config, &Sources), schemas: &Schemas) -> Vec<Difference> {
    let (prepared, sources, calls) =
        (Prepared::new([first.0, second.0], schemas), [first.1, second.1], BTreeMap::new());
    // A round trip seldom finds a change, so it need not work out the secrets.
    let found = prepared.differences(sources.map(|sources| Side { sources, secrets: None }));
    if found.iter().all(|difference| difference.cause != Cause::Change) {
        return found;
    }
    let [first_config, second_config] = &prepared.configs;
    let both = [(first_config, first.1), (second_config, second.1)];
    let secrets = both.map(|(config, sources)| (sources, Secrets::new(&[(config, &calls)], sources, schemas, &[])));
    prepared.differences(secrets.each_ref().map(|(sources, secrets)| Side { sources, secrets: Some(secrets) }))
}

/// Two configurations, each with the renames that lead to the other.
struct Prepared<'a> {
    configs: [Config; 2],
    renames: [Renames; 2],
    schemas: &'a Schemas,
}

impl<'a> Prepared<'a> {
    fn new([mut first, mut second]: [Config; 2], schemas: &'a Schemas) -> Self {
        let renames = [renames::follow(&first, &mut second), renames::follow(&second, &mut first)];
        let mut configs = [first, second];
        configs.iter_mut().for_each(|config| declarations::prepare(config, schemas));
        Self { configs, renames, schemas }
    }

    fn differences(&self, sides: [Side<'_>; 2]) -> Vec<Difference> {
        let Self { configs: [first, second], renames: [forward, backward], schemas } = self;
        let (first, second) =
            (declarations::read(first, schemas, forward), declarations::read(second, schemas, backward));
        differences::between(&first, &second, sides)
    }
}

impl<'a> Operand<'a> {
    /// A program's given values are variables only beside a conversion of it, which has them or their file too.
    fn as_compared_with(self, other: Self) -> Self {
        let with_values = |side: Self| side.stack.synthesis.as_ref()?.with_values.as_deref();
        let Some(real) = with_values(self) else { return self };
        let variables = |stack: &'a Stack| {
            let kinds = stack.config.declarations.iter().map(|declaration| &declaration.kind);
            BTreeSet::from_iter(kinds.filter(|kind| matches!(kind, Kind::Named(Address::Variable(_)))))
        };
        let has_variable = !(&variables(self.stack) - &variables(real)).is_disjoint(&variables(other.stack));
        let mut files = self.stack.synthesis.iter().flat_map(|synthesis| synthesis.files.keys());
        let has_file = files.any(|file| {
            input::is_variable_file(file) && other.workspace.kind(&path::join(&other.stack.folder, file)).is_some()
        });
        if with_values(other).is_none() && (has_variable || has_file) { self } else { Self { stack: real, ..self } }
    }

    fn tree(&self) -> ModuleTree<'a> {
        let input = Input { sources: self.sources.clone(), ..Input::default() };
        ModuleTree::read(self.workspace, &input, self.stack)
    }

    /// The configuration with its paths as a conversion leaves them, and the files that it needs.
    fn gathered(&self) -> (Config, BTreeMap<String, String>) {
        let (mut config, workspace) = (self.stack.config.clone(), self.stack.workspace(self.workspace));
        let files = project::carry(&workspace, self.stack, &mut config, Default::default(), &mut Vec::new()).files;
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
