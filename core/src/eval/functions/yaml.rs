//! YAML, as Terraform reads and writes it.

use std::collections::BTreeMap;

use saphyr_parser::{Event, Parser, ScalarStyle};

use crate::eval::budget::Budget;
use crate::eval::{EvalError, MappingKind, Result, SequenceKind, Value, invalid, number};

/// Terraform folds a longer line at a space.
const WIDTH: usize = 80;

pub fn decode(text: &str, budget: &Budget) -> Result<Value> {
    // The collections that have begun, each with its anchor and what it holds so far.
    let (mut open, mut anchors, mut documents) = (Vec::<(usize, Vec<Value>)>::new(), BTreeMap::new(), Vec::new());
    for event in Parser::new_from_str(text.trim_start_matches('\u{feff}')) {
        budget.spend(4)?;
        // An error here is not certain, because parsers disagree about YAML that is almost valid.
        let (anchor, value) = match event.map_err(|_| EvalError::Unknown)?.0 {
            Event::Scalar(word, ScalarStyle::Plain, anchor, None) => (anchor, plain(&word)),
            Event::Scalar(text, _, anchor, None) => (anchor, Value::text(text)),
            Event::Alias(anchor) => (0, anchors.get(&anchor).cloned().unwrap_or(Value::Unknown)),
            Event::SequenceStart(anchor, None) | Event::MappingStart(anchor, None) => {
                open.push((anchor, Vec::new()));
                continue;
            }
            Event::SequenceEnd => {
                let (anchor, items) = open.pop().ok_or(EvalError::Unknown)?;
                (anchor, Value::sequence(SequenceKind::Tuple, items))
            }
            Event::MappingEnd => {
                let (anchor, nodes) = open.pop().ok_or(EvalError::Unknown)?;
                (anchor, mapping(&nodes, budget)?)
            }
            Event::Scalar(..) | Event::SequenceStart(..) | Event::MappingStart(..) => return Err(EvalError::Unknown),
            _ => continue,
        };
        anchors.insert(anchor, value.clone());
        open.last_mut().map_or(&mut documents, |(_, nodes)| nodes).push(value);
    }
    match documents.as_slice() {
        [] => Err(EvalError::Unknown),
        [document] => Ok(document.clone()),
        _ => invalid("the text holds more than one document"),
    }
}

fn mapping(nodes: &[Value], budget: &Budget) -> Result<Value> {
    let mut entries = BTreeMap::new();
    for [key, value] in nodes.as_chunks().0 {
        match key.to_text()? {
            key if &*key == "<<" => {
                let merged = value.entries().map_err(|_| EvalError::Unknown)?;
                budget.spend(merged.len()).map(|()| entries.extend(merged.clone()))?;
            }
            key => drop(entries.insert(key, value.clone())),
        }
    }
    Ok(Value::mapping(MappingKind::Object, entries))
}

fn plain(word: &str) -> Value {
    let unsigned = word.trim_start_matches(['-', '+']);
    let is_date = word.split('-').count() > 2 && word.split('-').next().is_some_and(|year| year.len() == 4);
    match word {
        "" | "~" | "null" | "Null" | "NULL" => Value::Null,
        "y" | "Y" | "yes" | "Yes" | "YES" | "true" | "True" | "TRUE" | "on" | "On" | "ON" => Value::Bool(true),
        "n" | "N" | "no" | "No" | "NO" | "false" | "False" | "FALSE" | "off" | "Off" | "OFF" => Value::Bool(false),
        _ if unsigned.eq_ignore_ascii_case(".inf") || unsigned.eq_ignore_ascii_case(".nan") => Value::Unknown,
        _ if !unsigned.starts_with(|first: char| first.is_ascii_digit() || first == '.') => Value::text(word),
        // Releases of Terraform differ on other bases and on underscores, and they rewrite a date.
        _ if is_date || ["0x", "0o", "0b"].iter().any(|base| unsigned.starts_with(base)) => Value::Unknown,
        _ => match number::parse(&word.replace('_', "")) {
            Ok(number) if !word.contains('_') => Value::Number(number),
            Err(EvalError::Invalid(_)) => Value::text(word),
            _ => Value::Unknown,
        },
    }
}

pub fn encode(value: &Value) -> Result<String> {
    let text = node(value)?.join("\n") + "\n";
    if text.lines().any(|line| line.chars().count() > WIDTH) {
        return Err(EvalError::Unknown);
    }
    Ok(if value.is_collection() || matches!(value, Value::Text(_)) { text } else { text + "...\n" })
}

/// The lines of a value.
fn node(value: &Value) -> Result<Vec<String>> {
    let mut lines = Vec::new();
    match value {
        Value::Null => lines.push("null".to_owned()),
        Value::Text(text) => lines.push(quote(text)?),
        Value::Sequence(_, items) if items.content.is_empty() => lines.push("[]".to_owned()),
        Value::Mapping(_, entries) if entries.content.is_empty() => lines.push("{}".to_owned()),
        Value::Sequence(_, items) => {
            for item in &items.content {
                let margins = std::iter::once("- ").chain(std::iter::repeat("  "));
                lines.extend(margins.zip(node(item)?).map(|(margin, line)| format!("{margin}{line}")));
            }
        }
        Value::Mapping(_, entries) => {
            for (key, member) in &entries.content {
                let margin = if matches!(member, Value::Mapping(..)) { "  " } else { "" };
                match node(member)?.as_slice() {
                    [line] if !member.is_collection() || member.weight() == 1 => {
                        lines.push(format!("{}: {line}", quote(key)?));
                    }
                    inner => {
                        lines.push(format!("{}:", quote(key)?));
                        lines.extend(inner.iter().map(|line| format!("{margin}{line}")));
                    }
                }
            }
        }
        other => lines.push(other.to_text()?.to_string()),
    }
    Ok(lines)
}

/// Text with other characters is unknown, because Terraform writes those with escapes or in another style.
fn quote(text: &str) -> Result<String> {
    let is_plain = text.chars().all(|character| matches!(character, ' '..='~' | '\u{a1}'..='\u{2027}'));
    if is_plain { Ok(serde_json::Value::from(text).to_string()) } else { Err(EvalError::Unknown) }
}
