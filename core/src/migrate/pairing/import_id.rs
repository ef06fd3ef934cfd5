//! Works out the ID by which an instance of green imports a running resource.

use super::Pairing;
use super::security_rule::is_security_rule;
use crate::catalog;
use crate::migrate::inventory::Instance;

/// `None` if the form of the ID, or a part of it, is not known. `docs/migration-types.md` describes the form.
pub fn import_id(pairing: &Pairing<'_>, green: usize) -> Option<String> {
    let new = &pairing.green[green];
    let predecessor = pairing[green].predecessor.map(|at| &pairing.blue[at]);
    if let Some(rule) = predecessor.filter(|old| is_security_rule(old) && new.type_name.starts_with("aws_vpc_")) {
        // The provider records this ID only for a rule with one peer.
        return rule.text("security_group_rule_id");
    }
    let is_alias = pairing.counterpart(green).is_some_and(|old| {
        old.type_name != new.type_name
            && !new.has("was")
            && catalog::family(&old.type_name) == catalog::family(&new.type_name)
    });
    let form = new.setting("id").or(is_alias.then_some("{id}"))?;
    let mut id = String::new();
    for piece in form.strip_prefix('{')?.split('{') {
        let (paths, separator) = piece.split_once('}')?;
        id += &fill_placeholder(pairing, green, paths)?;
        id += separator;
    }
    Some(id)
}

/// Joins the values of those of the attributes in `a|b` that are set. A true value stands for its attribute's name.
fn fill_placeholder(pairing: &Pairing<'_>, green: usize, paths: &str) -> Option<String> {
    let mut words = Vec::new();
    for path in paths.split('|') {
        let texts = attribute_texts(pairing, green, path)?.into_iter().filter(|text| text != "false");
        words.extend(texts.map(|text| if text == "true" { path.to_owned() } else { text }));
    }
    Some(words.join("_")).filter(|joined| !joined.is_empty())
}

/// Blue's value if that is known, and otherwise green's. `None` if the value is set, but not known.
fn attribute_texts(pairing: &Pairing<'_>, green: usize, path: &str) -> Option<Vec<String>> {
    let is_set_in_green = pairing.green[green].sets(path);
    match pairing.counterpart(green).filter(|old| old.sets(path)) {
        Some(old) if old.known(path).is_some() => Some(old.texts(path)),
        // Blue records a value that is not known, and refers to nothing from which it could be worked out.
        Some(old) if old.arguments.is_none() && old.dependencies.is_empty() => None,
        _ if is_set_in_green => resolved_argument(pairing, green, path),
        Some(_) => None,
        None => Some(Vec::new()),
    }
}

/// The value of an argument of green, with its references replaced by what is known of blue.
fn resolved_argument(pairing: &Pairing<'_>, green: usize, path: &str) -> Option<Vec<String>> {
    let (new, comparison) = (&pairing.green[green], pairing.comparison());
    let texts = new.values(path).into_iter().map(|value| Some(comparison.resolved(value).to_text().ok()?.to_string()));
    if let Some(texts) = texts.collect::<Option<_>>().filter(|_| !new.is_secret(path)) {
        return Some(texts);
    }
    // If the owner's type is imported by its name, then that name is also its `id`.
    let is_name_its_id = |owner: &&Instance| {
        owner.setting("name").is_some_and(|name| owner.setting("id") == Some(&format!("{{{name}}}")))
    };
    let owner = pairing.green.owner(green).filter(|_| new.setting("owner") == Some(path))?;
    Some(vec![pairing.counterpart(owner).filter(is_name_its_id)?.name()?])
}
