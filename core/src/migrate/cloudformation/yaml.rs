//! Converts a template's YAML to JSON, and expands the short forms of functions.

use saphyr_parser::{Event, Parser, ScalarStyle, Tag};
use serde_json::{Value as Json, json};

use crate::source::limits;

const UNBALANCED: &str = "is not valid YAML: it closes a collection that is not open";

/// An error is the rest of a sentence whose subject is the file.
pub fn parse(text: &str) -> Result<Json, String> {
    // The collections that are still open, each with its function tag and its items so far.
    let (mut open, mut documents) = (Vec::<(Option<String>, Vec<Json>)>::new(), Vec::new());
    let function = |tag: Option<&Tag>| tag.filter(|tag| tag.handle == "!").map(|tag| tag.suffix.clone());
    for event in Parser::new_from_str(text) {
        let (event, _) =
            event.map_err(|error| format!("is not valid YAML on line {}: {}", error.marker().line(), error.info()))?;
        let (function, value) = match event {
            Event::Scalar(word, ScalarStyle::Plain, _, None) => (None, plain(&word)),
            Event::Scalar(text, _, _, tag) => (function(tag.as_deref()), Json::from(&*text)),
            Event::SequenceStart(_, tag) | Event::MappingStart(_, tag) if open.len() < limits::NESTING => {
                open.push((function(tag.as_deref()), Vec::new()));
                continue;
            }
            Event::SequenceStart(..) | Event::MappingStart(..) => return Err("is nested too deeply".to_owned()),
            Event::SequenceEnd => open.pop().map(|(function, items)| (function, items.into())).ok_or(UNBALANCED)?,
            Event::MappingEnd => {
                let (function, nodes) = open.pop().ok_or(UNBALANCED)?;
                if nodes.iter().step_by(2).any(|key| key.is_object() || key.is_array()) {
                    return Err(
                        "has a key that is not text, so it may be a template that has not been rendered yet".to_owned()
                    );
                }
                let name = |key: &Json| key.as_str().map_or_else(|| key.to_string(), str::to_owned);
                (function, nodes.as_chunks().0.iter().map(|[key, value]| (name(key), value.clone())).collect())
            }
            Event::Alias(_) => return Err("has a YAML alias, which CloudFormation does not accept".to_owned()),
            _ => continue,
        };
        let value = match (function.as_deref(), value.as_str().and_then(|text| text.split_once('.'))) {
            (None, _) => value,
            (Some("GetAtt"), Some((resource, attribute))) => json!({ "Fn::GetAtt": [resource, attribute] }),
            (Some(name @ ("Ref" | "Condition")), _) => json!({ name: value }),
            (Some(name), _) => json!({ format!("Fn::{name}"): value }),
        };
        open.last_mut().map_or(&mut documents, |(_, nodes)| nodes).push(value);
    }
    documents.retain(|document| !document.is_null());
    if documents.len() > 1 {
        return Err("holds several YAML documents".to_owned());
    }
    documents.pop().ok_or_else(|| "is empty".to_owned())
}

/// Types an unquoted word. The template is written out again, so a word stays text unless its JSON form is spelled the
/// same.
fn plain(word: &str) -> Json {
    match word {
        "" | "~" => Json::Null,
        "True" | "TRUE" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" => true.into(),
        "False" | "FALSE" | "no" | "No" | "NO" | "off" | "Off" | "OFF" => false.into(),
        _ => serde_json::from_str(word)
            .ok()
            .filter(|value: &Json| value.to_string().eq(word))
            .unwrap_or_else(|| word.into()),
    }
}
