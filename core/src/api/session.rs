//! What lasts from one job to the next: the provider schemas, and the inputs that were last read.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::options::{InputOptions, ReadOptions};
use crate::graph::Settings;
use crate::input::{self, Form, Input, Stack};
use crate::modules::ModuleTree;
use crate::schema::Schemas;
use crate::source::{Accesses, Diagnostic, Workspace, limits};
use crate::synth::{Environment, PythonParser};

/// Why a job gave no response.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Error {
    /// The job needs these files of `assets/schemas/`. Add or skip each in the session, and run the job again.
    MissingSchemas(Vec<&'static str>),
    /// The job must read Python. Call [`Session::set_python_parser`], and run the job again.
    MissingPythonParser,
    /// The request cannot be carried out as it is given. The text names options as [`Session::with_spelling`] says.
    WrongCall(String),
}

pub(super) type Result<T> = std::result::Result<T, Error>;

/// Gives an option as the user would write it, from its name in a request's JSON and perhaps a value.
type Spelling = fn(&str, Option<&str>) -> String;

#[derive(Clone)]
pub struct Session {
    pub(super) schemas: Schemas,
    /// The bundled schemas that have been added or skipped.
    settled: BTreeSet<String>,
    built_in: fn(&str) -> Option<&'static [u8]>,
    python: Option<PythonParser>,
    spelling: Spelling,
    /// An editor runs several jobs on the same files, and a program can take seconds to read.
    kept: Vec<(ReadingKey, Reading)>,
}

#[derive(Clone, PartialEq)]
struct ReadingKey {
    revision: u64,
    path: String,
    form: Option<Form>,
    environment: Environment,
}

/// An input, and the files that were opened to read it.
#[derive(Debug, Default, Clone)]
pub(super) struct Reading {
    pub input: Rc<Input>,
    pub accesses: Rc<Accesses>,
    pub environment: Rc<Environment>,
}

impl Default for Session {
    fn default() -> Self {
        Self {
            schemas: Schemas::default(),
            settled: BTreeSet::new(),
            built_in: |_| None,
            python: None,
            spelling: |name, value| value.map_or_else(|| name.to_owned(), |value| format!("{name}: \"{value}\"")),
            kept: Vec::new(),
        }
    }
}

impl Session {
    /// Links every bundled schema and the Python parser into the program, so that no job misses them.
    pub fn complete() -> Self {
        Self { built_in: twinform_assets::schema, python: Some(PythonParser::BUILT_IN), ..Self::default() }
    }

    pub fn set_python_parser(&mut self, parser: PythonParser) {
        self.python = Some(parser);
    }

    pub fn with_spelling(self, spelling: Spelling) -> Self {
        Self { spelling, ..self }
    }

    /// Adds a file of `assets/schemas/`. After an error, the schema is still missing.
    pub fn add_bundled_schema(&mut self, name: &str, bytes: &[u8]) -> std::result::Result<(), String> {
        self.schemas.add_bundled(bytes)?;
        self.skip_bundled_schema(name);
        Ok(())
    }

    /// Later jobs run without this schema.
    pub fn skip_bundled_schema(&mut self, name: &str) {
        self.settled.insert(name.to_owned());
        self.kept.clear();
    }

    /// Adds the output of `terraform providers schema -json`, and returns the providers in it.
    pub fn add_schema_json(&mut self, bytes: &[u8]) -> std::result::Result<Vec<String>, String> {
        self.kept.clear();
        self.schemas.add_json(bytes)
    }

    /// A revision is unique only within one workspace, so a job with two workspaces must clear the cache.
    pub(super) fn forget_readings(&mut self) {
        self.kept.clear();
    }

    pub(super) fn option(&self, name: &str) -> String {
        (self.spelling)(name, None)
    }

    pub(super) fn option_with(&self, name: &str, value: &str) -> String {
        (self.spelling)(name, Some(value))
    }

    pub(super) fn python_parser(&self, is_needed: bool) -> Result<PythonParser> {
        self.python.or((!is_needed).then_some(PythonParser::ABSENT)).ok_or(Error::MissingPythonParser)
    }

    pub(super) fn load(&mut self, mut names: Vec<&'static str>) -> Result<()> {
        for name in &names {
            if let Some(bytes) = (self.built_in)(name).filter(|_| !self.settled.contains(*name)) {
                let added = self.add_bundled_schema(name, bytes);
                added.map_err(|cause| Error::WrongCall(format!("cannot use the schema of {name}: {cause}")))?;
            }
        }
        names.retain(|name| !self.settled.contains(*name));
        if names.is_empty() { Ok(()) } else { Err(Error::MissingSchemas(names)) }
    }

