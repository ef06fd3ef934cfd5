//! Chooses new names for green's own resources, where blue uses the same names or may use them.

use std::collections::{BTreeMap, BTreeSet};

use md5::{Digest, Md5};

use super::expressions::{source, value_at};
use super::inventory::{Instance, Inventory};
use super::pairing::Pairing;
use super::stack::Stack;
use super::text::quoted;
use crate::catalog;
use crate::config::{Body, Expr, ExprKind, Reference, Step};

/// A shortened name gets this many digits of its hash, so that it stays unique.
const HASH_LENGTH: usize = 4;
/// The name of a FIFO queue or topic must have this ending.
const FIFO: &str = ".fifo";

#[derive(Default)]
pub struct Names {
    /// The rename of each block that has one.
    pub renames: BTreeMap<usize, Rename>,
    /// The instances that need a new name, but cannot be given one.
    pub unresolved: BTreeSet<usize>,
}

pub struct Rename {
    pub argument: &'static str,
    /// The new value of the argument, as HCL.
    pub expression: String,
    /// The old names, as far as they are known.
    pub old_names: Vec<String>,
    /// The new name of each instance, as far as it is known.
    pub new_names: BTreeMap<usize, String>,
}

/// The lower-case names that one side uses, by the family of their type. `None` stands for a name that is not known.
struct UsedNames(BTreeMap<String, BTreeSet<Option<String>>>);

/// The name argument of a block, as it is written.
struct WrittenName<'a> {
    argument: &'static str,
    expr: &'a Expr,
    body: &'a Body,
}

/// How a name is made unique.
struct Scheme {
    separator: &'static str,
    suffix: String,
    limit: usize,
    ending: &'static str,
    /// Only some of the names have the ending, or it is not known which do.
    is_mixed: bool,
}

pub fn choose(pairing: &Pairing<'_>, stack: &Stack, suffix: &str) -> Names {
    let (green, mut names) = (pairing.green, Names::default());
    let (used_by_blue, used_by_green) = (UsedNames::of(pairing.blue), UsedNames::of(green));
    let may_collide = |at: &usize| match green[*at].is_module() {
        true => pairing[*at].blue().is_some(),
        false => used_by_blue.may_collide_with(&green[*at]),
    };
    let colliding = pairing.own().filter(may_collide).map(|at| (green.block_of(at).address.as_str(), &green[at]));
    let colliding = BTreeMap::from_iter(colliding);
    for (address, instance) in &colliding {
        let argument = instance.setting("name").unwrap_or("name");
        // A remote module need not have a `name`. A risk tells the user to check its names.
        let Some(body) = stack.declaration(address).map(|declaration| &declaration.body) else { continue };
        let Some(expr) = value_at(body, argument).filter(|expr| !follows_other(address, expr, &colliding)) else {
            continue;
        };
        let is_used = |name: &str| used_by_blue.contains(instance, name) || used_by_green.contains(instance, name);
        match rename_block(pairing, instance, &WrittenName { argument, expr, body }, suffix, is_used) {
            Some(rename) => _ = names.renames.insert(instance.block, rename),
            None => {
                let instances = green.block(instance.block).instances.iter();
                names.unresolved.extend(instances.filter(|at| !pairing.is_shared(**at)));
            }
        }
    }
    names
}

/// Renames green's own instances in the block of `instance`. `None` if no expression can give them unused names.
fn rename_block(
    pairing: &Pairing<'_>,
    instance: &Instance,
    written: &WrittenName<'_>,
    suffix: &str,
    is_used: impl Fn(&str) -> bool,
) -> Option<Rename> {
    let green = pairing.green;
    let (shared, own): (Vec<usize>, Vec<usize>) =
        green.block(instance.block).instances.iter().partition(|at| pairing.is_shared(**at));
    let old = Vec::from_iter(own.iter().map(|at| green[*at].name()));
    // In a block that also has shared instances, the new expression can tell green's own apart only by their names.
    let own_names = BTreeSet::from_iter(&old);
    if shared.iter().any(|at| own_names.contains(&None) || own_names.contains(&green[*at].name())) {
        return None;
    }

    let mut suffixes = std::iter::once(suffix.to_owned()).chain((2..100).map(|number| format!("{suffix}{number}")));
    let (scheme, new_names) = suffixes.find_map(|suffix| {
        let scheme = Scheme::new(instance, &old, written, suffix);
        let length = scheme.shortened_length(&old);
        let new = own.iter().zip(&old).filter_map(|(at, name)| Some((*at, scheme.apply(name.as_ref()?, length))));
        let new = BTreeMap::from_iter(new);
        (!new.values().any(|name| is_used(name))).then_some((scheme, new))
    })?;
    let mut expression = match written.expr.as_text() {
        Some(text) => quoted(&scheme.apply(text, scheme.shortened_length(&[Some(text.to_owned())]))),
        None => scheme.expression(written.expr, &old),
    };
    let old_names = Vec::from_iter(old.into_iter().flatten());
    if !shared.is_empty() {
        let list = Vec::from_iter(old_names.iter().map(|name| quoted(name))).join(", ");
        let name = source(written.expr);
        expression = format!("contains([{list}], {name}) ? {expression} : ({name})");
    }
    Some(Rename { argument: written.argument, expression, old_names, new_names })
}

