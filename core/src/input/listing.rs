//! Decides which files of a folder are read.

use super::names::{FileName, LOCK_FILE, holds_module, unusual_case, usual_name};
use super::text::{ModuleBudget, unreadable};
use crate::source::{Code, Diagnostic, EntryKind, Severity, Workspace, limits, path};
use crate::synth::Project;

/// The file that the program in a folder starts with. The result is `None` if the folder is not read as a program.
pub fn program_entry(workspace: &dyn Workspace, folder: &str) -> Option<Result<String, Diagnostic>> {
    Project::entry_in(workspace, folder, holds_module(workspace, folder))
}

/// The names of the files that make up the module in a folder.
pub fn configuration_files(
    workspace: &dyn Workspace,
    folder: &str,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Vec<String>, Diagnostic> {
    let names = workspace.list(folder).map_err(|cause| unreadable(folder, &cause))?;
    let files = names.into_iter().filter(|name| workspace.kind(&path::join(folder, name)) != Some(EntryKind::Folder));
    let files = Vec::from_iter(files.filter_map(|name| FileName::parse(&name).map(|parts| (name, parts))));
    if files.is_empty() {
        let message = "There is no .tf or .tf.json file here, and no program.";
        let remedy = "Give the folder that holds the module's files, or cdktf.json.";
        return Err(Diagnostic::error(Code::NoConfiguration, None, message, remedy));
    }
    if files.len() > limits::MODULE_FILES {
        let message = format!("This module has more than {} files.", limits::MODULE_FILES);
        return Err(Diagnostic::error(Code::ModuleTooLarge, None, message, "Split it into several modules."));
    }

    // Whether such a file is read or not, the result could plan other resources than the module does.
    let (usual, unusual): (Vec<_>, Vec<_>) = files.iter().partition(|(name, _)| usual_name(name) == *name);
    if !usual.is_empty() {
        diagnostics
            .extend(unusual.iter().map(|(name, _)| Diagnostic { severity: Severity::Error, ..unusual_case(name) }));
    }

    let for_opentofu = Vec::from_iter(files.iter().map(|(_, parts)| parts).filter(|parts| parts.is_for_opentofu));
    let mut names = Vec::new();
    for (name, parts) in &files {
        if !parts.is_for_opentofu
            && for_opentofu.iter().any(|other| other.stem == parts.stem && other.form == parts.form)
        {
            diagnostics.push(shadowed(name, lock_file(workspace, folder)));
        } else {
            names.push(name.clone());
        }
    }
    Ok(names)
}

/// Reports a `.tf` file that a `.tofu` file replaces. The lock file shows which of the two tools the user runs.
fn shadowed(name: &str, lock: Option<String>) -> Diagnostic {
    // OpenTofu writes its own registry's name into the lock file.
    if lock.as_ref().is_some_and(|lock| lock.contains("provider \"registry.terraform.io/")) {
        let message =
            format!("The lock file is Terraform's, which reads {name}, but OpenTofu reads a .tofu file instead.");
        let remedy = "Remove the file that you do not deploy. If you run OpenTofu, it is enough to run \"tofu init\".";
        return Diagnostic::error(Code::ConflictingTofuFile, None, message, remedy);
    }
    let message = format!("{name} is left out: as in OpenTofu, the .tofu file of that name takes its place.");
    let remedy = "If you run Terraform, convert the module without the .tofu file. If not, run \"tofu init\" here.";
    let notice = Diagnostic::notice(Code::ShadowedTfFile, None, message, remedy);
    if lock.is_some() { notice } else { notice.fatal_for_deployment() }
}

/// The text of the folder's lock file, unless that is missing, unreadable or empty.
pub fn lock_file(workspace: &dyn Workspace, folder: &str) -> Option<String> {
    ModuleBudget::default().read(workspace, &path::join(folder, LOCK_FILE)).ok().filter(|text| !text.is_empty())
}
