//! Finds what each resource refers to: through a function, through `DependsOn`, or by a literal physical ID or name.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value as Json;

use super::json::{members, type_of};
use super::resolve::{Resolver, UNKNOWN, is_function, mentions};
use super::table::Row;
use super::template::Template;

/// The text under these keys often equals a resource's name without meaning that resource.
const NOT_NAMING: [&str; 6] = ["Tags", "Description", "GroupDescription", "Comment", "Action", "NotAction"];

/// The references of each resource that exists, by its logical ID.
pub type References = BTreeMap<String, BTreeSet<Reference>>;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Reference {
    /// A logical ID.
    pub target: String,
    /// The path of properties, joined by dots. `None` stands for `DependsOn`.
    pub property: Option<String>,
}

struct Finder<'a> {
    template: &'a Template,
    resolver: Resolver<'a>,
    /// The logical IDs, by each physical ID and name.
    by_name: BTreeMap<String, BTreeSet<&'a str>>,
}

/// `None` if the template takes too many steps to resolve, so that a reference may have been missed.
pub fn find(template: &Template) -> Option<References> {
    let mut finder = Finder { template, resolver: Resolver::symbolic(template), by_name: BTreeMap::new() };
    for (logical_id, body) in template.existing() {
        for name in finder.names(logical_id, body) {
            finder.by_name.entry(name).or_default().insert(logical_id);
        }
    }
    let found = template.existing().map(|(logical_id, body)| (logical_id.to_owned(), finder.of(logical_id, body)));
    Some(found.collect()).filter(|_| !finder.resolver.is_exhausted())
}

/// The logical IDs in a resource's `DependsOn`.
pub fn depends_on(body: &Json) -> impl Iterator<Item = &str> {
    let written = body.get("DependsOn").map(|it| it.as_array().map_or(std::slice::from_ref(it), Vec::as_slice));
    written.unwrap_or_default().iter().filter_map(Json::as_str)
}

impl<'a> Finder<'a> {
    fn names(&self, logical_id: &str, body: &Json) -> Vec<String> {
        let physical_id = self.template.physical_id(logical_id);
        let parts = Row::of(body).zip(physical_id).into_iter().flat_map(|(row, id)| row.parts_of(id));
        let running = physical_id.into_iter().chain(parts.map(|(_, part)| part)).map(str::to_owned);
        let written = members(body.get("Properties")).filter(|(property, _)| is_name(body, property));
        let names = running.chain(written.flat_map(|(_, value)| self.texts(value)));
        names.filter(|name| !name.is_empty() && !name.contains(UNKNOWN)).collect()
    }

    fn of(&self, logical_id: &str, body: &Json) -> BTreeSet<Reference> {
        let mut found =
            BTreeSet::from_iter(depends_on(body).map(|id| Reference { target: id.to_owned(), property: None }));
        for (property, value) in members(body.get("Properties")) {
            self.visit(value, property, !is_name(body, property) && !NOT_NAMING.contains(&property), &mut found);
        }
        for (section, value) in members(Some(body)).filter(|(section, _)| *section != "Properties") {
            self.visit(value, section, false, &mut found);
        }
        found.retain(|reference| reference.target != logical_id && self.template.exists(&reference.target));
        found
    }

    fn visit(&self, value: &Json, path: &str, may_name: bool, found: &mut BTreeSet<Reference>) {
        if self.resolver.spend(1 + path.len() / 16).is_none() {
            return;
        }
        match value {
            Json::Array(items) => items.iter().for_each(|item| self.visit(item, path, may_name, found)),
            Json::Object(_) if !is_function(value) => members(Some(value)).for_each(|(key, inner)| {
                self.visit(inner, &format!("{path}.{key}"), may_name && !NOT_NAMING.contains(&key), found);
            }),
            _ => {
                let texts = if may_name { self.texts(value) } else { Vec::new() };
                let named = texts.iter().flat_map(|text| self.named_in(text, path));
                let targets = BTreeSet::from_iter(mentions(value).into_iter().chain(named));
                let targets = targets.into_iter().take_while(|_| self.resolver.spend(path.len() / 16).is_some());
                found.extend(targets.map(|id| Reference { target: id.to_owned(), property: Some(path.to_owned()) }));
            }
        }
    }

