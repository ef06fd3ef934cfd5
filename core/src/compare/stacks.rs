//! Compares two stacks, with the local modules and files that they need.

use std::collections::{BTreeMap, BTreeSet};

use super::configs::{Prepared, configs};
use super::difference::{Cause, Difference, Excerpt};
use super::search::Side;
use crate::cdk::ASSETS_FOLDER;
use crate::config::{Address, Config, Kind};
use crate::input::{self, Input, LOCK_FILE, Stack, is_configuration_file};
use crate::modules::ModuleTree;
use crate::project::{self, CarryOptions};
use crate::schema::Schemas;
use crate::secrecy::HIDDEN;
use crate::source::{Diagnostic, Sources, Workspace, limits, path};

/// The workspace path of each file that a stack needs, by its path in the stack's folder.
type Files = BTreeMap<String, String>;

/// One of the two stacks, with what it was read from.
#[derive(Clone, Copy)]
pub struct Operand<'a> {
    pub workspace: &'a dyn Workspace,
    pub sources: &'a Sources,
    pub stack: &'a Stack,
}

/// Compares the configurations, and then the local modules and files that both have.
pub fn compare(first: Operand<'_>, second: Operand<'_>, schemas: &Schemas) -> Vec<Difference> {
    let (first, second) = (first.as_compared_with(second), second.as_compared_with(first));
    let ((first_config, first_files), (second_config, second_files)) = (first.relocated(), second.relocated());
    let (first_tree, second_tree) = (first.tree(), second.tree());
    let (first_secrets, second_secrets) = (&first_tree.secrets(schemas, &[]), &second_tree.secrets(schemas, &[]));
    let sides = [
        Side { sources: &first_tree.sources, secrets: Some(first_secrets) },
        Side { sources: &second_tree.sources, secrets: Some(second_secrets) },
    ];
    let mut found = Prepared::new([first_config, second_config], schemas).differences(sides);
    let (first_modules, second_modules) = (modules_among(&first_files), modules_among(&second_files));
    let mut compared_folders = BTreeSet::new();
    for (relative, folder) in first_modules.iter().filter(|(relative, _)| !is_exempt(relative)) {
        let Some(other) = second_modules.get(relative) else { continue };
        let Some((first_child, second_child)) = first.child(folder).zip(second.child(other)) else { continue };
        // If a module is in the tree, the secrets of the tree also cover what its callers do with its values.
        let own = match called(&first_tree, folder).zip(called(&second_tree, other)) {
            Some(both) => Prepared::new(both.into(), schemas).differences(sides),
            None => configs((first_child.0, &first_child.1), (second_child.0, &second_child.1), schemas),
        };
        let container = format!("module {relative}");
        found.extend(
            own.into_iter().map(|difference| Difference { cause: Cause::Change, ..difference.inside(&container) }),
        );
        compared_folders.insert(*relative);
    }
    let is_skipped = |relative: &str| {
        is_exempt(relative)
            || compared_folders.contains(path::parent(relative)) && is_configuration_file(path::file_name(relative))
    };
    for (relative, first_file) in first_files.iter().filter(|(relative, _)| !is_skipped(relative)) {
        let Some(second_file) = second_files.get(relative) else { continue };
        found.extend(match [first.read(first_file), second.read(second_file)] {
            [Ok(first), Ok(second)] => in_file(relative, &first, &second),
            contents => Some(unreadable_file(relative, contents)),
        });
    }
    found.extend(one_sided_files(&first_files, &second_files, is_skipped));
    found
}

/// The path of an asset contains its hash, and two archives of the same folder need not have the same bytes.
fn is_exempt(relative: &str) -> bool {
    relative == LOCK_FILE || path::below(relative, ASSETS_FOLDER).is_some()
}

/// The first line in which two files differ. Any line may hold a secret, so the line itself is never shown.
fn in_file(relative: &str, first: &[u8], second: &[u8]) -> Option<Difference> {
    let [mut first, mut second] = [first, second].map(|bytes| bytes.split_inclusive(|&byte| byte == b'\n'));
    let lines = std::iter::repeat_with(|| [first.next(), second.next()]).take_while(|lines| *lines != [None, None]);
    let (index, lines) = lines.enumerate().find(|(_, [first, second])| first != second)?;
    let [first, second] = lines.map(|line| line.map(|_| Excerpt { text: HIDDEN.to_owned(), location: None }));
    Some(Difference { subject: format!("file {relative}, line {}", index + 1), first, second, cause: Cause::Change })
}

