//! Finds which instances each instance reads, and in which argument.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::{Dependency, Instance, Inventory, Reading};
use crate::eval::{Operator, Value};
use crate::instances::Key;
use crate::migrate::values::{is_within, values_at, walk};
use crate::source::{Code, Diagnostic, limits};

/// These attributes change only when the resource is replaced.
const STABLE_ATTRIBUTES: [&str; 8] = ["id", "arn", "name", "self_link", "zone_id", "url", "email", "metadata"];

struct Linker<'a> {
    inventory: &'a Inventory,
    by_id: BTreeMap<Rc<str>, usize>,
    /// The key includes the block, because resources of different types may have the same name.
    by_name: BTreeMap<(usize, String), usize>,
    by_keys: BTreeMap<(usize, &'a [Key]), usize>,
}

/// What one argument is made of.
#[derive(Default)]
struct Content {
    references: Vec<(usize, Reading)>,
    texts: Vec<Rc<str>>,
    data_sources: BTreeSet<Rc<str>>,
}

/// Gives each instance its dependencies. The blocks must already have theirs.
pub fn link(inventory: &mut Inventory) -> Result<(), Diagnostic> {
    let (linker, mut budget, mut all) = (Linker::new(inventory), limits::GRAPH_EDGES, Vec::new());
    for at in inventory.indices() {
        let (dependencies, work) = linker.dependencies(at);
        budget = budget.checked_sub(work).ok_or_else(too_many_dependencies)?;
        all.push(dependencies);
    }
    for (instance, dependencies) in inventory.instances.iter_mut().zip(all) {
        instance.dependencies = dependencies;
    }
    Ok(())
}

pub fn too_many_dependencies() -> Diagnostic {
    let message = format!("The resources have more than {} dependencies.", limits::GRAPH_EDGES);
    Diagnostic::error(Code::TooManyDependencies, None, message, "Migrate a part of the stack at a time.")
}

impl<'a> Linker<'a> {
    fn new(inventory: &'a Inventory) -> Self {
        let (mut by_id, mut by_name, mut by_keys) = (BTreeMap::new(), BTreeMap::new(), BTreeMap::new());
        for (at, instance) in inventory.instances.iter().enumerate() {
            let name = instance.name();
            // A part often has the ID of its owner, so its ID does not identify it.
            if !instance.has("owner") || instance.has("switch") || instance.has("range") {
                let objects = instance.objects.iter();
                let ids =
                    objects.flat_map(|object| ["id", "arn"].map(|path| values_at(&object.values, path))).flatten();
                let ids = ids.filter_map(|id| id.to_text().ok()).filter(|id| Some(&**id) != name.as_deref());
                by_id.extend(ids.map(|id| (id, at)));
            }
            by_name.extend(name.map(|name| ((instance.block, name), at)));
            by_keys.insert((instance.block, instance.keys.as_slice()), at);
        }
        Self { inventory, by_id, by_name, by_keys }
    }

    /// Returns the dependencies of an instance, and the number of steps that it took to find them.
    fn dependencies(&self, at: usize) -> (Vec<Dependency>, usize) {
        let (instance, mut contents) = (&self.inventory[at], Vec::<(Rc<str>, Content)>::new());
        let recorded = instance.objects.iter().map(|it| &it.values).filter(|_| instance.arguments.is_none());
        for whole in instance.arguments.iter().map(|it| &it.values).chain(recorded) {
            walk(whole, &mut String::new(), &mut |path, value| {
                let mut content = Content::default();
                self.read(value, Reading::Stable, &mut content);
                contents.extend(
                    (!content.references.is_empty() || !content.texts.is_empty()).then(|| (path.into(), content)),
                );
            });
        }
        let mut dependencies = BTreeSet::new();
        for (path, content) in &contents {
            let by_id = content.texts.iter().filter_map(|text| Some((*self.by_id.get(text)?, Reading::Stable)));
            let found = content.references.iter().copied().chain(by_id);
            dependencies.extend(found.map(|(instance, reading)| Dependency {
                instance,
                argument: Rc::clone(path),
                reading,
            }));
        }
        let block = self.inventory.block_of(at);
        for (needed, argument) in &block.dependencies {
            let nearest = self.nearest(instance, *needed);
            dependencies.extend(nearest.map(|instance| Dependency {
                instance,
                argument: Rc::clone(argument),
                reading: Reading::Order,
            }));
            let is_general = matches!(&**argument, "" | "for_each");
            for (path, content) in contents.iter().filter(|(path, _)| is_general || is_within(path, argument)) {
                let named = content.texts.iter().flat_map(|text| self.named(text, *needed, nearest));
                dependencies.extend(named.map(|instance| Dependency {
                    instance,
                    argument: Rc::clone(path),
                    reading: Reading::Name,
                }));
            }
        }
        let work = dependencies.len()
            + block.dependencies.len()
            + contents.iter().map(|(_, content)| content.data_sources.len()).sum::<usize>();
        (dependencies.into_iter().filter(|dependency| dependency.instance != at).collect(), work)
    }

    fn read(&self, value: &Value, reading: Reading, content: &mut Content) {
        let Some(term) = value.term() else {
            match value {
                Value::Text(text) => content.texts.push(Rc::clone(text)),
                Value::Sequence(_, items) => items.content.iter().for_each(|it| self.read(it, reading, content)),
                Value::Mapping(_, entries) => entries.content.values().for_each(|it| self.read(it, reading, content)),
                _ => {}
            }
            return;
        };
        match (&term.operator, term.operands.as_slice()) {
            (Operator::Name(address), _) => {
                content.references.extend(self.inventory.find(address).map(|instance| (instance, reading)));
                if let Some(arguments) = self.inventory.data_sources.get(&**address)
                    && content.data_sources.insert(Rc::clone(address))
                {
                    self.read(arguments, Reading::Computed, content);
                }
            }
            (Operator::Step, [whole, Value::Text(name)]) => {
                let is_instance = whole.term().is_some_and(|it| matches!(it.operator, Operator::Name(_)));
                let may_change = is_instance && !STABLE_ATTRIBUTES.contains(&&**name);
                self.read(whole, if may_change { Reading::Computed } else { reading }, content);
            }
            (_, operands) => operands.iter().for_each(|operand| self.read(operand, reading, content)),
        }
    }

    /// The instance of `block` that `instance` most likely means: the only one, the one with the same keys, or the only
    /// one in the same module instance.
    fn nearest(&self, instance: &Instance, block: usize) -> Option<usize> {
        if let [only] = self.inventory.block(block).instances.as_slice() {
            return Some(*only);
        }
        let in_module = [instance.keys.split_last()?.1, &[Key::None]].concat();
        [instance.keys.as_slice(), &in_module].into_iter().find_map(|keys| self.by_keys.get(&(block, keys)).copied())
    }

    /// The instances of a block whose names are in a text.
    fn named(&self, text: &str, block: usize, nearest: Option<usize>) -> Vec<usize> {
        if !self.inventory.block(block).instances.first().is_some_and(|first| self.inventory[*first].has("name")) {
            return Vec::new();
        }
        let words =
            text.split(|character: char| !character.is_alphanumeric() && !"-_.".contains(character)).chain([text]);
        let whole = Vec::from_iter(words.filter_map(|word| self.by_name.get(&(block, word.to_owned())).copied()));
        let is_inside = |at: &usize| self.inventory[*at].name().is_some_and(|name| text.contains(&name));
        if whole.is_empty() { nearest.filter(is_inside).into_iter().collect() } else { whole }
    }
}
