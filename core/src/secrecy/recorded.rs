//! The texts that a state or a plan marks as sensitive.

use std::collections::BTreeSet;

use serde_json::Value as Json;

/// `marks` has the shape of `value`, with `true` for each part that is sensitive.
pub fn add_marked_texts<'a>(value: &'a Json, marks: &Json, texts: &mut BTreeSet<&'a str>) {
    match (value, marks) {
        (_, Json::Bool(true)) => add_texts(value, texts),
        (Json::Array(items), Json::Array(marks)) => {
            items.iter().zip(marks).for_each(|(item, marks)| add_marked_texts(item, marks, texts));
        }
        (_, Json::Object(marks)) => {
            let members = marks.iter().filter_map(|(name, marks)| Some((value.get(name)?, marks)));
            members.for_each(|(member, marks)| add_marked_texts(member, marks, texts));
        }
        _ => {}
    }
}

/// `paths` is a state file's list of sensitive paths. If one leads into an attribute, the whole attribute counts.
pub fn add_listed_texts<'a>(attributes: &'a Json, paths: &Json, texts: &mut BTreeSet<&'a str>) {
    let names = paths.as_array().into_iter().flatten().filter_map(|path| path.pointer("/0/value")?.as_str());
    BTreeSet::from_iter(names).into_iter().filter_map(|name| attributes.get(name)).for_each(|it| add_texts(it, texts));
}

fn add_texts<'a>(value: &'a Json, texts: &mut BTreeSet<&'a str>) {
    match value {
        Json::String(text) => _ = texts.insert(text),
        Json::Array(items) => items.iter().for_each(|item| add_texts(item, texts)),
        Json::Object(members) => members.values().for_each(|member| add_texts(member, texts)),
        _ => {}
    }
}