    /// The texts that a value may resolve to. For a function that cannot be resolved, they are the texts of its
    /// arguments.
    fn texts(&self, value: &Json) -> Vec<String> {
        match value {
            Json::String(text) => self.resolver.spend(text.len() / 16).map(|()| text.clone()).into_iter().collect(),
            Json::Array(items) => items.iter().flat_map(|item| self.texts(item)).collect(),
            Json::Object(members) => {
                let resolved = is_function(value).then(|| self.resolver.resolve(value)).flatten();
                let mut texts = resolved.as_ref().map(|resolved| self.texts(resolved)).unwrap_or_default();
                if resolved.is_none() || texts.iter().any(|text| text.contains(UNKNOWN)) {
                    texts.extend(members.values().flat_map(|inner| self.texts(inner)));
                }
                let parameters = self.template.document.get("Parameters");
                let default = value.get("Ref").and_then(|name| parameters?.get(name.as_str()?)?.get("Default"));
                texts.extend(default.filter(|it| it.is_string()).into_iter().flat_map(|it| self.texts(it)));
                texts
            }
            _ => Vec::new(),
        }
    }

    /// The resources that a text names. If several have the same name, those whose type appears in the property's name
    /// are preferred.
    fn named_in(&self, text: &str, path: &str) -> Vec<&'a str> {
        let property = path.rsplit('.').next().unwrap_or(path);
        let fits = |logical_id: &&str| self.template.resource(logical_id).is_some_and(|it| property.contains(kind(it)));
        let mut named = Vec::new();
        for holders in possible_names(text).into_iter().filter_map(|name| self.by_name.get(name)) {
            if self.resolver.spend(holders.len()).is_none() {
                break;
            }
            let has_fitting = holders.iter().any(fits);
            named.extend(holders.iter().copied().filter(|logical_id| !has_fitting || fits(logical_id)));
        }
        named
    }
}

/// The text itself, and the parts of the ARNs, URLs and paths in it. A plain word between spaces counts as prose, and
/// is left out.
fn possible_names(text: &str) -> BTreeSet<&str> {
    let mut names = BTreeSet::from([text]);
    let words = text.split(|character: char| character.is_whitespace() || "\"',;=()[]".contains(character));
    let has_spaces = text.contains(char::is_whitespace);
    for word in words.filter(|word| !has_spaces || !word.chars().all(char::is_alphabetic)) {
        let resource = word.strip_prefix("arn:").and_then(|rest| rest.splitn(5, ':').nth(4)).unwrap_or(word);
        for field in resource.split([':', '|']) {
            // The ARN of the parameter /a/b ends in parameter/a/b, and a bucket's host name starts with the bucket.
            let tails = field.find('/').into_iter().flat_map(|slash| [field.get(slash..), field.get(slash + 1..)]);
            let buckets = field.split('/').filter_map(|host| Some(host.split_once(".s3")?.0));
            names.extend([word, field].into_iter().chain(field.split('/')).chain(tails.flatten()).chain(buckets));
        }
    }
    names
}

/// Whether a property gives a resource its name. For a type that is not in the table, that is `Name`, or the type's
/// last word followed by `Name` or `Identifier`.
fn is_name(body: &Json, property: &str) -> bool {
    match Row::of(body) {
        Some(row) => row.is_name(property),
        // A custom resource's properties may mean anything.
        None if !type_of(body).starts_with("AWS::") || type_of(body).starts_with("AWS::CloudFormation::") => false,
        None => property == "Name" || matches!(property.strip_prefix(kind(body)), Some("Name" | "Identifier")),
    }
}

/// The last word of the type: `Bucket` for `AWS::S3::Bucket`.
fn kind(body: &Json) -> &str {
    type_of(body).rsplit_once("::").map_or(type_of(body), |(_, kind)| kind)
}