impl UsedNames {
    fn of(inventory: &Inventory) -> Self {
        let mut names = BTreeMap::<_, BTreeSet<_>>::new();
        for instance in &inventory.instances {
            for member in instance.members().iter().filter(|member| sets_name(member)) {
                let name = member.name().map(|name| name.to_lowercase());
                names.entry(catalog::family(&member.type_name)).or_default().insert(name);
            }
        }
        Self(names)
    }

    fn of_family(&self, instance: &Instance) -> Option<&BTreeSet<Option<String>>> {
        self.0.get(&catalog::family(&instance.type_name))
    }

    fn contains(&self, instance: &Instance, name: &str) -> bool {
        self.of_family(instance).is_some_and(|used| used.contains(&Some(name.to_lowercase())))
    }

    /// A name that is not known may be equal to any other.
    fn may_collide_with(&self, instance: &Instance) -> bool {
        let Some(used) = self.of_family(instance).filter(|_| sets_name(instance)) else { return false };
        used.contains(&None) || instance.name().is_none_or(|name| used.contains(&Some(name.to_lowercase())))
    }
}

fn sets_name(instance: &Instance) -> bool {
    instance.setting("name").is_some_and(|argument| instance.sets(argument))
}

/// Whether a name is built from another name that changes, as the name of a function's log group is. Such a name gets
/// no suffix of its own.
fn follows_other(block: &str, name: &Expr, renamed: &BTreeMap<&str, &Instance>) -> bool {
    let module = block.rsplitn(3, '.').nth(2).map_or(String::new(), |module| format!("{module}."));
    name.contains(|expr| match expr.reference(&[]) {
        Some(Reference::Declared(address, steps)) => {
            renamed.get(format!("{module}{address}").as_str()).is_some_and(|other| {
                other.setting("name").is_some_and(|name| steps.last().and_then(Step::as_attribute) == Some(name))
            })
        }
        _ => false,
    })
}

impl Scheme {
    fn new(resource: &Instance, names: &[Option<String>], written: &WrittenName<'_>, suffix: String) -> Self {
        let has_ending = BTreeSet::from_iter(names.iter().map(|name| Some(name.as_ref()?.ends_with(FIFO))));
        let has_fifo_argument = written.body.attributes().any(|attribute| attribute.name.starts_with("fifo_"));
        let is_fifo = has_ending == BTreeSet::from([Some(true)])
            || matches!(written.expr.kind, ExprKind::Template(_)) && source(written.expr).ends_with(".fifo\"");
        let is_mixed =
            !is_fifo && (has_ending.contains(&Some(true)) || has_ending.contains(&None) && has_fifo_argument);
        Self {
            separator: resource.setting("join").unwrap_or("-"),
            suffix,
            limit: resource.setting("limit").and_then(|limit| limit.parse().ok()).unwrap_or(usize::MAX),
            ending: if is_fifo || is_mixed { FIFO } else { "" },
            is_mixed,
        }
    }

    fn tail(&self, ending: &str) -> String {
        format!("{}{}{ending}", self.separator, self.suffix)
    }

    /// The length to which the names are shortened, if one of them is too long or may be.
    fn shortened_length(&self, names: &[Option<String>]) -> Option<usize> {
        let room = self.limit.saturating_sub(self.tail(self.ending).len());
        let fits = |name: &Option<String>| match name {
            Some(name) => name.chars().count().saturating_sub(self.ending.len()) <= room,
            None => self.limit == usize::MAX,
        };
        (!names.iter().all(fits)).then(|| room.saturating_sub(HASH_LENGTH))
    }

    fn apply(&self, name: &str, shortened_length: Option<usize>) -> String {
        let (stem, ending) = name.strip_suffix(self.ending).map_or((name, ""), |stem| (stem, self.ending));
        let Some(length) = shortened_length else { return format!("{stem}{}", self.tail(ending)) };
        let hash = format!("{:.HASH_LENGTH$}", hex::encode(Md5::digest(stem)));
        format!("{}{hash}{}", String::from_iter(stem.chars().take(length)), self.tail(ending))
    }

    /// An HCL expression that computes the same name as [`Self::apply`].
    fn expression(&self, written: &Expr, names: &[Option<String>]) -> String {
        let name = source(written);
        let tail = match self.is_mixed {
            true => self.tail(&format!("${{endswith({name}, \"{FIFO}\") ? \"{FIFO}\" : \"\"}}")),
            false => self.tail(self.ending),
        };
        let stem = if self.ending.is_empty() { name } else { format!("trimsuffix({name}, \"{FIFO}\")") };
        match (
            self.shortened_length(names),
            stem.strip_suffix('"').filter(|_| matches!(written.kind, ExprKind::Template(_))),
        ) {
            (Some(length), _) => {
                format!("\"${{substr({stem}, 0, {length})}}${{substr(md5({stem}), 0, {HASH_LENGTH})}}{tail}\"")
            }
            (None, Some(opening)) => format!("{opening}{tail}\""),
            (None, None) => format!("\"${{{stem}}}{tail}\""),
        }
    }
}
