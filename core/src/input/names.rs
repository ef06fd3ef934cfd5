//! The names of the files that Terraform, Terragrunt and the library read.

use super::Form;
use crate::source::{Code, Diagnostic, Workspace};

pub const LOCK_FILE: &str = ".terraform.lock.hcl";
pub const STACK_FILE: &str = "cdk.tf.json";
/// What the library writes for `hclOutput`. It still holds JSON, unless the library's command has asked for HCL.
pub const HCL_STACK_FILE: &str = "cdk.tf";
pub const UNIT_FILE: &str = "terragrunt.hcl";
pub const JSON_UNIT_FILE: &str = "terragrunt.hcl.json";
pub const UNIT_STACK_FILE: &str = "terragrunt.stack.hcl";

/// Whether Terraform or OpenTofu reads a file of this name as part of its folder's module.
pub fn is_configuration_file(name: &str) -> bool {
    FileName::parse(name).is_some()
}

pub fn holds_module(workspace: &dyn Workspace, folder: &str) -> bool {
    workspace.list(folder).is_ok_and(|names| names.iter().any(|name| is_configuration_file(name)))
}

/// The name with its extensions in lower case.
pub fn usual_name(name: &str) -> String {
    let is_extension = |part: &str| matches!(part, "tf" | "tofu" | "tfvars" | "json" | "auto");
    let is_stem = |part: &str| part == "terraform" && is_variable_file(name);
    let usual = |(position, part): (usize, &str)| {
        let lower = part.to_lowercase();
        let is_fixed = if position == 0 { is_stem(&lower) } else { is_extension(&lower) };
        if is_fixed { lower } else { part.to_owned() }
    };
    Vec::from_iter(name.split('.').enumerate().map(usual)).join(".")
}

/// The warning for a file with upper-case letters among others without. It may have been renamed to disable it.
pub fn unusual_case(file: &str) -> Diagnostic {
    let message = format!("Terraform may ignore {file}, because its name has upper-case letters.");
    Diagnostic::warning(
        Code::UpperCaseFileName,
        None,
        message,
        "If it is part of what you deploy, rename it in lower case. If not, remove it.",
    )
}

/// The parts of the name of a configuration file, in lower case.
pub struct FileName {
    pub stem: String,
    pub form: Form,
    pub is_for_opentofu: bool,
}

impl FileName {
    pub fn is_override(&self) -> bool {
        self.stem == "override" || self.stem.ends_with("_override")
    }

    pub fn parse(name: &str) -> Option<Self> {
        let name = name.to_lowercase();
        let (rest, form) = name.strip_suffix(".json").map_or((name.as_str(), Form::Hcl), |rest| (rest, Form::Json));
        let (stem, extension) = rest.rsplit_once('.').filter(|(_, extension)| matches!(*extension, "tf" | "tofu"))?;
        (!name.starts_with('.')).then(|| Self { stem: stem.to_owned(), form, is_for_opentofu: extension == "tofu" })
    }
}

pub fn is_stack_file(name: &str) -> bool {
    [STACK_FILE, HCL_STACK_FILE].iter().any(|known| name.eq_ignore_ascii_case(known))
}

pub fn is_hcl_file(name: &str) -> bool {
    [".tf", ".tofu", ".tfvars", ".hcl"].iter().any(|ending| name.to_lowercase().ends_with(ending))
}

pub fn is_stacks_file(name: &str) -> bool {
    [".tfcomponent.hcl", ".tfstack.hcl", ".tfdeploy.hcl"].iter().any(|ending| name.to_lowercase().ends_with(ending))
}

pub fn is_terragrunt_file(name: &str) -> bool {
    [UNIT_FILE, JSON_UNIT_FILE, UNIT_STACK_FILE].contains(&name.to_lowercase().as_str())
}

/// Whether this is the usual name of the file that all Terragrunt units include.
pub fn is_root_file(name: &str) -> bool {
    matches!(name, "root.hcl" | "root.hcl.json")
}

pub fn is_variable_file(name: &str) -> bool {
    name.to_lowercase().trim_end_matches(".json").ends_with(".tfvars")
}

/// Whether Terraform reads it from the module's folder without being asked.
pub fn is_variable_file_by_default(name: &str) -> bool {
    let name = name.to_lowercase();
    let stem = name.trim_end_matches(".json");
    stem == "terraform.tfvars" || stem.ends_with(".auto.tfvars")
}
