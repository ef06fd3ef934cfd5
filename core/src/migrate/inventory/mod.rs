//! The resources of one side, whatever told of them.

pub mod cloudformation;
mod configuration;
mod serving;
mod state;

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::stack::Stack;
use super::{Blue, Options, cost};
use crate::catalog::{self, TypeInfo};
use crate::graph::{self, Arguments, Key};
use crate::input::is_configuration_file;
use crate::schema::Schemas;
use crate::source::{Diagnostic, Workspace, decode, path};
use cloudformation::Template;
use state::State;

/// The type of a resource that stands for a whole remote module.
const MODULE: &str = "module";

/// It has no block without an instance.
#[derive(Default)]
pub struct Inventory {
    pub resources: Vec<Resource>,
    /// Those that provider configurations read.
    pub configuring: BTreeSet<usize>,
    /// Those that the root's outputs read.
    pub exported: BTreeSet<usize>,
}

/// A block, or a remote module.
pub struct Resource {
    pub address: String,
    pub type_name: String,
    pub info: Option<&'static TypeInfo>,
    /// Of a remote module, those of all its resources.
    pub instances: Vec<Instance>,
    /// Otherwise one instance stands for however many there are.
    pub is_counted: bool,
    pub needs: Vec<Need>,
    /// The same on both sides if the block and all the values that it reads are.
    pub fingerprint: Option<u64>,
    owner: std::cell::OnceCell<Option<usize>>,
}

#[derive(Clone)]
pub struct Instance {
    pub address: String,
    pub type_name: String,
    pub keys: Vec<Key>,
    pub attributes: Arguments,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Need {
    pub resource: usize,
    /// `None` if it is not known.
    pub argument: Option<std::rc::Rc<str>>,
}

/// What manages blue.
pub enum Origin {
    /// With the path of its state, if that was given as a state file.
    Configuration(Box<Stack>, Option<String>),
    State(Option<String>),
    Template(Template),
    Nothing,
}

/// What a file that is no configuration can be to a migration.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    State,
    Plan,
    Template,
    StackResources,
    Estimate,
    Prices,
    Verdicts,
}

/// A guess, which the file's reader then confirms or refuses.
pub fn role_of_file(file: &str, bytes: &[u8]) -> Option<Role> {
    let name = path::file_name(file).to_lowercase();
    let is_data = [".json", ".yaml", ".yml", ".template", ".csv"].iter().any(|ending| name.ends_with(ending));
    let is_record = graph::is_record(&name, bytes);
    let text = (is_data || is_record).then(|| decode(bytes).unwrap_or_default())?;
    Some(match text {
        _ if is_record && text.contains("\"planned_values\"") => Role::Plan,
        _ if is_record => Role::State,
        _ if is_configuration_file(&name) => return None,
        _ if text.contains("\"PhysicalResourceId\"") => Role::StackResources,
        _ if text.contains("Resources") && text.contains("AWS::") => Role::Template,
        _ if text.contains("\"projects\"") && text.contains("\"totalMonthlyCost\"") => Role::Estimate,
        _ if cost::is_price_table(&text) => Role::Prices,
        _ if text.contains("\"verdicts\"") && text.contains("\"version\"") => Role::Verdicts,
        _ => return None,
    })
}

pub fn of_blue(
    workspace: &dyn Workspace,
    blue: Blue<'_>,
    green: &Inventory,
    schemas: &Schemas,
    options: &Options,
    warnings: &mut Vec<Diagnostic>,
) -> Result<(Origin, Inventory), Diagnostic> {
    match blue {
        Blue::Configuration(configuration) => {
            let stack = Stack::prepare("Blue", workspace, configuration, schemas, options, warnings)?;
            let beside = super::roots::local_state(&stack, options).filter(|file| workspace.kind(file).is_some());
            let file = options.blue_state.clone().or(beside);
            let state = file.as_ref().map(|file| State::read(workspace, file)).transpose()?;
            let file = file.filter(|_| state.as_ref().is_some_and(|state| state.is_stored));
            let inventory = Inventory::of_stack(&stack, state, warnings)?;
            Ok((Origin::Configuration(stack.into(), file), inventory))
        }
        Blue::File(file) if graph::is_record_at(workspace, file) => {
            let state = State::read(workspace, file)?;
            let modules = green.resources.iter().filter(|it| it.is_module()).map(|it| it.address.as_str()).collect();
            Ok((Origin::State(state.is_stored.then(|| file.to_owned())), state.into_inventory(&modules)))
        }
        Blue::File(file) => {
            let template = Template::read(workspace, file, options.blue_state.as_deref())?;
            let inventory = template.inventory(warnings);
            Ok((Origin::Template(template), inventory))
        }
        Blue::Serving(places) => Ok((Origin::Nothing, serving::inventory(places, green)?)),
    }
}

impl Origin {
    pub fn has_state(&self) -> bool {
        matches!(self, Self::Configuration(..) | Self::State(_))
    }
}

