//! Terragrunt's own functions, and Terraform's file functions. A function that asks a cloud, a command or the machine
//! gives an unknown value.

use super::files::Files;
use super::merge::{MergeStrategy, object};
use super::paths::{absolute, locate_from};
use crate::config::{Constraint, Version};
use crate::eval::{EmptyScope, EvalError, Result, SequenceKind, Value, invalid, to_json};
use crate::graph::units::parse::is_json;
use crate::hcl;
use crate::source::{Diagnostic, EntryKind, FileId, Workspace, path};

/// The page and a downloaded archive have no `.git`. The outermost folder with one of these is then the repository's
/// top.
const REPOSITORY_FILES: [&str; 4] = [".gitignore", ".gitattributes", ".github", ".gitlab-ci.yml"];

/// The functions as one file sees them.
pub struct Functions<'s, 'a> {
    pub files: &'a Files<'a>,
    /// The folder of the file that makes the call.
    pub folder: &'s str,
    /// The folder that Terragrunt's own functions start from.
    pub unit: &'s str,
    pub original_unit: &'s str,
    /// Gives the folder of the included file that a call's arguments name.
    pub included_folder: &'s dyn Fn(&[Value]) -> Result<&'s str>,
    /// Evaluates another of Terragrunt's files, if it exists.
    pub read_config: &'s dyn Fn(&str) -> Option<Value>,
}

impl Functions<'_, '_> {
    /// Gives `None` for a function that works as it does in Terraform.
    pub fn call(&self, name: &str, arguments: &[Value]) -> Option<Result<Value>> {
        let included_folder = || (self.included_folder)(arguments);
        let relative = |from: &str, to: &str| Value::text(path::relative(from, to));
        Some(match (name, arguments) {
            ("get_terragrunt_dir", []) => Ok(absolute(self.unit)),
            ("get_original_terragrunt_dir", []) => Ok(absolute(self.original_unit)),
            ("get_parent_terragrunt_dir", _) => included_folder().map(absolute),
            ("path_relative_to_include", _) => included_folder().map(|parent| relative(parent, self.unit)),
            ("path_relative_from_include", _) => included_folder().map(|parent| relative(self.unit, parent)),
            ("get_repo_root", []) => self.repository().map(absolute),
            ("get_path_from_repo_root", []) => self.repository().map(|top| relative(top, self.unit)),
            ("get_path_to_repo_root", []) => self.repository().map(|top| relative(self.unit, top)),
            ("find_in_parent_folders", _) => self.find_in_parent_folders(arguments),
            ("read_terragrunt_config", [file, default @ ..]) => self.read_terragrunt_config(file, default.first()),
            ("read_tfvars_file", [file]) => self.read_tfvars_file(file),
            ("mark_as_read", [file]) => Ok(file.clone()),
            ("mark_glob_as_read", [pattern]) => {
                self.glob(self.unit, pattern).map(|files| Value::texts(files.iter().map(|file| format!("/{file}"))))
            }
            ("constraint_check", [version, constraint]) => constraint_check(version, constraint),
            ("deep_merge", _) => {
                let maps = arguments.iter().filter(|map| !map.is_null());
                Ok(maps.fold(object([]), |merged, map| MergeStrategy::Deep.merge(&merged, map)))
            }
            ("get_env", [name, default @ ..]) => self.get_env(name, default.first()),
            ("abspath", [file]) => locate_from(self.unit, file).map(|place| absolute(&place)),
            // Terraform's functions start at the file that calls them, even if a unit includes that file.
            ("fileset", [top, pattern]) => locate_from(self.folder, top).and_then(|top| {
                let files = self.glob(&top, pattern)?;
                Ok(Value::sequence(SequenceKind::Set, files.iter().map(|file| relative(&top, file))))
            }),
            ("file" | "filebase64" | "fileexists" | "templatefile", [file, rest @ ..]) => {
                locate_from(self.folder, file).and_then(|file| self.on_file(name, &file, rest))
            }
            _ => return None,
        })
    }

    fn get_env(&self, name: &Value, default: Option<&Value>) -> Result<Value> {
        self.files.has_read_data.set(true);
        let environment = self.files.environment;
        match (environment.given.get(&*name.to_text()?), default) {
            (Some(Some(value)), _) => Ok(Value::text(value)),
            (_, Some(default)) => default.to_text().map(Value::Text),
            (None, None) if !environment.unset_others => Err(EvalError::Unknown),
            _ => invalid("the variable is not set"),
        }
    }

