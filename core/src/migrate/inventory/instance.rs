//! One instance: what its configuration says, and what runs.

use std::rc::Rc;

use super::{MODULE, Need, Place};
use crate::catalog::{self, Role, TypeInfo};
use crate::eval::Value;
use crate::graph::{Arguments, Key};
use crate::migrate::values::{overlap, values_at};

#[derive(Default, Clone)]
pub struct Instance {
    /// It leaves out the keys that are not known.
    pub address: String,
    pub block: usize,
    pub type_name: Rc<str>,
    pub info: Option<&'static TypeInfo>,
    /// One for each module around it, and its own.
    pub keys: Vec<Key>,
    /// `None` if there is no configuration for it.
    pub arguments: Option<Arguments>,
    /// What a state or a template records. A remote module has many, as has a block whose keys are not known.
    pub objects: Vec<Object>,
    pub place: Rc<Place>,
    /// Its block has `prevent_destroy`.
    pub prevents_destroy: bool,
    /// The tags or labels that its provider adds.
    pub default_tags: Value,
    pub needs: Vec<Need>,
}

#[derive(Clone)]
pub struct Object {
    pub address: String,
    pub type_name: Rc<str>,
    /// An attribute that is absent is not known.
    pub values: Value,
    /// The paths of those that are marked sensitive.
    pub sensitive: Vec<String>,
}

impl Instance {
    pub(super) fn new(address: String, type_name: &str, keys: Vec<Key>) -> Self {
        Self { address, type_name: type_name.into(), info: catalog::lookup(type_name), keys, ..Self::default() }
    }

    /// It is known by its attributes alone.
    pub(super) fn of_object(object: Object, keys: Vec<Key>) -> Self {
        let place = Rc::new(Place::default().with_recorded(&object.values));
        Self { place, objects: vec![object.clone()], ..Self::new(object.address, &object.type_name, keys) }
    }

    pub fn is_module(&self) -> bool {
        &*self.type_name == MODULE
    }

    /// Otherwise it stands for any number of objects.
    pub fn is_single(&self) -> bool {
        !self.is_module() && !self.keys.contains(&Key::Unknown)
    }

    pub fn role(&self) -> Option<Role> {
        Some(self.info?.role)
    }

    pub fn setting(&self, key: &str) -> Option<&'static str> {
        self.info?.get(key)
    }

    pub fn settings(&self, key: &str) -> impl Iterator<Item = &'static str> + use<> {
        self.info.map(|info| info.list(key)).into_iter().flatten()
    }

    pub fn has(&self, flag: &str) -> bool {
        self.info.is_some_and(|info| info.has(flag))
    }

    /// A type that is not known may hold data too.
    pub fn may_hold_data(&self) -> bool {
        matches!(self.role(), Some(Role::Data) | None) || self.has("stores")
    }

    /// Only the user's verdict lets a plan delete or replace it.
    pub fn is_protected(&self) -> bool {
        self.may_hold_data() || self.role() == Some(Role::Anchor) || self.prevents_destroy || self.has("protected")
    }

    /// The needs that give it a value, and not only an order.
    pub fn inputs(&self) -> impl Iterator<Item = &Need> {
        self.needs.iter().filter(|need| need.is_read())
    }

    pub fn object(&self) -> Option<&Object> {
        self.objects.first().filter(|_| self.is_single())
    }

    /// What its configuration sets at a path, or without one, what is recorded.
    pub fn configured(&self, path: &str) -> Vec<&Value> {
        let whole = self.arguments.as_ref().map(|it| &it.values).or(self.object().map(|it| &it.values));
        whole.map(|whole| values_at(whole, path)).unwrap_or_default()
    }

    /// What is recorded at a path, or else what is configured.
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

    /// All that is at a path, if it is known and may be written into a plan.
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

    /// The one that no other resource of its type can have.
    pub fn name(&self) -> Option<String> {
        self.text(self.setting("name")?)
    }

    /// What tells it from others of its type, where that is not a unique name.
    pub fn identity(&self) -> Option<String> {
        let word = |path| Some(self.text(path)?.trim_end_matches('.').to_lowercase());
        let words: Vec<String> = self.settings("match").map(word).collect::<Option<_>>()?;
        Some(words.join(" ")).filter(|words| !words.is_empty())
    }

    /// The same instance at another address.
    pub fn at(&self, address: String) -> Self {
        Self { address, ..self.clone() }
    }

    pub fn argument_names(&self) -> impl Iterator<Item = &str> {
        self.arguments.iter().flat_map(|it| it.values.entries()).flat_map(|all| all.keys()).map(|name| &**name)
    }

    /// How commands on a state name it.
    pub fn state_addresses(&self) -> Vec<&str> {
        match self.objects.is_empty() {
            true => vec![&self.address],
            false => self.objects.iter().map(|object| object.address.as_str()).collect(),
        }
    }

    /// One instance for each object that it stands for.
    pub fn members(&self) -> Vec<Self> {
        if self.is_single() || self.objects.is_empty() {
            return vec![self.clone()];
        }
        let member = |object: &Object| Self {
            place: Rc::new(self.place.with_recorded(&object.values)),
            ..Self::of_object(object.clone(), Vec::new())
        };
        self.objects.iter().map(member).collect()
    }
}