impl Inventory {
    /// These, and all that they need.
    pub fn closure(&self, roots: impl IntoIterator<Item = usize>) -> BTreeSet<usize> {
        let (mut reached, mut pending) = (BTreeSet::new(), Vec::from_iter(roots));
        while let Some(resource) = pending.pop() {
            if reached.insert(resource) {
                pending.extend(self[resource].needs.iter().map(|need| need.resource));
            }
        }
        reached
    }

    pub fn indices(&self) -> std::ops::Range<usize> {
        0..self.resources.len()
    }

    /// What it is a part of, or lies in.
    pub fn owner(&self, resource: usize) -> Option<usize> {
        let (part, argument) = (&self[resource], self[resource].setting("owner")?);
        let named = part.needs.iter().filter(|need| need.argument.as_deref().is_none_or(|it| it == argument));
        // A state does not say which argument it is, so the type that is most alike is taken.
        let likeness = |need: &&Need| {
            part.type_name.bytes().zip(self[need.resource].type_name.bytes()).take_while(|(a, b)| a == b).count()
        };
        *part.owner.get_or_init(|| named.max_by_key(likeness).map(|need| need.resource))
    }
}

impl std::ops::Index<usize> for Inventory {
    type Output = Resource;

    #[expect(clippy::indexing_slicing, reason = "only this inventory gives out positions")]
    fn index(&self, resource: usize) -> &Resource {
        &self.resources[resource]
    }
}

impl Resource {
    fn new(address: String, type_name: &str, instances: Vec<Instance>) -> Self {
        let is_counted = !instances.iter().any(|instance| instance.keys.contains(&Key::Unknown));
        let (type_name, info) = (type_name.to_owned(), catalog::lookup(type_name));
        Self {
            address,
            type_name,
            info,
            instances,
            is_counted,
            needs: Vec::new(),
            fingerprint: None,
            owner: Default::default(),
        }
    }

    pub fn is_module(&self) -> bool {
        self.type_name == MODULE
    }

    /// A remote module has the most delicate role of its resources.
    pub fn role(&self) -> Option<catalog::Role> {
        use catalog::Role::{Anchor, Compute, Data};
        if !self.is_module() {
            return Some(self.info?.role);
        }
        let roles = Vec::from_iter(self.instances.iter().map(|it| Some(it.info()?.role)));
        [Some(Data), Some(Anchor), None].into_iter().find(|role| roles.contains(role)).unwrap_or(Some(Compute))
    }

    pub fn setting(&self, key: &str) -> Option<&'static str> {
        self.info?.get(key)
    }

    pub fn has(&self, flag: &str) -> bool {
        self.info.is_some_and(|info| info.has(flag))
    }

    /// Those that give it a value, and not only an order.
    pub fn inputs(&self) -> impl Iterator<Item = &Need> {
        let is_order =
            |need: &&Need| matches!(need.argument.as_deref(), Some("" | "depends_on" | "provider" | "providers"));
        self.needs.iter().filter(move |need| !is_order(need))
    }
}

impl Instance {
    /// Of a side where nothing is repeated.
    fn lone(address: &str, type_name: &str, attributes: Arguments) -> Self {
        Self { address: address.to_owned(), type_name: type_name.to_owned(), keys: vec![Key::None], attributes }
    }

    pub fn info(&self) -> Option<&'static TypeInfo> {
        catalog::lookup(&self.type_name)
    }

    pub fn known(&self, attribute: &str) -> Option<&Json> {
        self.attributes.get(attribute).filter(|value| !value.is_null())
    }

    /// A known attribute, or each item of it.
    pub fn texts(&self, attribute: &str) -> Vec<String> {
        let text = |value: &Json| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        match self.known(attribute) {
            Some(Json::Array(items)) => items.iter().map(text).collect(),
            value => value.map(text).into_iter().collect(),
        }
    }

    pub fn text(&self, attribute: &str) -> Option<String> {
        self.texts(attribute).pop()
    }

    /// The one that no other resource of its type can have.
    pub fn name(&self) -> Option<String> {
        self.text(self.info()?.get("name")?)
    }

    /// `None` if some part of it is not known.
    pub fn import_id(&self) -> Option<String> {
        let mut pieces = self.info().map_or("{id}", TypeInfo::import_id).split('{');
        let mut id = pieces.next().filter(|opening| opening.is_empty())?.to_owned();
        for (names, rest) in pieces.filter_map(|piece| piece.split_once('}')) {
            if names.split('|').any(|name| self.attributes.get(name).is_some_and(Json::is_null)) {
                return None;
            }
            let words = |name: &str| {
                if self.known(name) == Some(&Json::Bool(true)) { vec![name.to_owned()] } else { self.texts(name) }
            };
            let words = Vec::from_iter(names.split('|').flat_map(words).filter(|word| word != "false"));
            id += &(Some(words.join("_")).filter(|it| !it.is_empty())? + rest);
        }
        Some(id)
    }
}
