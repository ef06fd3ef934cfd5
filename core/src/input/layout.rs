//! What the page must know about an input, by the rules that [`super::read`] follows. Nothing here parses HCL or code.

use std::collections::{BTreeMap, BTreeSet};

use super::listing::program_entry;
use super::names::{
    STACK_FILE, UNIT_FILE, is_configuration_file, is_root_file, is_stack_file, is_stacks_file, is_terragrunt_file,
    is_variable_file,
};
use super::{Form, guess};
use crate::source::{MemoryWorkspace, path};
use crate::synth::{Language, SETTINGS_FILE, leads_to_version};

const OUTPUT_FOLDER: &str = "cdktf.out";
const UNIT_CACHE: &str = ".terragrunt-cache";

/// The ways in which files make up one input.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Layout {
    Module,
    /// One stack's folder, or the `cdktf.out` around several.
    Synthesized,
    TypeScript,
    Python,
    /// A Terragrunt tree, or a Terraform Stacks configuration. It has a graph, and no conversion.
    Units,
}

impl Layout {
    /// Finds the folders among these files that can be read as an input.
    pub fn find<'a>(files: impl Iterator<Item = (&'a str, &'a [u8])>) -> BTreeMap<&'a str, Self> {
        let mut files: Vec<_> = files.filter(|(file, _)| path::parts(file).all(|part| part != UNIT_CACHE)).collect();
        files.sort_by_key(|(file, _)| path::parts(file).count());
        let projects: BTreeSet<&str> =
            files.iter().filter(|(file, _)| Self::marks_project(file)).map(|(file, _)| path::parent(file)).collect();
        let sources = files.iter().filter_map(|&(file, bytes)| Some((file, bytes, Self::of_file(file)?)));
        let (units, sources): (Vec<_>, Vec<_>) = sources.partition(|(.., layout)| *layout == Self::Units);
        let (code, configuration): (Vec<_>, Vec<_>) = sources.into_iter().partition(|(.., layout)| layout.is_code());

        let mut found = BTreeMap::new();
        for (file, _, layout) in configuration {
            let known = found.entry(path::parent(file)).or_insert(layout);
            *known = layout.min(*known);
            if let Some(output) = output_folder(file) {
                found.entry(output).or_insert(Self::Synthesized);
            }
        }
        let holds_all = |folder: &&str| units.iter().all(|(file, ..)| path::below(file, folder).is_some());
        let stacks = units.iter().filter(|(file, ..)| is_stacks_file(file)).map(|(file, ..)| path::parent(file));
        for top in stacks.chain(units.first().and_then(|(file, ..)| ancestors(file).find(holds_all))) {
            found.entry(top).or_insert(Self::Units);
        }
        // Of all the files, only the settings are read to find an entry.
        let outline: MemoryWorkspace =
            files.iter().map(|&(file, bytes)| (file, if Self::marks_project(file) { bytes } else { &[] })).collect();
        for (file, _, layout) in code.into_iter().filter(|(_, bytes, _)| Self::uses_library(bytes)) {
            if ancestors(file).any(|folder| found.get(folder).is_some_and(|known| known.is_code())) {
                continue;
            }
            let folder = ancestors(file).find(|folder| projects.contains(folder)).unwrap_or(path::parent(file));
            if let Some(entry) = program_entry(&outline, folder) {
                found.insert(folder, entry.ok().and_then(|entry| Self::of_file(&entry)).unwrap_or(layout));
            }
        }
        found
    }

    pub fn of_file(file: &str) -> Option<Self> {
        let name = path::file_name(file);
        match Language::of_file(name) {
            _ if is_stack_file(name) => Some(Self::Synthesized),
            _ if is_configuration_file(name) => Some(Self::Module),
            _ if name.starts_with('.') => None,
            _ if is_terragrunt_file(name) || is_stacks_file(name) || is_root_file(name) => Some(Self::Units),
            Some(Language::TypeScript) => Some(Self::TypeScript),
            Some(Language::Python) => Some(Self::Python),
            None => None,
        }
    }

    /// The file that this one was compiled from, if that exists too. It is then the one that is read.
    pub fn compiled_from(file: &str) -> Option<String> {
        file.strip_suffix(".js").map(|stem| format!("{stem}.ts"))
    }

    /// Whether the file at this path in an input's folder is one of its sources.
    pub fn holds(self, file: &str) -> bool {
        match self {
            Self::Module => (is_configuration_file(file) || is_variable_file(file)) && !file.contains('/'),
            Self::Units => {
                let is_hcl = file.to_lowercase().trim_end_matches(".json").ends_with(".hcl");
                is_hcl && !path::parts(file).any(|part| part.starts_with('.'))
            }
            Self::Synthesized => is_stack_file(file) || output_folder(file) == Some(""),
            _ => Self::of_file(file) == Some(self) && path::parts(file).all(|part| part != OUTPUT_FOLDER),
        }
    }

