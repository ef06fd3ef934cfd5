//! New names for green's own resources, where blue has the old ones or may have them.

use std::collections::{BTreeMap, BTreeSet};

use md5::{Digest, Md5};

use super::inventory::{Instance, Inventory};
use super::pairing::Pairing;
use super::stack::{Stack, source};
use super::text::quoted;
use crate::catalog;
use crate::config::{Body, Expr, ExprKind, Reference, Step};

/// It keeps shortened names apart.
const HASH_LENGTH: usize = 4;
/// The name of a queue or topic must end so.
const FIFO: &str = ".fifo";

#[derive(Default)]
pub struct Names {
    /// By the block.
    pub renames: BTreeMap<usize, Rename>,
    /// Instances that need another name and cannot be given one.
    pub unresolved: BTreeSet<usize>,
}

pub struct Rename {
    pub argument: &'static str,
    /// As HCL.
    pub expression: String,
    /// Those that are known.
    pub old_names: Vec<String>,
    /// By the instance.
    pub new_names: BTreeMap<usize, String>,
}

/// By family, in lower case. `None` is a name that is not known.
type Taken = BTreeMap<String, BTreeSet<Option<String>>>;

/// How a name is made unique.
struct Scheme {
    separator: &'static str,
    suffix: String,
    limit: usize,
    ending: &'static str,
    /// Only some of the names have the ending, or it is not known which.
    is_mixed: bool,
}

pub fn choose(pairing: &Pairing<'_>, stack: &Stack, suffix: &str) -> Names {
    let (green, taken, mut names) = (pairing.green, [pairing.blue, pairing.green].map(taken_names), Names::default());
    let may_collide = |at: &usize| {
        let (instance, [of_blue, _]) = (&green[*at], &taken);
        let Some((argument, taken)) = instance.setting("name").zip(of_blue.get(&catalog::family(&instance.type_name)))
        else {
            return instance.is_module() && pairing[*at].blue.is_some();
        };
        let is_taken = |name: String| taken.contains(&None) || taken.contains(&Some(name.to_lowercase()));
        instance.sets(argument) && instance.name().is_none_or(is_taken)
    };
    let colliding = BTreeMap::from_iter(
        pairing.own().filter(may_collide).map(|at| (green.block_of(at).address.as_str(), &green[at])),
    );
    for (address, first) in &colliding {
        let argument = first.setting("name").unwrap_or("name");
        let Some((body, written)) =
            stack.declaration(address).and_then(|it| Some((&it.body, value_at(&it.body, argument)?)))
        else {
            continue;
        };
        if follows_other(address, written, &colliding) {
            continue;
        }
        let (shared, own): (Vec<usize>, Vec<usize>) =
            green.block(first.block).instances.iter().partition(|at| pairing.is_shared(**at));
        let old = Vec::from_iter(own.iter().map(|at| green[*at].name()));
        let is_taken = |name: &String| {
            taken
                .iter()
                .filter_map(|it| it.get(&catalog::family(&first.type_name)))
                .any(|it| it.contains(&Some(name.to_lowercase())))
        };
        let suffixes = std::iter::once(suffix.to_owned()).chain((2..100).map(|number| format!("{suffix}{number}")));
        let found = suffixes.map(|suffix| Scheme::new(first, &old, body, written, suffix)).find_map(|scheme| {
            let cut = scheme.cut(&old);
            let new = own.iter().zip(&old).filter_map(|(at, name)| Some((*at, scheme.apply(name.as_ref()?, cut))));
            Some(BTreeMap::from_iter(new)).filter(|new| !new.values().any(is_taken)).map(|new| (scheme, new))
        });
        // In a block that also has shared instances, only the names tell green's own apart.
        let is_told_apart = || {
            let own = BTreeSet::from_iter(&old);
            !own.contains(&None) && shared.iter().all(|at| !own.contains(&green[*at].name()))
        };
        let Some((scheme, new_names)) = found.filter(|_| shared.is_empty() || is_told_apart()) else {
            names.unresolved.extend(own);
            continue;
        };
        let mut expression = match written.as_text() {
            Some(text) => quoted(&scheme.apply(text, scheme.cut(&[Some(text.to_owned())]))),
            _ => scheme.expression(written, &old),
        };
        let old_names = Vec::from_iter(old.into_iter().flatten());
        if !shared.is_empty() {
            let (list, name) = (Vec::from_iter(old_names.iter().map(|it| quoted(it))).join(", "), source(written));
            expression = format!("contains([{list}], {name}) ? {expression} : ({name})");
        }
        names.renames.insert(first.block, Rename { argument, expression, old_names, new_names });
    }
    names
}

