//! Finds a module's files in a workspace, and reads them into one configuration.

use std::collections::BTreeMap;

use super::near_miss::{companion, near_miss};
use super::synthesized::{self, HCL_STACK_FILE, is_stack_file};
use super::text::{Room, unreadable};
use super::{Form, Input, Stack, guess, is_variable_file};
use crate::config::{self, ParsedFile, ProviderSource, Version};
use crate::source::{Code, Diagnostic, EntryKind, Severity, Span, Workspace, limits, path};
use crate::{hcl, json};

pub const LOCK_FILE: &str = ".terraform.lock.hcl";

impl Input {
    /// Adds the module in a folder, or one file as a module.
    pub(crate) fn add_module(&mut self, workspace: &dyn Workspace, path: &str, form: Option<Form>) {
        let is_file = workspace.kind(path) == Some(EntryKind::File);
        let folder = if is_file { path::parent(path) } else { path };
        let names = if is_file {
            Ok(vec![path::file_name(path).to_owned()])
        } else {
            configuration_files(workspace, path, &mut self.diagnostics)
        };
        let mut room = Room::default();
        let with_text = |name: String| Ok((room.read(workspace, &path::join(folder, &name))?, name));
        let mut texts: Vec<(String, String)> = match names.and_then(|names| names.into_iter().map(with_text).collect())
        {
            Ok(texts) => texts,
            Err(diagnostic) => return self.diagnostics.push(diagnostic),
        };

        let form = form.filter(|_| is_file);
        if let [(text, name)] = texts.as_mut_slice()
            && let form @ (Form::TypeScript | Form::Python) = form_of(name, text, form)
            && near_miss(text).is_none()
        {
            return self.add_program(workspace, path, form, std::mem::take(text));
        }
        if let [(text, name)] = texts.as_mut_slice()
            && form_of(name, text, form) == Form::Json
            && let stack_name = json::stack_name(text)
            && (is_stack_file(name) || stack_name.is_some())
        {
            let assets = synthesized::assets(workspace, folder, &mut self.diagnostics);
            let stack_name = stack_name.unwrap_or_else(|| path::file_name(folder).to_owned());
            self.add_synthesized(workspace, &stack_name, &path::join(folder, name), std::mem::take(text), assets);
            return;
        }
        let is_stack = matches!(texts.as_slice(), [(_, name)] if is_stack_file(name));
        let files = texts.into_iter().map(|(text, name)| self.parse(&path::join(folder, &name), text, form)).collect();
        if is_stack {
            return self.add_hcl_stack_file(workspace, folder, files);
        }
        self.add_stack(workspace, path::file_name(folder), folder, files, None);
    }

    pub(super) fn parse(&mut self, path: &str, text: String, form: Option<Form>) -> ParsedFile {
        let name = path::file_name(path);
        let form = form_of(name, &text, form);
        let file = self.sources.add(path.to_owned(), text);
        let text = self.sources.file(file).map_or("", |file| &file.text);
        if let Some((code, cause, remedy)) = companion(name).or_else(|| near_miss(text)) {
            self.diagnostics.push(Diagnostic::error(code, Span::new(file, 0..0), format!("This {cause}."), remedy));
            return ParsedFile::unreadable();
        }
        let read = if form == Form::Json { json::read } else { hcl::read };
        let parsed = read(file, text, &mut self.diagnostics);
        let is_override = |name: FileName| name.stem == "override" || name.stem.ends_with("_override");
        ParsedFile { is_override: FileName::parse(name).is_some_and(is_override), ..parsed }
    }

    pub(super) fn add_stack(
        &mut self,
        workspace: &dyn Workspace,
        name: &str,
        folder: &str,
        files: Vec<ParsedFile>,
        synthesis: Option<super::Synthesis>,
    ) -> &mut Stack {
        let mut config = config::assemble(files, &self.sources, &mut self.diagnostics);
        config.locked = locked_versions(workspace, folder);
        self.stacks.push_mut(Stack { name: name.to_owned(), folder: folder.to_owned(), config, synthesis })
    }
}

fn form_of(name: &str, text: &str, stated: Option<Form>) -> Form {
    let is_misnamed = name.eq_ignore_ascii_case(HCL_STACK_FILE) && text.trim_start().starts_with('{');
    (is_misnamed.then_some(Form::Json))
        .or(stated)
        .or(FileName::parse(name).map(|name| name.form))
        .or(Form::of_code(name))
        .or_else(|| guess::form_of(text))
        .unwrap_or(Form::Hcl)
}

