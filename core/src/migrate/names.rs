//! New names for green's own resources, where blue has the old ones or may have them.

use std::collections::{BTreeMap, BTreeSet};

use md5::{Digest, Md5};

use super::inventory::Resource;
use super::matching::Matching;
use super::stack::{Stack, source};
use super::text::quoted;
use crate::catalog;
use crate::config::{Body, Expr, ExprKind, Reference, Step};

/// It keeps shortened names apart.
const HASH_LENGTH: usize = 4;
/// The name of a queue or topic must end so.
const FIFO: &str = ".fifo";

pub struct Rename {
    pub resource: usize,
    pub argument: &'static str,
    /// As HCL.
    pub expression: String,
    /// Those that are known.
    pub old_names: Vec<String>,
    /// By instance.
    pub new_names: Vec<Option<String>>,
}

/// How a name is made unique.
struct Scheme {
    separator: &'static str,
    suffix: String,
    limit: usize,
    ending: &'static str,
    /// Only some of the names have the ending, or it is not known which.
    is_mixed: bool,
}

pub fn choose(matching: &Matching<'_>, stack: &Stack, suffix: &str) -> Vec<Rename> {
    // By family, in lower case. `None` is a name that is not known.
    let names_of = |resources: &[Resource]| {
        let mut names: BTreeMap<String, BTreeSet<Option<String>>> = BTreeMap::new();
        for instance in resources.iter().flat_map(|resource| &resource.instances) {
            if instance.info().and_then(|info| instance.attributes.get(info.get("name")?)).is_some() {
                names
                    .entry(catalog::family(&instance.type_name))
                    .or_default()
                    .insert(instance.name().map(|it| it.to_lowercase()));
            }
        }
        names
    };
    let (blue, green) = (names_of(&matching.blue.resources), names_of(&matching.green.resources));
    let may_collide = |at: &usize| {
        let resource = &matching.green[*at];
        let Some((argument, taken)) = resource.setting("name").zip(blue.get(&catalog::family(&resource.type_name)))
        else {
            return resource.is_module() && !matching.of_green(*at).blue.is_empty();
        };
        let mut names = resource.instances.iter().filter(|it| it.attributes.contains_key(argument)).map(|it| it.name());
        names.any(|name| taken.contains(&None) || name.is_none_or(|name| taken.contains(&Some(name.to_lowercase()))))
    };
    let colliding = Vec::from_iter(matching.own().filter(may_collide));
    let renamed: BTreeMap<&str, &Resource> =
        colliding.iter().map(|at| (&*matching.green[*at].address, &matching.green[*at])).collect();

    let rename = |at: &usize| {
        let resource = &matching.green[*at];
        let argument = resource.setting("name").unwrap_or("name");
        let body = &stack.declaration(&resource.address)?.body;
        let written = value_at(body, argument)?;
        if follows_other(resource, written, &renamed) {
            return None;
        }
        let family = catalog::family(&resource.type_name);
        let is_taken = |name: &String| {
            [&blue, &green].iter().any(|it| it.get(&family).is_some_and(|it| it.contains(&Some(name.to_lowercase()))))
        };
        let old = Vec::from_iter(resource.instances.iter().map(|instance| instance.name()));
        let suffixes = std::iter::once(suffix.to_owned()).chain((2..100).map(|number| format!("{suffix}{number}")));
        let mut schemes = suffixes.map(|suffix| Scheme::new(resource, body, written, suffix));
        let (scheme, new_names) = schemes.find_map(|scheme| {
            let cut = scheme.cut(&old);
            let names = Vec::from_iter(old.iter().map(|name| Some(scheme.apply(name.as_ref()?, cut))));
            (!names.iter().flatten().any(is_taken)).then_some((scheme, names))
        })?;
        let expression = match written.as_text() {
            Some(text) => quoted(&scheme.apply(text, scheme.cut(&[Some(text.to_owned())]))),
            _ => scheme.expression(written, &old),
        };
        Some(Rename { resource: *at, argument, expression, old_names: old.into_iter().flatten().collect(), new_names })
    };
    colliding.iter().filter_map(rename).collect()
}

pub fn value_at<'a>(body: &'a Body, path: &'a str) -> Option<&'a Expr> {
    match path.split_once('.') {
        Some((block, rest)) => value_at(body.all_blocks().find(|it| it.name() == block)?.content(), rest),
        None => body.value(path),
    }
}

/// A name that is made of another that changes, as a function's log group is, must change only with it.
fn follows_other(resource: &Resource, name: &Expr, renamed: &BTreeMap<&str, &Resource>) -> bool {
    let module = resource.address.rsplitn(3, '.').nth(2).map(|module| format!("{module}.")).unwrap_or_default();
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
    fn new(resource: &Resource, body: &Body, written: &Expr, suffix: String) -> Self {
        let answers = BTreeSet::from_iter(resource.instances.iter().map(|it| Some(it.name()?.ends_with(FIFO))));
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
        let room = self.limit - self.tail(self.ending).len();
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