    /// Calls one of Terraform's file functions. `file` is a path in the workspace, as the evaluator expects.
    fn on_file(&self, function: &str, file: &str, rest: &[Value]) -> Result<Value> {
        if function != "fileexists" {
            self.files.workspace.kind(file).map_or_else(no_file, Ok)?;
            self.files.has_read_data.set(true);
        }
        self.files.evaluator.apply(function, &[&[Value::text(file)], rest].concat())
    }

    /// The paths in the workspace that match. The pattern may lead out of `folder`.
    fn glob(&self, folder: &str, pattern: &Value) -> Result<Vec<String>> {
        let pattern = pattern.to_text()?;
        let fixed = pattern.split_once(['*', '?', '[', '{', '\\']).map_or(&*pattern, |(fixed, _)| fixed);
        let (start, rest) =
            pattern.split_at_checked(fixed.rfind('/').map_or(0, |at| at + 1)).ok_or(EvalError::Unknown)?;
        let (top, workspace) = (locate_from(folder, &Value::text(start))?, self.files.workspace);
        if workspace.kind(&top).is_none() && workspace.kind(path::parent(&top)).is_some() {
            return Ok(Vec::new());
        }
        let files = self.files.evaluator.apply("fileset", &[Value::text(&top), Value::text(rest)])?;
        files.items()?.iter().map(|file| Ok(path::join(&top, &file.to_text()?))).collect()
    }

    fn repository(&self) -> Result<&str> {
        let holds = |folder: &str, name: &str| self.files.workspace.kind(&path::join(folder, name)).is_some();
        let marked =
            path::ancestors(self.unit).filter(|folder| REPOSITORY_FILES.iter().any(|name| holds(folder, name)));
        path::ancestors(self.unit)
            .find(|folder| holds(folder, ".git"))
            .or_else(|| marked.last())
            .ok_or(EvalError::Unknown)
    }

    fn find_in_parent_folders(&self, arguments: &[Value]) -> Result<Value> {
        let name = arguments.first().map(Value::to_text).transpose()?.filter(|name| !name.is_empty());
        let found = path::ancestors(self.unit).skip(1).find_map(|folder| match &name {
            Some(name) => self.files.find(&path::resolve(folder, name)?),
            None => self.files.unit_file(folder),
        });
        let found = found.map(|file| absolute(&file)).or_else(|| arguments.get(1).cloned());
        found.map_or_else(|| invalid("no parent folder has the file"), Ok)
    }

    fn read_terragrunt_config(&self, file: &Value, default: Option<&Value>) -> Result<Value> {
        let place = locate_from(self.unit, file)?;
        let is_folder = self.files.workspace.kind(&place) == Some(EntryKind::Folder);
        let file = if is_folder { self.files.unit_file(&place) } else { Some(place) };
        file.and_then(|file| (self.read_config)(&file)).or_else(|| default.cloned()).map_or_else(no_file, Ok)
    }

    /// The file is not added to the graph's sources, so no message can quote it.
    fn read_tfvars_file(&self, file: &Value) -> Result<Value> {
        let file = locate_from(self.unit, file)?;
        let content = self.on_file("file", &file, &[])?;
        if is_json(&file) {
            return Ok(content);
        }
        let (text, mut diagnostics) = (content.to_text()?, Vec::new());
        self.files.evaluator.spend(text.len())?;
        let body = hcl::read(FileId::default(), &text, &mut diagnostics).body;
        if diagnostics.iter().any(Diagnostic::is_error) {
            return invalid("the variable file has a syntax error");
        }
        let values = body
            .attributes()
            .map(|entry| Ok((entry.name.as_str(), self.files.evaluator.evaluate(&entry.value, &EmptyScope)?)));
        to_json(&object(values.collect::<Result<Vec<_>>>()?)).map(Value::text)
    }
}

/// Pre-releases have rules of their own, and are unknown.
fn constraint_check(version: &Value, text: &Value) -> Result<Value> {
    let (version, text) = (Version::parse(&version.to_text()?), text.to_text()?);
    let version = version.filter(|_| !text.contains(['-', '+'])).ok_or(EvalError::Unknown)?;
    let mut constraint = Constraint::default();
    constraint.add(&text);
    Ok(Value::Bool(constraint.admits(version)))
}

fn no_file<T>() -> Result<T> {
    invalid("a file that it reads does not exist")
}
