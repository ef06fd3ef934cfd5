//! Terragrunt's own functions, and Terraform's on files. Those that ask a cloud, a command or the machine are unknown.

use super::scope::{FileScope, MergeStrategy, absolute, locate_from, object};
use crate::config::{Constraint, Version};
use crate::eval::{Fault, Nothing, Result, SequenceKind, Value, invalid, to_json};
use crate::graph::units::is_json;
use crate::hcl;
use crate::source::{Diagnostic, EntryKind, FileId, Workspace, path};

/// Where there is no `.git`, as in the page or a downloaded archive, the outermost of these shows the repository's top.
const REPOSITORY_FILES: [&str; 4] = [".gitignore", ".gitattributes", ".github", ".gitlab-ci.yml"];

impl FileScope<'_> {
    /// `None` for a function that is just as in Terraform.
    pub fn function(&self, name: &str, arguments: &[Value]) -> Option<Result<Value>> {
        let relative = |from: &str, to: &str| Value::text(path::relative(from, to));
        Some(match (name, arguments) {
            ("get_terragrunt_dir", []) => Ok(absolute(&self.unit)),
            ("get_original_terragrunt_dir", []) => Ok(absolute(&self.original_unit)),
            ("get_parent_terragrunt_dir", _) => self.parent(arguments).map(absolute),
            ("path_relative_to_include", _) => self.parent(arguments).map(|parent| relative(parent, &self.unit)),
            ("path_relative_from_include", _) => self.parent(arguments).map(|parent| relative(&self.unit, parent)),
            ("get_repo_root", []) => self.repository().map(absolute),
            ("get_path_from_repo_root", []) => self.repository().map(|top| relative(top, &self.unit)),
            ("get_path_to_repo_root", []) => self.repository().map(|top| relative(&self.unit, top)),
            ("find_in_parent_folders", _) => self.find_in_parent_folders(arguments),
            ("read_terragrunt_config", [file, default @ ..]) => self.read_terragrunt_config(file, default.first()),
            ("read_tfvars_file", [file]) => self.read_tfvars_file(file),
            ("mark_as_read", [file]) => Ok(file.clone()),
            ("mark_glob_as_read", [pattern]) => {
                self.glob(&self.unit, pattern).map(|files| Value::texts(files.iter().map(|file| format!("/{file}"))))
            }
            ("constraint_check", [version, constraint]) => constraint_check(version, constraint),
            ("deep_merge", _) => {
                let maps = arguments.iter().filter(|map| !map.is_null());
                Ok(maps.fold(object([]), |merged, map| MergeStrategy::Deep.merge(&merged, map)))
            }
            ("get_env", [name, default @ ..]) => self.get_env(name, default.first()),
            ("abspath", [file]) => self.locate(file).map(|place| absolute(&place)),
            // Terraform's functions start at the file that calls them, even if a unit includes that file.
            ("fileset", [top, pattern]) => locate_from(&self.folder, top).and_then(|top| {
                let files = self.glob(&top, pattern)?;
                Ok(Value::sequence(SequenceKind::Set, files.iter().map(|file| relative(&top, file))))
            }),
            ("file" | "filebase64" | "fileexists" | "templatefile", [file, rest @ ..]) => {
                locate_from(&self.folder, file).and_then(|file| self.on_file(name, &file, rest))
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
            (None, None) if !environment.unset_others => Err(Fault::Unknown),
            _ => invalid("the variable is not set"),
        }
    }

    /// The evaluator's paths start at the top of the workspace.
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
        let fixed = pattern.split(['*', '?', '[', '{', '\\']).next().unwrap_or_default();
        let (start, rest) = pattern.split_at_checked(fixed.rfind('/').map_or(0, |at| at + 1)).ok_or(Fault::Unknown)?;
        let (top, workspace) = (locate_from(folder, &Value::text(start))?, self.files.workspace);
        if workspace.kind(&top).is_none() && workspace.kind(path::parent(&top)).is_some() {
            return Ok(Vec::new());
        }
        let files = self.files.evaluator.apply("fileset", &[Value::text(&top), Value::text(rest)])?;
        files.items()?.iter().map(|file| Ok(path::join(&top, &file.to_text()?))).collect()
    }

    /// The folder of the included file that is meant. Among several, the argument names it.
    fn parent(&self, arguments: &[Value]) -> Result<&str> {
        let include = match (self.includes.as_slice(), arguments) {
            ([], _) => return Ok(&self.folder),
            ([only], _) => Some(only),
            (all, [name]) => name.to_text().map(|name| all.iter().find(|include| include.name == *name))?,
            _ => None,
        };
        let include = include.map_or_else(|| invalid("the name of an include is required"), Ok)?;
        include.scope.as_ref().map(|scope| scope.folder.as_str()).map_err(|_| Fault::Unknown)
    }

    fn repository(&self) -> Result<&str> {
        let holds = |folder: &str, name: &str| self.files.workspace.kind(&path::join(folder, name)).is_some();
        let marked = path::ancestors(&self.unit).filter(|folder| REPOSITORY_FILES.iter().any(|it| holds(folder, it)));
        path::ancestors(&self.unit).find(|folder| holds(folder, ".git")).or_else(|| marked.last()).ok_or(Fault::Unknown)
    }

    fn find_in_parent_folders(&self, arguments: &[Value]) -> Result<Value> {
        let name = arguments.first().map(Value::to_text).transpose()?.filter(|name| !name.is_empty());
        let found = path::ancestors(&self.unit).skip(1).find_map(|folder| match &name {
            Some(name) => self.files.find(&path::resolve(folder, name)?),
            None => self.files.unit_file(folder),
        });
        let found = found.map(|file| absolute(&file)).or_else(|| arguments.get(1).cloned());
        found.map_or_else(|| invalid("no folder above has the file"), Ok)
    }

    fn read_terragrunt_config(&self, file: &Value, default: Option<&Value>) -> Result<Value> {
        let place = self.locate(file)?;
        let is_folder = self.files.workspace.kind(&place) == Some(EntryKind::Folder);
        let file = if is_folder { self.files.unit_file(&place) } else { Some(place) };
        file.and_then(|file| self.read_config(&file)).or_else(|| default.cloned()).map_or_else(no_file, Ok)
    }

    /// The file does not join the graph's sources, so no message can quote it.
    fn read_tfvars_file(&self, file: &Value) -> Result<Value> {
        let file = self.locate(file)?;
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
        let values =
            body.attributes().map(|it| Ok((it.name.as_str(), self.files.evaluator.evaluate(&it.value, &Nothing)?)));
        to_json(&object(values.collect::<Result<Vec<_>>>()?)).map(Value::text)
    }
}

/// Pre-releases have rules of their own, and are unknown.
fn constraint_check(version: &Value, text: &Value) -> Result<Value> {
    let (version, text) = (Version::parse(&version.to_text()?), text.to_text()?);
    let version = version.filter(|_| !text.contains(['-', '+'])).ok_or(Fault::Unknown)?;
    let mut constraint = Constraint::default();
    constraint.add(&text);
    Ok(Value::Bool(constraint.admits(version)))
}

fn no_file<T>() -> Result<T> {
    invalid("a file that it reads is not there")
}
