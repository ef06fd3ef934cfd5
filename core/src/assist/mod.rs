//! Help for an editor: what may be typed at a place in HCL, and formatting.

mod outline;
mod reformat;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::config::{Mode, language};
use crate::schema::{Field, Fields, Form, Presence, Schemas, TERRAFORM_DATA, Type};
use outline::{Header, Outline, Place};
pub use reformat::reformat;

const MODES: [Mode; 3] = [Mode::Managed, Mode::Data, Mode::Ephemeral];

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Suggestion {
    pub name: String,
    /// A short description, such as `string, optional`.
    pub detail: String,
    pub is_required: bool,
}

/// Everything that could complete the word at the end of `before`. `module` is the text of the module's files, which
/// need not parse.
pub fn suggest(before: &str, module: &[&str], schemas: &Schemas) -> Vec<Suggestion> {
    let all = match Outline::of(before).place {
        Place::Text => Vec::new(),
        Place::Label(keyword) => types(keyword, schemas),
        Place::Body(headers) => arguments(&headers, schemas),
        Place::Value(steps) => {
            let declared: Vec<Header> = module.iter().flat_map(|text| Outline::of(text).declared).collect();
            references(&steps, &declared, schemas)
        }
    };
    BTreeMap::from_iter(all.into_iter().map(|found| (found.name.clone(), found))).into_values().collect()
}

fn types(keyword: &str, schemas: &Schemas) -> Vec<Suggestion> {
    let Some(mode) = mode_of(keyword) else { return Vec::new() };
    schemas
        .providers()
        .flat_map(|provider| {
            let detail = format!("{} of {}", mode.noun(), provider.source);
            provider.resources.names(mode).map(move |name| plain(name, &detail))
        })
        .collect()
}

fn arguments(headers: &[Header], schemas: &Schemas) -> Vec<Suggestion> {
    let Some((top, nested)) = headers.split_first() else {
        return language::TOP_LEVEL.iter().map(|(keyword, _)| plain(keyword, "block")).collect();
    };
    let place = Vec::from_iter(headers.iter().filter_map(|header| header.first().copied()));
    if let Some(vocabulary) = language::vocabulary(&place) {
        return vocabulary.required.iter().chain(vocabulary.optional).map(|name| plain(name, "built in")).collect();
    }
    let fields = match top.as_slice() {
        ["provider", name] => {
            let provider = schemas.providers().find(|provider| provider.source.name() == *name);
            provider.map(|provider| &provider.configuration.fields)
        }
        [keyword, type_name, ..] => fields_of(keyword, type_name, schemas),
        _ => None,
    };
    let own = if let [keyword] = place.as_slice() { language::meta_arguments(keyword) } else { &[] };
    let dynamic = fields.filter(|_| nested.is_empty()).map(|_| &"dynamic");
    let mut found = Vec::from_iter(own.iter().chain(dynamic).map(|name| plain(name, "built in")));
    // A dynamic block's content has the fields of the block that it stands for.
    let follows_dynamic = std::iter::once(false).chain(nested.iter().map(|header| header.first() == Some(&"dynamic")));
    let names = nested
        .iter()
        .zip(follows_dynamic)
        .filter(|(_, is_content)| !is_content)
        .filter_map(|(header, _)| header.last());
    let settable = inside(fields, names).filter(|field| field.presence != Presence::ReadOnly);
    found.extend(settable.map(describe));
    found
}

/// `steps` are the names before the last dot.
fn references(steps: &[&str], declared: &[Header], schemas: &Schemas) -> Vec<Suggestion> {
    let mut found = Vec::new();
    for header in declared {
        let (address, noun) = match *header.as_slice() {
            ["variable", name] => (vec!["var", name], "variable"),
            ["locals", name] => (vec!["local", name], "local value"),
            ["module", name] => (vec!["module", name], "module"),
            ["resource", type_name, name] => (vec![type_name, name], Mode::Managed.noun()),
            [keyword, type_name, name] => (vec![keyword, type_name, name], mode_of(keyword).map_or("", Mode::noun)),
            _ => continue,
        };
        if let Some([next, ..]) = address.strip_prefix(steps) {
            found.push(plain(next, noun));
        } else if let (Some(rest), [keyword, type_name, _]) = (steps.strip_prefix(&*address), header.as_slice()) {
            found.extend(inside(fields_of(keyword, type_name, schemas), rest.iter()).map(describe));
        }
    }
    let built_in = match steps {
        [] => "count each path terraform",
        ["count"] => "index",
        ["each"] => "key value",
        ["path"] => "cwd module root",
        ["terraform"] => "workspace",
        _ => "",
    };
    found.extend(built_in.split_whitespace().map(|name| plain(name, "built in")));
    found
}

fn mode_of(keyword: &str) -> Option<Mode> {
    MODES.into_iter().find(|mode| mode.keyword() == keyword)
}

fn fields_of<'a>(keyword: &str, type_name: &str, schemas: &'a Schemas) -> Option<&'a Fields> {
    let mode = mode_of(keyword)?;
    let built_in = (type_name == "terraform_data").then_some(&*TERRAFORM_DATA);
    built_in
        .or_else(|| schemas.providers().find_map(|provider| provider.resource(mode, type_name)))
        .map(|binding| &binding.fields)
}

fn inside<'a, 'n>(
    fields: Option<&'a Fields>,
    mut names: impl Iterator<Item = &'n &'n str>,
) -> impl Iterator<Item = &'a Field> {
    let innermost = fields.and_then(|top| names.try_fold(top, |fields, name| Some(&fields.get(name)?.fields)));
    innermost.into_iter().flat_map(Fields::iter)
}

fn describe(field: &Field) -> Suggestion {
    let kind = if field.form == Form::Block { "block".to_owned() } else { type_name(&field.value) };
    let presence = match field.presence {
        Presence::Required => "required",
        Presence::Optional => "optional",
        Presence::ReadOnly => "read-only",
    };
    let is_required = field.presence == Presence::Required;
    Suggestion { name: field.name.clone(), detail: format!("{kind}, {presence}"), is_required }
}

fn type_name(value: &Type) -> String {
    match value {
        Type::String => "string".into(),
        Type::Number => "number".into(),
        Type::Bool => "bool".into(),
        Type::Any => "any".into(),
        Type::Object => "object".into(),
        Type::List(element) => format!("list({})", type_name(element)),
        Type::Set(element) => format!("set({})", type_name(element)),
        Type::Map(element) => format!("map({})", type_name(element)),
    }
}

fn plain(name: &str, detail: &str) -> Suggestion {
    Suggestion { name: name.to_owned(), detail: detail.to_owned(), is_required: false }
}
