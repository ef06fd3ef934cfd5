//! Follows values through a synthesized stack, by the references in its strings.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value as Json;

/// The graph of references between variables, local values, resources and their arguments.
#[derive(Default)]
pub struct References {
    sources: BTreeMap<String, Vec<String>>,
    users: BTreeMap<String, Vec<String>>,
}

impl References {
    pub fn of(stack: &Json) -> Self {
        let mut references = Self::default();
        for (name, value) in entries(stack.get("locals")) {
            references.add(&format!("local.{name}"), mentioned(value));
        }
        for (keyword, prefix) in [("resource", ""), ("data", "data.")] {
            for (type_name, name, body) in labelled(stack.get(keyword)) {
                let address = format!("{prefix}{type_name}.{name}");
                for (argument, value) in entries(Some(body)) {
                    references.add(&format!("{address}.{argument}"), mentioned(value));
                    references.add(&address, [format!("{address}.{argument}")]);
                }
                if type_name == "terraform_data" {
                    references.add(&format!("{address}.output"), [format!("{address}.input")]);
                }
            }
        }
        references
    }

    fn add(&mut self, user: &str, sources: impl IntoIterator<Item = String>) {
        for source in sources {
            self.users.entry(source.clone()).or_default().push(user.to_owned());
            self.sources.entry(user.to_owned()).or_default().push(source);
        }
    }

    /// The starting references, and all that they depend on.
    pub fn sources_of(&self, start: Vec<String>) -> BTreeSet<String> {
        closure(&self.sources, start)
    }

    /// The starting references, and all that depends on them.
    pub fn users_of(&self, start: Vec<String>) -> BTreeSet<String> {
        closure(&self.users, start)
    }
}

fn closure(edges: &BTreeMap<String, Vec<String>>, mut pending: Vec<String>) -> BTreeSet<String> {
    let mut found = BTreeSet::new();
    while let Some(next) = pending.pop() {
        if !found.contains(&next) {
            pending.extend(edges.get(&next).into_iter().flatten().cloned());
            found.insert(next);
        }
    }
    found
}

pub fn entries(object: Option<&Json>) -> impl Iterator<Item = (&String, &Json)> {
    object.and_then(Json::as_object).into_iter().flatten().filter(|(key, _)| *key != "//")
}

/// The blocks that have two labels.
fn labelled(blocks: Option<&Json>) -> impl Iterator<Item = (&String, &String, &Json)> {
    entries(blocks).flat_map(|(first, inner)| entries(Some(inner)).map(move |(second, body)| (first, second, body)))
}

/// Calls `visit` with each string and each key, and the keys that lead to it.
pub fn each_text<'j>(value: &'j Json, trail: &mut Vec<&'j str>, visit: &mut dyn FnMut(&[&'j str], &'j str)) {
    match value {
        Json::String(text) => visit(trail, text),
        Json::Array(items) => items.iter().for_each(|item| each_text(item, trail, visit)),
        _ => entries(Some(value)).for_each(|(key, item)| {
            visit(trail, key);
            trail.push(key);
            each_text(item, trail, visit);
            trail.pop();
        }),
    }
}

pub fn mentioned(value: &Json) -> Vec<String> {
    let mut found = Vec::new();
    each_text(value, &mut Vec::new(), &mut |_, text| found.extend(mentioned_in(text)));
    found
}

/// Plain text beside an interpolation may look like a reference too.
pub fn mentioned_in(text: &str) -> impl Iterator<Item = String> {
    let expressions = text.split_once("${").map_or("", |(_, rest)| rest);
    expressions
        .split(|character: char| !character.is_alphanumeric() && !"_-.*".contains(character))
        .filter(|word| word.contains('.'))
        .map(|word| {
            let steps =
                word.trim_start_matches('-').split('.').filter(|step| *step != "*" && step.parse::<u32>().is_err());
            let count = match steps.clone().next() {
                Some("var" | "local") => 2,
                Some("data") => 4,
                _ => 3,
            };
            steps.take(count).collect::<Vec<_>>().join(".")
        })
}
