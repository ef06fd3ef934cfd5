//! Evaluates an expression at a site, with the values that are known so far.

use std::cell::RefCell;
use std::collections::BTreeMap;

use super::frames::{Frame, FrameId, Frames, Site};
use crate::config::{Address, Body, Expr, Reference, Step};
use crate::eval::{self, Evaluator, Scope, Sensitivity, Value, last_steps};
use crate::instances::key::Key;
use crate::instances::outline::{Call, CallId, Outline, output_name};
use crate::schema::{Binding, ModuleSchemas, Schemas};
use crate::source::path;

pub struct Environment<'a> {
    pub outline: &'a Outline<'a>,
    pub evaluator: &'a Evaluator<'a>,
    pub frames: Frames<'a>,
    workspace_name: &'a str,
    schemas: &'a Schemas,
    /// The schemas that each module sees, by its position in the module tree.
    module_schemas: RefCell<BTreeMap<usize, ModuleSchemas<'a>>>,
}

impl<'a> Environment<'a> {
    pub fn new(
        outline: &'a Outline<'a>,
        root: CallId,
        evaluator: &'a Evaluator<'a>,
        schemas: &'a Schemas,
        workspace_name: &'a str,
    ) -> Self {
        let (frames, module_schemas) = (Frames::new(root), RefCell::default());
        Self { outline, evaluator, frames, workspace_name, schemas, module_schemas }
    }

    /// The call that a frame is an instance of.
    pub fn call(&self, frame: FrameId) -> &'a Call<'a> {
        &self.outline.calls[self.frames[frame].call]
    }

    /// The schema of a resource. `None` for any other block, and if the provider has no schema.
    pub fn binding(&self, call: CallId, address: &Address, body: &Body) -> Option<&'a Binding> {
        let Address::Resource(resource) = address else { return None };
        let (call, mut cache) = (&self.outline.calls[call], self.module_schemas.borrow_mut());
        let schemas = cache.entry(call.position).or_insert_with(|| self.schemas.for_module(&call.module.config));
        schemas.resource(resource, body)
    }

    pub fn scope<'s>(&'s self, site: &'s Site) -> impl Scope {
        SiteScope { environment: self, site, each_marks: &Sensitivity::None }
    }

    pub fn evaluate(&self, expr: &Expr, site: &Site) -> eval::Result<Value> {
        self.evaluator.evaluate(expr, &self.scope(site))
    }

    /// An expression that fails gives an unknown value.
    pub fn evaluate_leniently(&self, expr: &Expr, site: &Site) -> Value {
        self.evaluator.evaluate_leniently(expr, &self.scope(site))
    }

    /// The sensitive marks of an expression. `each_marks` are the marks of `each.value`.
    pub fn marks(&self, expr: &Expr, site: &Site, each_marks: &Sensitivity) -> Sensitivity {
        eval::marks_of(self.evaluator, expr, &SiteScope { environment: self, site, each_marks })
    }
}

/// What names mean at one site.
struct SiteScope<'s, 'a> {
    environment: &'s Environment<'a>,
    site: &'s Site,
    each_marks: &'s Sensitivity,
}

/// What the steps after `module.NAME` select.
struct Selection<'a> {
    instances: &'a BTreeMap<Key, FrameId>,
    key: Key,
    /// The number of steps that are left after the name of the output.
    steps_left: usize,
}

impl Scope for SiteScope<'_, '_> {
    fn resolve<'e>(&self, root: &str, steps: &'e [Step]) -> (Value, &'e [Step]) {
        let found = match Reference::of(root, steps) {
            Reference::Declared(address, rest) => match self.frame().values.get(&address) {
                Some(value) => Some((value.clone(), rest.len())),
                None => self.early_output(&address, rest),
            },
            Reference::Provided(root, name, rest) => Some((self.provided(root, name), rest.len())),
            Reference::Itself(_) | Reference::Incomplete => None,
        };
        found.map_or((Value::Unknown, &[]), |(value, left)| (value, last_steps(steps, left)))
    }

    fn sensitivity<'e>(&self, root: &str, steps: &'e [Step]) -> (Sensitivity, &'e [Step]) {
        let found = match Reference::of(root, steps) {
            Reference::Declared(address, rest) if self.frame().values.contains_key(&address) => {
                self.frame().marks.get(&address).map(|marks| (marks, rest.len()))
            }
            Reference::Declared(address, rest) => self.early_marks(&address, rest),
            Reference::Provided("each", "value", rest) => Some((self.each_marks, rest.len())),
            _ => None,
        };
        found.map_or((Sensitivity::None, &[]), |(marks, left)| (marks.clone(), last_steps(steps, left)))
    }
}

impl SiteScope<'_, '_> {
    fn frame(&self) -> &Frame<'_> {
        &self.environment.frames[self.site.frame]
    }

    /// One output can be ready before the rest of its module. Gives its value, and the number of steps that are left.
    fn early_output(&self, address: &Address, steps: &[Step]) -> Option<(Value, usize)> {
        let Selection { instances, key, steps_left } = self.select(address, steps)?;
        let Some(inner) = instances.get(&key) else {
            // Reading an instance that certainly does not exist is an error that `try` can catch. Null gives such an
            // error.
            let is_absent = key != Key::None && !instances.contains_key(&Key::Unknown);
            return (is_absent || instances.is_empty()).then_some((Value::Null, steps.len()));
        };
        let output = Address::Output(output_name(steps)?.to_owned());
        Some((self.environment.frames[*inner].values.get(&output)?.clone(), steps_left))
    }

    fn early_marks(&self, address: &Address, steps: &[Step]) -> Option<(&Sensitivity, usize)> {
        let Selection { instances, key, steps_left } = self.select(address, steps)?;
        let output = Address::Output(output_name(steps)?.to_owned());
        Some((self.environment.frames[*instances.get(&key)?].marks.get(&output)?, steps_left))
    }

    fn select(&self, address: &Address, steps: &[Step]) -> Option<Selection<'_>> {
        let instances = self.frame().children.get(&self.environment.call(self.site.frame).child(address)?)?;
        Some(match steps.split_first()? {
            (Step::Attribute(_), rest) => Selection { instances, key: Key::None, steps_left: rest.len() },
            (index, rest) => {
                Selection { instances, key: Key::of_step(index)?, steps_left: rest.len().saturating_sub(1) }
            }
        })
    }

    /// The value of a name that Terraform provides, such as `count.index`.
    fn provided(&self, root: &str, name: &str) -> Value {
        let Site { frame, key, each } = self.site;
        let folder = |frame: FrameId| self.environment.call(frame).module.folder.as_deref();
        match (root, name, key) {
            ("count", "index", Key::Index(index)) => Value::integer(*index),
            ("each", "key", Key::Name(name)) => Value::Text(name.clone()),
            ("count", "index", Key::Unknown) | ("each", "key", Key::Unknown) => Value::call("key", [each.clone()]),
            ("each", "value", _) => each.clone(),
            ("terraform" | "tofu", "workspace", _) => Value::text(self.environment.workspace_name),
            ("path", "cwd", _) | ("terraform", "applying", _) => Value::named(&format!("{root}.{name}")),
            ("path", "root", _) => Value::text("."),
            ("path", "module", _) if let Some((top, own)) = folder(FrameId::ROOT).zip(folder(*frame)) => {
                Value::text(path::relative(top, own))
            }
            _ => Value::Unknown,
        }
    }
}
