//! Compares two inputs by what they mean to Terraform.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::options::ReadOptions;
use super::problem::{Problem, problems};
use super::session::{Error, Result, Session, environment, no_such_stack};
use crate::compare::{Cause, Difference, Excerpt, Operand, compare};
use crate::graph::Settings;
use crate::input::{Input, holds_module};
use crate::schema::Schemas;
use crate::source::{Workspace, path};
use crate::synth::{Environment, SETTINGS_FILE};

#[derive(Debug, Default, Clone, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct DiffRequest {
    /// The file or folder to read in the first source. A folder may hold one folder for each stack.
    pub first_path: String,
    /// The file or folder to read in the second source.
    pub second_path: String,
    /// Compare only this stack, where a side has several.
    pub stack: Option<String>,
    /// The environment files are in the first source.
    #[serde(flatten)]
    pub reading: ReadOptions,
}

#[derive(Debug, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct DiffResponse {
    /// It is true only if both sides could be read, and `differences` is empty.
    pub same: bool,
    pub differences: Vec<DiffRow>,
    /// What the construct library adds by itself: a local backend, and exact provider versions. It does not count.
    pub added_by_library: Vec<DiffRow>,
    /// The files that only one side has. They do not count.
    pub one_sided_files: Vec<DiffRow>,
    /// After an error, nothing is compared.
    pub problems: Vec<Problem>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct DiffRow {
    /// An address and the path to a value in it, such as `aws_instance.web.tags.Name`.
    pub subject: String,
    /// It is `null` if this side has nothing there.
    pub first: Option<DiffValue>,
    pub second: Option<DiffValue>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct DiffValue {
    /// One short line of HCL, with its secrets hidden.
    pub text: String,
    pub file: Option<String>,
    pub line: Option<usize>,
    pub column: Option<usize>,
}

pub fn diff(session: &mut Session, workspaces: [&dyn Workspace; 2], request: &DiffRequest) -> Result<DiffResponse> {
    let [first_files, second_files] = workspaces;
    let (environment, mut response) = (environment(first_files, &request.reading)?, DiffResponse::default());
    let first = read_side(session, first_files, &request.first_path, &environment, &mut response.problems)?;
    let second = read_side(session, second_files, &request.second_path, &environment, &mut response.problems)?;
    if response.problems.iter().any(Problem::is_error) {
        return Ok(response);
    }
    let only = request.stack.as_deref();
    let (first, second) = (stacks(first_files, &first, only)?, stacks(second_files, &second, only)?);
    for difference in compare_stacks(&first, &second, &session.schemas) {
        let list = match difference.cause {
            Cause::Change => &mut response.differences,
            Cause::LibraryAddedToFirst | Cause::LibraryAddedToSecond => &mut response.added_by_library,
            Cause::OneSidedFile => &mut response.one_sided_files,
        };
        list.push(DiffRow::new(difference, [&|it| first_files.display_path(it), &|it| second_files.display_path(it)]));
    }
    Ok(DiffResponse { same: response.differences.is_empty(), ..response })
}

fn read_side(
    session: &mut Session,
    workspace: &dyn Workspace,
    place: &str,
    environment: &Environment,
    found: &mut Vec<Problem>,
) -> Result<Vec<Rc<Input>>> {
    session.forget_readings();
    let whole = session.read(workspace, place, None, environment)?.input;
    let mut inputs = Vec::new();
    // A conversion of several stacks writes a folder for each.
    if whole.stacks.is_empty() && whole.sources.files().next().is_none() {
        let folders = workspace.list(place).into_iter().flatten().map(|name| path::join(place, &name));
        let holds_project = |folder: &str| workspace.kind(&path::join(folder, SETTINGS_FILE)).is_some();
        for folder in folders.filter(|folder| holds_module(workspace, folder) || holds_project(folder)) {
            inputs.push(session.read(workspace, &folder, None, environment)?.input);
        }
    }
    if inputs.is_empty() {
        inputs.push(whole);
    }
    session.forget_readings();
    for input in &inputs {
        found.extend(problems(&input.diagnostics, &input.sources, workspace));
        for stack in &input.stacks {
            // This also loads the schemas of the modules, which say which of their arguments are sensitive.
            let tree = session.read_modules(workspace, input, stack, &Settings::default())?;
            found.extend(problems(tree.diagnostics.iter().filter(|it| it.is_error()), &tree.sources, workspace));
        }
    }
    Ok(inputs)
}

type Stacks<'a> = BTreeMap<String, Operand<'a>>;

fn stacks<'a>(workspace: &'a dyn Workspace, inputs: &'a [Rc<Input>], only: Option<&str>) -> Result<Stacks<'a>> {
    let names = Vec::from_iter(inputs.iter().flat_map(|input| &input.stacks).map(|stack| &stack.name));
    // Every generated project calls its stack "main", so the folders must tell such stacks apart.
    let are_unique = BTreeSet::from_iter(&names).len() == names.len();
    let mut stacks = Stacks::new();
    for input in inputs {
        for stack in &input.stacks {
            let name = match path::file_name(&input.folder) {
                _ if are_unique => stack.name.clone(),
                folder if input.stacks.len() == 1 => folder.to_owned(),
                folder => path::join(folder, &stack.name),
            };
            if stacks.insert(name, Operand { workspace, sources: &input.sources, stack }).is_some() {
                return Err(Error::WrongCall(format!(
                    "two stacks are named {}; compare their folders one by one",
                    stack.name
                )));
            }
        }
    }
    let Some(name) = only.filter(|_| stacks.len() > 1) else { return Ok(stacks) };
    let chosen = stacks.remove_entry(name);
    let chosen =
        chosen.ok_or_else(|| no_such_stack(name, &Vec::from_iter(stacks.keys().map(String::as_str)).join(", ")))?;
    Ok(Stacks::from([chosen]))
}

/// If each side has only one stack, the two are compared whatever their names are.
fn compare_stacks(first: &Stacks<'_>, second: &Stacks<'_>, schemas: &Schemas) -> Vec<Difference> {
    if let ([first], [second]) = (&*Vec::from_iter(first.values()), &*Vec::from_iter(second.values())) {
        return compare(**first, **second, schemas);
    }
    let mut differences = Vec::new();
    for name in first.keys().chain(second.keys().filter(|name| !first.contains_key(*name))) {
        match [first.get(name), second.get(name)] {
            [Some(first), Some(second)] => {
                let found = compare(*first, *second, schemas).into_iter();
                differences.extend(found.map(|it| Difference { subject: format!("{name}: {}", it.subject), ..it }));
            }
            sides => {
                let excerpt = Excerpt { text: "the whole stack".to_owned(), location: None };
                let [first, second] = sides.map(|side| side.map(|_| excerpt.clone()));
                differences.push(Difference { subject: name.clone(), first, second, cause: Cause::Change });
            }
        }
    }
    differences
}

impl DiffRequest {
    /// The paths in the first workspace, and those in the second.
    pub fn paths_mut(&mut self) -> [Vec<&mut String>; 2] {
        [[&mut self.first_path].into_iter().chain(&mut self.reading.env_files).collect(), vec![&mut self.second_path]]
    }
}

impl DiffRow {
    fn new(difference: Difference, [first_path, second_path]: [&dyn Fn(&str) -> String; 2]) -> Self {
        let value = |Excerpt { text, location }, display_path: &dyn Fn(&str) -> String| DiffValue {
            text,
            file: location.as_ref().map(|at| display_path(&at.path)),
            line: location.as_ref().map(|at| at.start.line),
            column: location.as_ref().map(|at| at.start.column),
        };
        Self {
            subject: difference.subject,
            first: difference.first.map(|excerpt| value(excerpt, first_path)),
            second: difference.second.map(|excerpt| value(excerpt, second_path)),
        }
    }
}

/// For a difference that a round trip has found. Its paths are ready to show.
impl From<Difference> for DiffRow {
    fn from(difference: Difference) -> Self {
        Self::new(difference, [&str::to_owned, &str::to_owned])
    }
}
