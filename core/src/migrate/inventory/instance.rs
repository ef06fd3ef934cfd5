//! One resource instance: what its configuration sets, and what is recorded of the running object.

use std::borrow::Cow;
use std::rc::Rc;

use super::dependency::Dependency;
use super::place::Place;
use crate::catalog::{self, Role, TypeInfo};
use crate::eval::Value;
use crate::instances::{Arguments, Key};
use crate::migrate::moves::without_keys;
use crate::migrate::plan::{Expected, Operation};
use crate::migrate::values::{overlap, values_at};

/// The type name of an instance that stands for a whole remote module.
pub const MODULE: &str = "module";

#[derive(Default, Clone)]
pub struct Instance {
    /// The address leaves out the keys that are not known.
    pub address: String,
    pub block: usize,
    pub type_name: Rc<str>,
    pub info: Option<&'static TypeInfo>,
    /// One key for each module around the instance, and then its own.
    pub keys: Vec<Key>,
    /// `None` if the instance has no configuration.
    pub arguments: Option<Arguments>,
    /// The objects that a state or a template records. A remote module can have many, and so can a block whose keys are
    /// not known.
    pub objects: Vec<Object>,
    pub place: Rc<Place>,
    /// Its block has `prevent_destroy`.
    pub prevents_destroy: bool,
    /// The tags or labels that its provider adds.
    pub default_tags: Value,
    pub dependencies: Vec<Dependency>,
}

#[derive(Clone)]
pub struct Object {
    pub address: String,
    pub type_name: Rc<str>,
    /// An attribute that is absent here is not known.
    pub values: Value,
    /// The paths of the attributes that are marked as sensitive.
    pub sensitive: Vec<String>,
}

impl Instance {
    pub(super) fn new(address: String, type_name: &str, keys: Vec<Key>) -> Self {
        Self { address, type_name: type_name.into(), info: catalog::lookup(type_name), keys, ..Self::default() }
    }

    /// An instance that has no configuration, and is known only by its recorded attributes.
    pub(super) fn of_object(object: Object, keys: Vec<Key>) -> Self {
        let place = Rc::new(Place::default().with_recorded(&object.values));
        Self { place, objects: vec![object.clone()], ..Self::new(object.address, &object.type_name, keys) }
    }

    pub fn is_module(&self) -> bool {
        &*self.type_name == MODULE
    }

    /// Whether it is exactly one resource. A remote module, or an instance with an unknown key, stands for any number
    /// of them.
    pub fn is_single(&self) -> bool {
        !self.is_module() && !self.keys.contains(&Key::Unknown)
    }

    /// The keys of the modules around the instance.
    pub fn module_keys(&self) -> impl Iterator<Item = &Key> {
        self.keys.iter().rev().skip(1)
    }

    pub fn role(&self) -> Option<Role> {
        Some(self.info?.role)
    }