    pub fn main_file(self) -> &'static str {
        match self {
            Self::Module => "main.tf",
            Self::Synthesized => STACK_FILE,
            Self::TypeScript => "main.ts",
            Self::Python => "main.py",
            Self::Units => UNIT_FILE,
        }
    }

    pub fn is_code(self) -> bool {
        matches!(self, Self::TypeScript | Self::Python)
    }

    /// Distinguishes construct code from other code, such as a function that a module packages.
    pub fn uses_library(code: &[u8]) -> bool {
        code.windows(5).any(|word| matches!(word, b"cdktf" | b"cdktn"))
    }

    pub fn marks_project(file: &str) -> bool {
        path::file_name(file) == SETTINGS_FILE
    }

    /// Whether a project's folder of this name holds installed packages, generated bindings or caches.
    pub fn is_installed(name: &str) -> bool {
        matches!(name, "node_modules" | ".gen" | "imports" | ".venv" | "venv" | "__pycache__" | ".mypy_cache")
    }

    /// Whether a path in such a folder is one of the few files that give a provider's version, or on the way to one.
    pub fn leads_to_version(place: &str) -> bool {
        leads_to_version(place)
    }

    /// Whether a folder of this name is searched for Terragrunt's units. Caches hold copies of them.
    pub(crate) fn may_hold_units(name: &str) -> bool {
        !matches!(name, ".git" | ".terraform" | UNIT_CACHE | "node_modules" | ".venv")
    }

    /// The name for a file that holds this text, if the text shows its form.
    pub fn name_for(text: &str) -> Option<&'static str> {
        match guess::form_of(text)? {
            Form::Json if !text.contains('"') => None,
            Form::Json if text.contains("\"stackName\"") && !guess::is_log_with_record(text) => Some(STACK_FILE),
            Form::Json => Some("main.tf.json"),
            Form::Hcl => Some(Self::Module.main_file()),
            Form::TypeScript => Some(Self::TypeScript.main_file()),
            Form::Python => Some(Self::Python.main_file()),
        }
    }
}

/// The folder around all stacks. For `out/stacks/NAME/cdk.tf.json`, that is `out`.
fn output_folder(file: &str) -> Option<&str> {
    let stacks = path::parent(path::parent(file));
    (is_stack_file(path::file_name(file)) && path::file_name(stacks) == "stacks").then(|| path::parent(stacks))
}

fn ancestors(file: &str) -> impl Iterator<Item = &str> {
    path::ancestors(path::parent(file))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_is_named_for_its_form() {
        for (text, name) in [
            ("locals {}", Some("main.tf")),
            ("new Vpc(this, \"main\", {});", Some("main.ts")),
            ("Vpc(self, \"main\")", Some("main.py")),
            ("{\n  \"output\": {}\n}", Some("main.tf.json")),
            ("{\"//\": {\"metadata\": {\"stackName\": \"a\"}}}", Some("cdk.tf.json")),
            ("import App", None),
            ("{}", None),
        ] {
            assert_eq!(Layout::name_for(text), name, "{text}");
        }
    }

    #[test]
    fn units_in_json_make_a_tree_and_their_cache_is_no_input() {
        let files = ["live/a/terragrunt.hcl.json", "live/b/terragrunt.hcl.json", "live/a/.terragrunt-cache/x/main.tf"];
        assert_eq!(Layout::find(files.into_iter().map(|file| (file, &[][..]))), [("live", Layout::Units)].into());
        assert!(Layout::Units.holds("a/terragrunt.hcl.json") && Layout::Units.holds("common.hcl.json"));
        assert!(!Layout::Units.holds("a/settings.json"));
    }

    #[test]
    fn inputs_are_found_and_other_code_is_skipped() {
        let files = [
            ("app/cdktf.json", ""),
            ("app/src/main.ts", "from 'cdktf'"),
            ("app/tools/deep/old.py", "import cdktf"),
            ("app/cdktf.out/stacks/dev/cdk.tf.json", ""),
            ("bare/stack.py", "import cdktn"),
            ("mixed/cdktf.json", r#"{ "app": "python infra.py" }"#),
            ("mixed/a.ts", "from 'cdktf'"),
            ("mixed/infra.py", "import cdktf"),
            ("module/main.tf", ""),
            ("module/old.ts", "from 'cdktf'"),
            ("module/lambda/main.py", "import boto3"),
            ("script/main.js", "require('cdktf')"),
        ];
        let found = Layout::find(files.into_iter().map(|(file, text)| (file, text.as_bytes())));
        let expected = [
            ("app", Layout::TypeScript),
            ("app/cdktf.out", Layout::Synthesized),
            ("app/cdktf.out/stacks/dev", Layout::Synthesized),
            ("bare", Layout::Python),
            ("mixed", Layout::Python),
            ("module", Layout::Module),
            ("script", Layout::TypeScript),
        ];
        assert_eq!(found, expected.into());
    }
}