    /// Reads the input, and keeps only the stack that the options name.
    pub(super) fn read_chosen(
        &mut self,
        workspace: &dyn Workspace,
        InputOptions { path, stack, from }: &InputOptions,
        environment: &Environment,
    ) -> Result<Reading> {
        let mut reading = self.read(workspace, path, *from, environment)?;
        if let Some(name) = stack {
            choose_stack(&mut reading.input, name)?;
        }
        Ok(reading)
    }

    pub(super) fn read(
        &mut self,
        workspace: &dyn Workspace,
        path: &str,
        form: Option<Form>,
        environment: &Environment,
    ) -> Result<Reading> {
        let revision = workspace.revision();
        let key =
            revision.map(|revision| ReadingKey { revision, path: path.into(), form, environment: environment.clone() });
        if let Some((_, reading)) = self.kept.iter().find(|(kept, _)| Some(kept) == key.as_ref()) {
            return Ok(reading.clone());
        }
        let (input, accesses) = Accesses::record(workspace, |workspace| {
            let mut input = input::read(workspace, path, form);
            let python = self.python_parser(input.needs_python_parser())?;
            loop {
                self.load(input.bundled_schemas())?;
                if !input.evaluate(workspace, &self.schemas, environment, python) {
                    return Ok(input);
                }
            }
        });
        let reading =
            Reading { input: Rc::new(input?), accesses: Rc::new(accesses), environment: environment.clone().into() };
        if let Some(key) = key {
            self.kept.retain(|(kept, _)| kept.revision == key.revision && kept.environment == key.environment);
            self.kept.push((key, reading.clone()));
        }
        Ok(reading)
    }

    /// Reads the local modules of a stack, and loads their schemas.
    pub(super) fn read_modules<'a>(
        &mut self,
        workspace: &dyn Workspace,
        input: &Input,
        stack: &'a Stack,
        settings: &Settings,
    ) -> Result<ModuleTree<'a>> {
        let tree = ModuleTree::with_values(workspace, input, stack, &settings.variable_files, &settings.variables);
        self.load(tree.bundled_schemas())?;
        Ok(tree)
    }
}

/// Builds a program's environment. No message shows a line of a file, because it may hold a secret.
pub(super) fn environment(workspace: &dyn Workspace, options: &ReadOptions) -> Result<Environment> {
    let mut environment = Environment { unset_others: options.unset_others, ..Environment::new() };
    for file in &options.env_files {
        let added = match workspace.read(file, limits::CODE_TEXT_BYTES) {
            Ok(bytes) if bytes.len() > limits::CODE_TEXT_BYTES => Err("it is too large".to_owned()),
            read => read.and_then(|bytes| environment.add_file(&bytes)),
        };
        let name = workspace.display_path(file);
        added.map_err(|cause| Error::WrongCall(format!("cannot use the environment file {name}: {cause}")))?;
    }
    environment.given.extend(options.env.clone());
    Ok(environment)
}

pub(super) fn has_errors(input: &Input) -> bool {
    input.diagnostics.iter().any(Diagnostic::is_error)
}

/// `None` if errors have left no stack. With several stacks, the error asks for `option`.
pub(super) fn only_stack<'a>(input: &'a Input, option: &str) -> Result<Option<&'a Stack>> {
    if input.stacks.len() > 1 {
        let names = stack_list(input);
        return Err(Error::WrongCall(format!("there are several stacks; give {option} with one of: {names}")));
    }
    Ok(input.stacks.first())
}

pub(super) fn no_such_stack(name: &str, names: &str) -> Error {
    Error::WrongCall(format!("there is no stack {name}; the stacks are: {names}"))
}

fn choose_stack(input: &mut Rc<Input>, name: &str) -> Result<()> {
    // An error in the input may be why the stack is missing, and that error says more.
    if !input.stacks.iter().any(|stack| stack.name == name) && !has_errors(input) {
        return Err(no_such_stack(name, &stack_list(input)));
    }
    if input.stacks.iter().any(|stack| stack.name != name) {
        Rc::make_mut(input).stacks.retain(|stack| stack.name == name);
    }
    Ok(())
}

fn stack_list(input: &Input) -> String {
    Vec::from_iter(input.stacks.iter().map(|stack| stack.name.as_str())).join(", ")
}
