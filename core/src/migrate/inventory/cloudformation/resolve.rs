//! CloudFormation's functions, as far as the template and the physical IDs decide them.

use serde_json::Value as Json;

use super::Template;
use crate::source::limits;

pub enum Unresolved {
    /// The physical ID of a resource is not given.
    Id,
    Feature(String),
}

impl Template {
    /// A parameter is never resolved: the stack may have another value than the default.
    pub(super) fn resolve(&self, value: &Json, depth: usize) -> Result<Json, Unresolved> {
        let inner = |value: &Json| self.resolve(value, depth + 1);
        let (function, argument) = match value {
            _ if depth > limits::NESTING || !self.spend(1) => {
                return Err(Unresolved::Feature("too many functions".to_owned()));
            }
            Json::String(text) if text.contains("{{resolve:") => {
                return Err(Unresolved::Feature("a dynamic reference".to_owned()));
            }
            Json::Array(items) => return items.iter().map(inner).collect(),
            Json::Object(members) => members.iter().next().ok_or(Unresolved::Id)?,
            other => return Ok(other.clone()),
        };
        let unresolved = || Unresolved::Feature(function.clone());
        let text = |value: &Json| match inner(value)? {
            Json::String(text) if self.spend(text.len() / 16) => Ok(text),
            Json::Number(number) => Ok(number.to_string()),
            _ => Err(unresolved()),
        };
        match (function.as_str(), argument, argument.as_array().map_or(&[][..], Vec::as_slice)) {
            ("Ref", Json::String(name), _) => self.named(name),
            ("Fn::Join", _, [separator, items]) => {
                let items: Result<Vec<_>, _> =
                    inner(items)?.as_array().ok_or_else(unresolved)?.iter().map(text).collect();
                let (items, separator) = (items?, text(separator)?);
                self.spend(items.len().saturating_mul(separator.len()) / 16)
                    .then(|| items.join(&separator).into())
                    .ok_or_else(unresolved)
            }
            ("Fn::Sub", Json::String(pattern), _) | ("Fn::Sub", _, [Json::String(pattern), _]) => {
                let own = |name: &str| argument.get(1).and_then(|names| names.get(name));
                let piece = |(literal, name): (&str, Option<&str>)| match name {
                    Some(name) => Ok(literal.to_owned() + &own(name).map_or_else(|| text(&self.named(name)?), text)?),
                    None => Ok(literal.replace("${!", "${")),
                };
                pieces(pattern).into_iter().map(piece).collect::<Result<String, _>>().map(Json::from)
            }
            ("Fn::Select", _, [index, items]) => {
                let index: usize = text(index)?.parse().map_err(|_| unresolved())?;
                inner(items)?.get(index).cloned().ok_or_else(unresolved)
            }
            ("Fn::FindInMap", _, keys @ [_, _, _]) => {
                let mappings = self.document.get("Mappings").ok_or_else(unresolved)?;
                keys.iter().try_fold(mappings, |map, key| map.get(text(key)?).ok_or_else(unresolved)).cloned()
            }
            _ => Err(unresolved()),
        }
    }

    /// Whether the steps were still there to spend.
    fn spend(&self, steps: usize) -> bool {
        self.spent.update(|spent| spent.saturating_add(steps));
        self.spent.get() <= limits::EVALUATION_STEPS
    }

    fn named(&self, name: &str) -> Result<Json, Unresolved> {
        let id = self.ids.as_ref().and_then(|ids| ids.get(name));
        match name {
            "AWS::NoValue" => Ok(Json::Null),
            "AWS::StackName" => self.stack_name.as_deref().map(Json::from).ok_or(Unresolved::Id),
            _ if self.resource(name).is_some() => id.map(|id| id.as_str().into()).ok_or(Unresolved::Id),
            _ if name.contains('.') => Err(Unresolved::Feature("Fn::GetAtt".to_owned())),
            _ => Err(Unresolved::Feature(format!("the parameter {name}"))),
        }
    }
}

/// The logical IDs and parameters that a value names.
pub fn mentions(value: &Json) -> Vec<String> {
    let first = |argument: &Json| argument.get(0).unwrap_or(argument).as_str().unwrap_or_default().to_owned();
    let resource = |name: &str| name.split('.').next().unwrap_or_default().to_owned();
    let own = |(key, argument): (&String, &Json)| match key.as_str() {
        "Ref" | "Fn::GetAtt" => vec![resource(&first(argument))],
        "Fn::Sub" => pieces(&first(argument)).into_iter().filter_map(|(_, name)| name.map(resource)).collect(),
        _ => Vec::new(),
    };
    match value {
        Json::Array(items) => items.iter().flat_map(mentions).collect(),
        Json::Object(members) => members.iter().flat_map(own).chain(members.values().flat_map(mentions)).collect(),
        _ => Vec::new(),
    }
}

/// Of `Fn::Sub`: each text, with the name that follows it.
fn pieces(pattern: &str) -> Vec<(&str, Option<&str>)> {
    let piece = |piece| match str::strip_suffix(piece, '}').and_then(|piece| piece.rsplit_once("${")) {
        Some((literal, name)) if !name.starts_with('!') => (literal, Some(name.trim())),
        _ => (piece, None),
    };
    pattern.split_inclusive('}').map(piece).collect()
}
