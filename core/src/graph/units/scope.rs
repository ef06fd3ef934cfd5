//! The names and functions of a Terragrunt file, as far as they can decide a path.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use super::parse;
use crate::config::{Body, Expr, Step};
use crate::eval::{self, Evaluator, Fault, MappingKind, Scope, Value, clean_path, invalid};
use crate::graph::Graph;
use crate::source::{Workspace, limits, path};

/// Each file is read once, and its problems go to the graph.
pub struct Files<'a> {
    pub workspace: &'a dyn Workspace,
    pub graph: RefCell<Graph>,
    pub evaluator: Evaluator<'a>,
    bodies: RefCell<BTreeMap<String, Rc<Body>>>,
}

/// One file, as one unit sees it. Terragrunt's paths are absolute, and here start at the top of the workspace.
#[derive(Clone)]
pub struct UnitScope<'a> {
    pub files: &'a Files<'a>,
    pub body: Rc<Body>,
    pub unit: String,
    /// The folder of the file, if the unit includes it.
    pub included: Option<String>,
    pub values: Value,
    pub depth: usize,
}

impl<'a> Files<'a> {
    pub fn new(workspace: &'a dyn Workspace) -> Self {
        Self {
            workspace,
            graph: RefCell::default(),
            evaluator: Evaluator::new(workspace, ""),
            bodies: RefCell::default(),
        }
    }

    pub fn body(&self, file: &str) -> Option<Rc<Body>> {
        let file = &self.find(file)?;
        let read = || parse(self.workspace, file, &mut self.graph.borrow_mut()).into();
        Some(self.bodies.borrow_mut().entry(file.to_owned()).or_insert_with(read).clone())
    }

    pub fn find(&self, file: &str) -> Option<String> {
        path::in_either_case([file.to_owned()]).find(|file| self.workspace.kind(file).is_some())
    }
}

impl UnitScope<'_> {
    pub fn evaluate(&self, expr: &Expr) -> Value {
        let inner = Self { depth: self.depth + 1, ..self.clone() };
        if self.depth < limits::UNIT_VALUE_DEPTH {
            self.files.evaluator.evaluate(expr, &inner).unwrap_or_default()
        } else {
            Value::Unknown
        }
    }

    /// A path's place in the workspace.
    pub fn locate(&self, file: &Value) -> Option<String> {
        let file = file.to_text().ok()?;
        path::resolve(if file.starts_with('/') { "" } else { &self.unit }, &file)
    }

    pub fn includes(&self) -> impl Iterator<Item = (&crate::config::Block, Option<Self>)> {
        self.body.blocks("include").filter(|_| self.included.is_none()).map(|block| {
            let included =
                block.body.value("path").and_then(|expr| self.locate(&self.evaluate(expr))).and_then(|file| {
                    let (body, included) = (self.files.body(&file)?, Some(path::parent(&file).to_owned()));
                    Some(Self { body, included, depth: self.depth + 1, ..self.clone() })
                });
            (block, included)
        })
    }

    fn locals(&self) -> impl Iterator<Item = &crate::config::Attribute> {
        self.body.blocks("locals").flat_map(|block| block.body.attributes())
    }

    /// What `read_terragrunt_config` and an exposed include give.
    fn exposed(&self) -> Value {
        let locals = self.locals().map(|local| (local.name.as_str().into(), self.evaluate(&local.value)));
        Value::mapping(MappingKind::Open, [("locals".into(), Value::mapping(MappingKind::Object, locals))])
    }

    fn find_above(&self, arguments: &[Value]) -> eval::Result<Value> {
        let name = arguments.first().map_or(Ok(crate::input::UNIT_FILE.into()), Value::to_text)?;
        let mut files = path::ancestors(&self.unit).skip(1).filter_map(|folder| path::resolve(folder, &name));
        match files.find_map(|file| self.files.find(&file)) {
            Some(file) => Ok(absolute(&file)),
            None => arguments.get(1).cloned().map_or_else(|| invalid("no folder above has the file"), Ok),
        }
    }

    fn read_other(&self, arguments: &[Value]) -> eval::Result<Value> {
        let file = arguments.first().and_then(|file| self.locate(file)).ok_or(Fault::Unknown)?;
        match self.files.body(&file) {
            Some(body) => {
                Ok(Self { body, unit: path::parent(&file).to_owned(), included: None, ..self.clone() }.exposed())
            }
            None => arguments.get(1).cloned().ok_or(Fault::Unknown),
        }
    }

    /// The folder of the included file that the functions about includes mean.
    fn parent(&self) -> String {
        let first = || self.includes().next()?.1?.included;
        self.included.clone().or_else(first).unwrap_or_else(|| self.unit.clone())
    }

    fn repository(&self) -> eval::Result<&str> {
        let is_top = |folder: &&str| self.files.workspace.kind(&path::join(folder, ".git")).is_some();
        path::ancestors(&self.unit).find(is_top).ok_or(Fault::Unknown)
    }
}

impl Scope for UnitScope<'_> {
    fn resolve<'e>(&self, root: &str, steps: &'e [Step]) -> (Value, &'e [Step]) {
        let (name, rest) = steps.split_first().map_or((None, steps), |(first, rest)| (first.as_key(), rest));
        let value = match root {
            "values" => return (self.values.clone(), steps),
            "local" => self.locals().find(|it| Some(it.name.as_str()) == name).map(|local| self.evaluate(&local.value)),
            "include" => {
                let mut includes = self.includes();
                let named = includes.find(|(block, _)| block.labels.first().map(String::as_str) == name);
                named.and_then(|(_, included)| Some(included?.exposed()))
            }
            _ => None,
        };
        (value.unwrap_or_default(), rest)
    }

    fn call(&self, name: &str, arguments: &[Value]) -> Option<eval::Result<Value>> {
        Some(match name {
            "find_in_parent_folders" => self.find_above(arguments),
            "read_terragrunt_config" => self.read_other(arguments),
            "get_terragrunt_dir" | "get_original_terragrunt_dir" => Ok(absolute(&self.unit)),
            "get_parent_terragrunt_dir" => Ok(absolute(&self.parent())),
            "path_relative_to_include" => Ok(Value::text(path::relative(&self.parent(), &self.unit))),
            "path_relative_from_include" => Ok(Value::text(path::relative(&self.unit, &self.parent()))),
            "get_repo_root" => self.repository().map(absolute),
            "get_path_from_repo_root" => self.repository().map(|top| Value::text(path::relative(top, &self.unit))),
            "get_path_to_repo_root" => self.repository().map(|top| Value::text(path::relative(&self.unit, top))),
            "abspath" => arguments.first().and_then(|it| self.locate(it)).map(|it| absolute(&it)).ok_or(Fault::Unknown),
            "get_env" => arguments.get(1).cloned().ok_or(Fault::Unknown),
            // The evaluator's own start at the top of the workspace.
            "file" | "fileexists" => {
                let Some(file) = arguments.first().and_then(|file| self.locate(file)) else {
                    return Some(Err(Fault::Unknown));
                };
                self.files.evaluator.apply(name, &[Value::text(file)])
            }
            "fileset" | "filebase64" | "templatefile" => Err(Fault::Unknown),
            _ => return None,
        })
    }
}

fn absolute(place: &str) -> Value {
    Value::text(clean_path(&format!("/{place}")))
}
