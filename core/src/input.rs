//! Finds a module's files in a workspace, and reads them into one configuration.

use std::collections::BTreeMap;

use crate::config::{self, Config, ParsedFile, ProviderSource, Version};
use crate::schema::BUNDLED;
use crate::source::{Diagnostic, EntryKind, Sources, Workspace, decode, limits, path};
use crate::{hcl, json};

pub const LOCK_FILE: &str = ".terraform.lock.hcl";

/// A module as it was read. With errors among its diagnostics, it holds what could be read all the same.
#[derive(Debug, Default, Clone)]
pub struct Input {
    /// The module's folder in the workspace.
    pub folder: String,
    pub config: Config,
    pub sources: Sources,
    pub diagnostics: Vec<Diagnostic>,
}

/// The syntax of a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Hcl,
    Json,
}

/// Reads the module in a folder, or one file as a module. `form` says what a file is, whatever its name.
pub fn read(workspace: &dyn Workspace, path: &str, form: Option<Form>) -> Input {
    let is_file = workspace.kind(path) == Some(EntryKind::File);
    let mut input = Input { folder: if is_file { path::parent(path) } else { path }.to_owned(), ..Input::default() };
    let listed = if is_file {
        Ok(vec![path::file_name(path).to_owned()])
    } else {
        configuration_files(workspace, path, &mut input.diagnostics)
    };
    let names = listed.unwrap_or_else(|diagnostic| {
        input.diagnostics.push(diagnostic);
        Vec::new()
    });

    let mut budget = limits::MODULE_BYTES;
    let mut files = Vec::new();
    for name in &names {
        match read_text(workspace, &path::join(&input.folder, name), &mut budget) {
            Ok(text) => files.push(input.parse(name, text, form.filter(|_| is_file))),
            Err(diagnostic) => {
                input.diagnostics.push(diagnostic);
                return input;
            }
        }
    }
    input.config = config::assemble(files, &input.sources, &mut input.diagnostics);
    input.config.locked = locked_versions(workspace, &input.folder);
    config::validate(&input.config, &mut input.diagnostics);
    input
}

impl Input {
    /// The files of `assets/schemas/` that the module needs, without their extension.
    pub fn bundled_schemas(&self) -> Vec<&'static str> {
        let requirements = self.config.requirements();
        let is_used = |source: &&str| {
            requirements.values().any(|requirement| requirement.is_used && requirement.source.as_str() == *source)
        };
        BUNDLED.into_iter().filter(is_used).map(path::file_name).collect()
    }

    fn parse(&mut self, name: &str, text: String, form: Option<Form>) -> ParsedFile {
        let named = FileName::parse(name);
        let guessed = if text.trim_start().starts_with('{') { Form::Json } else { Form::Hcl };
        let file = self.sources.add(path::join(&self.folder, name), text);
        let text = self.sources.file(file).map_or("", |file| &file.text);
        let parsed = match form.or(named.as_ref().map(|name| name.form)).unwrap_or(guessed) {
            Form::Hcl => hcl::read(file, text, &mut self.diagnostics),
            Form::Json => json::read(file, text, &mut self.diagnostics),
        };
        ParsedFile {
            is_override: named.is_some_and(|name| name.stem == "override" || name.stem.ends_with("_override")),
            ..parsed
        }
    }
}

/// Whether Terraform or OpenTofu reads a file of this name as part of its folder's module.
pub fn is_configuration_file(name: &str) -> bool {
    FileName::parse(name).is_some()
}

struct FileName {
    stem: String,
    form: Form,
    is_for_opentofu: bool,
}

impl FileName {
    fn parse(name: &str) -> Option<Self> {
        let name = name.to_lowercase();
        let (rest, form) = name.strip_suffix(".json").map_or((name.as_str(), Form::Hcl), |rest| (rest, Form::Json));
        let (stem, extension) = rest.rsplit_once('.').filter(|(_, extension)| matches!(*extension, "tf" | "tofu"))?;
        (!name.starts_with('.')).then(|| Self { stem: stem.to_owned(), form, is_for_opentofu: extension == "tofu" })
    }
}

fn configuration_files(
    workspace: &dyn Workspace,
    folder: &str,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Vec<String>, Diagnostic> {
    let names = workspace.list(folder).map_err(|cause| unreadable(folder, &cause))?;
    let files = names.into_iter().filter(|name| workspace.kind(&path::join(folder, name)) != Some(EntryKind::Folder));
    let mut files: Vec<(String, FileName)> =
        files.filter_map(|name| FileName::parse(&name).map(|parsed| (name, parsed))).collect();
    if files.is_empty() {
        return Err(Diagnostic::error(
            None,
            "There is no .tf or .tf.json file here.",
            "Give the folder that holds the module's files.",
        ));
    }
    if files.len() > limits::MODULE_FILES {
        return Err(Diagnostic::error(
            None,
            format!("This module has more than {} files.", limits::MODULE_FILES),
            "Split it into several.",
        ));
    }
    let shadows: Vec<(String, Form)> =
        files.iter().filter(|(_, file)| file.is_for_opentofu).map(|(_, file)| (file.stem.clone(), file.form)).collect();
    let is_shadowed = |(_, file): &mut (String, FileName)| {
        !file.is_for_opentofu && shadows.iter().any(|(stem, form)| *stem == file.stem && *form == file.form)
    };
    for (name, _) in files.extract_if(.., is_shadowed) {
        let message = format!("{name} is left out: as in OpenTofu, the .tofu file of that name takes its place.");
        diagnostics.push(Diagnostic::notice(
            None,
            message,
            "If you run Terraform, convert the module without the .tofu file.",
        ));
    }
    Ok(files.into_iter().map(|(name, _)| name).collect())
}

/// Takes the file's size from `budget`.
pub(crate) fn read_text(workspace: &dyn Workspace, path: &str, budget: &mut usize) -> Result<String, Diagnostic> {
    let bytes = workspace.read(path, *budget).map_err(|cause| unreadable(path, &cause))?;
    *budget = budget.checked_sub(bytes.len()).ok_or_else(|| {
        Diagnostic::error(
            None,
            format!("This module is larger than {} MiB.", limits::MODULE_BYTES >> 20),
            "Split it into several.",
        )
    })?;
    decode(&bytes).ok_or_else(|| {
        Diagnostic::error(
            None,
            format!("{} is not UTF-8 text.", path::file_name(path)),
            "Save it as UTF-8, which Terraform needs too.",
        )
    })
}

fn unreadable(path: &str, cause: &str) -> Diagnostic {
    Diagnostic::error(
        None,
        format!("{} cannot be read: {cause}.", path::file_name(path)),
        "Check its path and its permissions.",
    )
}

/// A lock file that cannot be read is Terraform's to report: it locks nothing here.
fn locked_versions(workspace: &dyn Workspace, folder: &str) -> BTreeMap<ProviderSource, Version> {
    let text = read_text(workspace, &path::join(folder, LOCK_FILE), &mut { limits::MODULE_BYTES }).unwrap_or_default();
    let lock = hcl::read(Default::default(), &text, &mut Vec::new());
    let entry = |block: &config::Block| {
        Some((ProviderSource::parse(block.labels.first()?), Version::parse(block.body.text("version")?)?))
    };
    lock.body.blocks("provider").filter_map(entry).collect()
}