/// Whether Terraform or OpenTofu reads a file of this name as part of its folder's module.
pub fn is_configuration_file(name: &str) -> bool {
    FileName::parse(name).is_some()
}

pub fn holds_module(workspace: &dyn Workspace, folder: &str) -> bool {
    workspace.list(folder).is_ok_and(|names| names.iter().any(|name| is_configuration_file(name)))
}

/// With its extensions in lower case.
pub fn usual_name(name: &str) -> String {
    let is_extension = |part: &str| matches!(part, "tf" | "tofu" | "tfvars" | "json" | "auto");
    let is_stem = |part: &str| part == "terraform" && is_variable_file(name);
    let usual = |(at, part): (usize, &str)| {
        Some(part.to_lowercase())
            .filter(|it| if at > 0 { is_extension(it) } else { is_stem(it) })
            .unwrap_or_else(|| part.to_owned())
    };
    Vec::from_iter(name.split('.').enumerate().map(usual)).join(".")
}

/// For a file that may have been renamed to put it out of use, since others beside it have the usual case.
pub fn unusual_case(file: &str) -> Diagnostic {
    let message = format!("Terraform may pass over {file}: its name has upper-case letters.");
    Diagnostic::warning(
        Code::UpperCaseFileName,
        None,
        message,
        "If it is part of what you deploy, rename it in lower case. If not, remove it.",
    )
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
            Code::NoConfiguration,
            None,
            "There is no .tf or .tf.json file here, and no program.",
            "Give the folder that holds the module's files, or cdktf.json.",
        ));
    }
    if files.len() > limits::MODULE_FILES {
        return Err(Diagnostic::error(
            Code::ModuleTooLarge,
            None,
            format!("This module has more than {} files.", limits::MODULE_FILES),
            "Split it into several.",
        ));
    }
    let (usual, unusual): (Vec<_>, Vec<_>) = files.iter().map(|(name, _)| name).partition(|it| usual_name(it) == **it);
    // With it or without it, the result could plan other resources than the module does.
    let in_doubt = unusual.into_iter().filter(|_| !usual.is_empty());
    diagnostics.extend(in_doubt.map(|name| Diagnostic { severity: Severity::Error, ..unusual_case(name) }));
    let shadows: Vec<(String, Form)> =
        files.iter().filter(|(_, file)| file.is_for_opentofu).map(|(_, file)| (file.stem.clone(), file.form)).collect();
    let is_shadowed = |(_, file): &mut (String, FileName)| {
        !file.is_for_opentofu && shadows.iter().any(|(stem, form)| *stem == file.stem && *form == file.form)
    };
    for (name, _) in files.extract_if(.., is_shadowed) {
        // OpenTofu writes its own registry's name into the lock file.
        if lock_file(workspace, folder).contains("provider \"registry.terraform.io/") {
            let message =
                format!("The lock file is Terraform's, which reads {name}, but OpenTofu reads a .tofu file instead.");
            let remedy =
                "Remove the one of the two that you do not deploy. If you run OpenTofu, \"tofu init\" will do.";
            diagnostics.push(Diagnostic::error(Code::ConflictingTofuFile, None, message, remedy));
            continue;
        }
        let message = format!("{name} is left out: as in OpenTofu, the .tofu file of that name takes its place.");
        let remedy = "If you run Terraform, convert the module without the .tofu file. If not, run \"tofu init\" here.";
        let is_in_doubt = lock_file(workspace, folder).is_empty();
        let notice = Diagnostic::notice(Code::ShadowedTfFile, None, message, remedy);
        diagnostics.push(if is_in_doubt { notice.harming_deployment() } else { notice });
    }
    Ok(files.into_iter().map(|(name, _)| name).collect())
}

/// A lock file that cannot be read is Terraform's to report: it locks nothing here.
fn locked_versions(workspace: &dyn Workspace, folder: &str) -> BTreeMap<ProviderSource, Version> {
    hcl::read(Default::default(), &lock_file(workspace, folder), &mut Vec::new()).body.locked_versions()
}

fn lock_file(workspace: &dyn Workspace, folder: &str) -> String {
    Room::default().read(workspace, &path::join(folder, LOCK_FILE)).unwrap_or_default()
}