/// A file that cannot be read counts as a difference, because nothing shows that it is the same.
fn unreadable_file(relative: &str, contents: [Result<Vec<u8>, String>; 2]) -> Difference {
    let [first, second] = contents.map(|content| {
        let text = content.map_or_else(|cause| format!("cannot be compared: {cause}"), |_| "the file".to_owned());
        Some(Excerpt { text, location: None })
    });
    Difference { subject: format!("file {relative}"), first, second, cause: Cause::Change }
}

fn one_sided_files(first: &Files, second: &Files, is_skipped: impl Fn(&str) -> bool) -> Vec<Difference> {
    let difference = |relative: &String| {
        let excerpt = |files: &Files| {
            files.contains_key(relative).then(|| Excerpt { text: "the file".to_owned(), location: None })
        };
        Difference {
            subject: format!("file {relative}"),
            first: excerpt(first),
            second: excerpt(second),
            cause: Cause::OneSidedFile,
        }
    };
    let (first, second) = (BTreeSet::from_iter(first.keys()), BTreeSet::from_iter(second.keys()));
    first.symmetric_difference(&second).copied().filter(|relative| !is_skipped(relative)).map(difference).collect()
}

/// The workspace path of each module's folder, by its path in the stack's folder.
fn modules_among(files: &Files) -> BTreeMap<&str, &str> {
    let configuration = files.iter().filter(|(relative, _)| is_configuration_file(path::file_name(relative)));
    configuration.map(|(relative, file)| (path::parent(relative), path::parent(file))).collect()
}

fn called(tree: &ModuleTree<'_>, folder: &str) -> Option<Config> {
    tree.modules.iter().find(|module| module.folder.as_deref() == Some(folder)).map(|module| module.config.clone())
}

impl<'a> Operand<'a> {
    /// Twinform turns the environment values that a program reads into variables. They stay variables only if the other
    /// side is a conversion of the program, and so has those variables or their file. Otherwise the values are written
    /// out.
    fn as_compared_with(self, other: Self) -> Self {
        let with_values = |side: Self| side.stack.synthesis.as_ref()?.with_values.as_deref();
        let Some(written_out) = with_values(self) else { return self };
        let variables = |stack: &'a Stack| {
            let kinds = stack.config.declarations.iter().map(|declaration| &declaration.kind);
            BTreeSet::from_iter(kinds.filter(|kind| matches!(kind, Kind::Named(Address::Variable(_)))))
        };
        let has_variable = !(&variables(self.stack) - &variables(written_out)).is_disjoint(&variables(other.stack));
        let mut files = self.stack.synthesis.iter().flat_map(|synthesis| synthesis.files.keys());
        let has_file = files.any(|file| {
            input::is_variable_file(file) && other.workspace.kind(&path::join(&other.stack.folder, file)).is_some()
        });
        if with_values(other).is_none() && (has_variable || has_file) {
            self
        } else {
            Self { stack: written_out, ..self }
        }
    }

    fn tree(&self) -> ModuleTree<'a> {
        let input = Input { sources: self.sources.clone(), ..Input::default() };
        ModuleTree::read(self.workspace, &input, self.stack)
    }

    /// The configuration with its paths as a conversion leaves them, and the files that it needs.
    fn relocated(&self) -> (Config, Files) {
        let (mut config, workspace) = (self.stack.config.clone(), self.stack.workspace(self.workspace));
        let carried = project::carry(&workspace, self.stack, &config, CarryOptions::default(), &mut Vec::new());
        carried.redirections.apply(&mut config);
        (config, carried.files)
    }

    /// Reads a local module. One that has errors gives `None`, and its files are then compared as text.
    fn child(&self, folder: &str) -> Option<(Config, Sources)> {
        let mut input = Input::of_module(&self.stack.workspace(self.workspace), folder);
        let stack = input.stacks.pop().filter(|_| !input.diagnostics.iter().any(Diagnostic::is_error))?;
        Some((stack.config, input.sources))
    }

    /// The error says why the whole file cannot be read.
    fn read(&self, file: &str) -> Result<Vec<u8>, String> {
        let bytes = self.stack.workspace(self.workspace).read(file, limits::ASSET_BYTES)?;
        if bytes.len() > limits::ASSET_BYTES { Err("it is too large".to_owned()) } else { Ok(bytes) }
    }
}