fn taken_names(inventory: &Inventory) -> Taken {
    let mut names = Taken::new();
    let mut add = |instance: &Instance| {
        if instance.setting("name").is_some_and(|argument| instance.sets(argument)) {
            names
                .entry(catalog::family(&instance.type_name))
                .or_default()
                .insert(instance.name().map(|it| it.to_lowercase()));
        }
    };
    for instance in &inventory.instances {
        if instance.is_single() { add(instance) } else { instance.members().iter().for_each(&mut add) }
    }
    names
}

pub fn value_at<'a>(body: &'a Body, path: &'a str) -> Option<&'a Expr> {
    match path.split_once('.') {
        Some((block, rest)) => value_at(body.all_blocks().find(|it| it.name() == block)?.content(), rest),
        None => body.value(path),
    }
}

/// A name that is made of another that changes, as a function's log group is, must change only with it.
fn follows_other(block: &str, name: &Expr, renamed: &BTreeMap<&str, &Instance>) -> bool {
    let module = block.rsplitn(3, '.').nth(2).map(|module| format!("{module}.")).unwrap_or_default();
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
    fn new(resource: &Instance, names: &[Option<String>], body: &Body, written: &Expr, suffix: String) -> Self {
        let answers = BTreeSet::from_iter(names.iter().map(|name| Some(name.as_ref()?.ends_with(FIFO))));
        let may_be_asked_for = body.attributes().any(|it| it.name.starts_with("fifo_"));
        let is_fifo = answers == BTreeSet::from([Some(true)])
            || matches!(written.kind, ExprKind::Template(_)) && source(written).ends_with(".fifo\"");
        let is_mixed = !is_fifo && (answers.contains(&Some(true)) || answers.contains(&None) && may_be_asked_for);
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

    /// How much of a name is left, if one of them is too long or may be.
    fn cut(&self, names: &[Option<String>]) -> Option<usize> {
        let room = self.limit.saturating_sub(self.tail(self.ending).len());
        let fits = |name: &Option<String>| match name {
            Some(name) => name.chars().count().saturating_sub(self.ending.len()) <= room,
            None => self.limit == usize::MAX,
        };
        (!names.iter().all(fits)).then(|| room.saturating_sub(HASH_LENGTH))
    }

    fn apply(&self, name: &str, cut: Option<usize>) -> String {
        let (stem, ending) = name.strip_suffix(self.ending).map_or((name, ""), |stem| (stem, self.ending));
        let Some(length) = cut else { return format!("{stem}{}", self.tail(ending)) };
        let hash = format!("{:.HASH_LENGTH$}", hex::encode(Md5::digest(stem)));
        format!("{}{hash}{}", String::from_iter(stem.chars().take(length)), self.tail(ending))
    }

    /// What gives the same as [`Self::apply`].
    fn expression(&self, written: &Expr, all: &[Option<String>]) -> String {
        let name = source(written);
        let tail = match self.is_mixed {
            true => self.tail(&format!("${{endswith({name}, \"{FIFO}\") ? \"{FIFO}\" : \"\"}}")),
            false => self.tail(self.ending),
        };
        let stem = if self.ending.is_empty() { name } else { format!("trimsuffix({name}, \"{FIFO}\")") };
        match (self.cut(all), stem.strip_suffix('"').filter(|_| matches!(written.kind, ExprKind::Template(_)))) {
            (Some(length), _) => {
                format!("\"${{substr({stem}, 0, {length})}}${{substr(md5({stem}), 0, {HASH_LENGTH})}}{tail}\"")
            }
            (None, Some(opening)) => format!("{opening}{tail}\""),
            (None, None) => format!("\"${{{stem}}}{tail}\""),
        }
    }
}