    /// The value of a key in the type's row of `assets/types/resources.txt`.
    pub fn setting(&self, key: &str) -> Option<&'static str> {
        self.info?.get(key)
    }

    /// The same for a key whose value is a list.
    pub fn settings(&self, key: &str) -> impl Iterator<Item = &'static str> + use<> {
        self.info.map(|info| info.list(key)).into_iter().flatten()
    }

    /// Whether the type's row has this flag or key.
    pub fn has(&self, flag: &str) -> bool {
        self.info.is_some_and(|info| info.has(flag))
    }

    /// A type that is not in the table may hold data too.
    pub fn may_hold_data(&self) -> bool {
        matches!(self.role(), Some(Role::Data) | None) || self.has("stores")
    }

    /// Whether it may be deleted or replaced only by the user's verdict.
    pub fn is_protected(&self) -> bool {
        self.may_hold_data() || self.role() == Some(Role::Anchor) || self.prevents_destroy || self.has("protected")
    }

    /// The dependencies that give it a value, and not only an order.
    pub fn inputs(&self) -> impl Iterator<Item = &Dependency> {
        self.dependencies.iter().filter(|dependency| dependency.is_read())
    }

    pub fn object(&self) -> Option<&Object> {
        self.objects.first().filter(|_| self.is_single())
    }

    /// The values that its configuration sets at a path. Without a configuration, they are the recorded ones.
    pub fn configured(&self, path: &str) -> Vec<&Value> {
        let whole = self.arguments.as_ref().map(|it| &it.values).or(self.object().map(|it| &it.values));
        whole.map(|whole| values_at(whole, path)).unwrap_or_default()
    }

    /// The recorded values at a path, or else the configured ones.
    pub fn values(&self, path: &str) -> Vec<&Value> {
        let recorded = self.object().map(|object| values_at(&object.values, path));
        recorded.filter(|all| !all.is_empty()).unwrap_or_else(|| self.configured(path))
    }

    pub fn sets(&self, path: &str) -> bool {
        !self.values(path).is_empty()
    }

    pub fn is_secret(&self, path: &str) -> bool {
        let configured = self.arguments.iter().flat_map(|it| it.hidden.marked.iter());
        configured.chain(self.objects.iter().flat_map(|it| &it.sensitive)).any(|secret| overlap(path, secret))
    }

    /// The values at a path, if all are known and none is secret.
    pub fn known(&self, path: &str) -> Option<Vec<&Value>> {
        let is_plain = |all: &Vec<&Value>| !all.is_empty() && all.iter().all(|it| it.is_known());
        Some(self.values(path)).filter(is_plain).filter(|_| !self.is_secret(path))
    }

    pub fn texts(&self, path: &str) -> Vec<String> {
        self.known(path).into_iter().flatten().filter_map(|it| Some(it.to_text().ok()?.to_string())).collect()
    }

    pub fn text(&self, path: &str) -> Option<String> {
        self.texts(path).pop()
    }

    /// The name that no other resource of its type can have.
    pub fn name(&self) -> Option<String> {
        self.text(self.setting("name")?)
    }

    /// The attributes that tell it from others of its type, for a type that has no unique name.
    pub fn identity(&self) -> Option<String> {
        let word = |path| Some(self.text(path)?.trim_end_matches('.').to_lowercase());
        let words: Vec<String> = self.settings("match").map(word).collect::<Option<_>>()?;
        Some(words.join(" ")).filter(|words| !words.is_empty())
    }

    /// The same instance at another address.
    pub fn with_address(&self, address: String) -> Self {
        Self { address, ..self.clone() }
    }

    pub fn argument_names(&self) -> impl Iterator<Item = &str> {
        self.arguments.iter().flat_map(|it| it.values.entries()).flat_map(|all| all.keys()).map(|name| &**name)
    }

    /// The addresses by which `state` commands name it.
    pub fn state_addresses(&self) -> Vec<&str> {
        match self.objects.is_empty() {
            true => vec![&self.address],
            false => self.objects.iter().map(|object| object.address.as_str()).collect(),
        }
    }

    /// One instance for each object that it stands for.
    pub fn members(&self) -> Cow<'_, [Self]> {
        if self.is_single() || self.objects.is_empty() {
            return Cow::Borrowed(std::slice::from_ref(self));
        }
        let member = |object: &Object| Self {
            place: Rc::new(self.place.with_recorded(&object.values)),
            ..Self::of_object(object.clone(), Vec::new())
        };
        self.objects.iter().map(member).collect()
    }

    /// The expectation that a plan does this to the instance.
    pub fn expected(&self, operation: Operation) -> Expected {
        self.expected_at(operation, &self.address)
    }

    /// The same at another address. If the instance stands for any number of objects, the operation is optional, and
    /// covers each of them.
    pub fn expected_at(&self, operation: Operation, address: &str) -> Expected {
        let has_unknown_module = self.module_keys().any(|key| *key == Key::Unknown);
        let address = if has_unknown_module { &without_keys(address) } else { address };
        Expected { is_optional: !self.is_single(), ..Expected::required(operation, address) }
    }
}
