//! Evaluates CloudFormation's functions, as far as the template and the listing determine their values.

use std::cell::Cell;

use serde_json::Value as Json;

use super::json::members;
use super::template::Template;
use crate::source::limits;

/// What a symbolic resolver writes for a function whose value it does not know.
pub const UNKNOWN: &str = "${?}";

pub struct Resolver<'a> {
    template: &'a Template,
    is_symbolic: bool,
    spent: Cell<usize>,
}

impl<'a> Resolver<'a> {
    /// This resolver never resolves a parameter, because the stack may use another value than the default.
    pub fn exact(template: &'a Template) -> Self {
        Self { template, is_symbolic: false, spent: Cell::new(0) }
    }

    /// This resolver writes `${Name}` for a parameter or a resource, so that two texts made of the same parts are
    /// equal.
    pub fn symbolic(template: &'a Template) -> Self {
        Self { is_symbolic: true, ..Self::exact(template) }
    }

    /// `None` if the value is not known. `AWS::NoValue` gives null.
    pub fn resolve(&self, value: &Json) -> Option<Json> {
        self.spend(1)?;
        match value {
            Json::String(text) if text.contains("{{resolve:") && !self.is_symbolic => None,
            Json::String(text) => self.spend(text.len() / 16).map(|()| value.clone()),
            Json::Array(items) => items.iter().map(|item| self.resolve(item)).collect(),
            Json::Object(_) => {
                let result = members(Some(value)).next().and_then(|(name, argument)| self.call(name, argument));
                result.or_else(|| self.is_symbolic.then(|| UNKNOWN.into()))
            }
            other => Some(other.clone()),
        }
    }

    pub fn is_exhausted(&self) -> bool {
        self.spent.get() > limits::EVALUATION_STEPS
    }

    /// Counts steps against the limit. `None` once the limit is exceeded.
    pub fn spend(&self, steps: usize) -> Option<()> {
        self.spent.update(|spent| spent.saturating_add(steps));
        (!self.is_exhausted()).then_some(())
    }

    fn call(&self, function: &str, argument: &Json) -> Option<Json> {
        let result = match (function, argument, argument.as_array().map_or(&[][..], Vec::as_slice)) {
            ("Ref" | "Fn::GetAtt", Json::String(name), _) => self.named(name)?,
            ("Fn::GetAtt", _, [Json::String(resource), Json::String(attribute)]) => {
                self.named(&format!("{resource}.{attribute}"))?
            }
            ("Fn::Join", _, [separator, items]) => {
                let (separator, items) = (self.text(separator)?, self.resolve(items)?);
                let items = items.as_array()?.iter().map(|item| self.text(item)).collect::<Option<Vec<_>>>()?;
                self.spend(items.len().saturating_mul(separator.len()) / 16)?;
                items.join(&separator).into()
            }
            ("Fn::Sub", Json::String(pattern), _) | ("Fn::Sub", _, [Json::String(pattern), _]) => {
                let value = |name: &str| match argument.get(1).and_then(|own| own.get(name)) {
                    Some(own) => self.text(own),
                    None => self.text(&self.named(name)?),
                };
                let piece = |(literal, name): (&str, Option<&str>)| {
                    Some(literal.replace("${!", "${") + &name.map_or(Some(String::new()), value)?)
                };
                pieces(pattern).into_iter().map(piece).collect::<Option<String>>()?.into()
            }
            ("Fn::Select", _, [index, items]) => {
                self.resolve(items)?.get(self.text(index)?.parse::<usize>().ok()?)?.clone()
            }
            ("Fn::FindInMap", _, keys @ [_, _, _]) => {
                let mappings = self.template.document.get("Mappings")?;
                let found = keys.iter().try_fold(mappings, |map, key| map.get(self.text(key)?))?;
                // A mapping holds only plain values, and one that held a function could refer to itself.
                return is_plain(found).then(|| self.resolve(found))?;
            }
            _ => return None,
        };
        // The result may form a dynamic reference that none of its parts did.
        self.resolve(&result)
    }

    fn text(&self, value: &Json) -> Option<String> {
        match self.resolve(value)? {
            Json::String(text) => Some(text),
            Json::Number(number) => Some(number.to_string()),
            _ => None,
        }
    }

    fn named(&self, name: &str) -> Option<Json> {
        let (template, listing) = (self.template, self.template.listing.as_ref());
        let known = match (name, name.split_once('.')) {
            ("AWS::NoValue", _) => return Some(Json::Null),
            ("AWS::StackName", _) => listing.and_then(|it| it.stack_name()),
            ("AWS::Partition", _) => listing.and_then(|it| it.partition()),
            ("AWS::Region", _) => template.region(),
            ("AWS::AccountId", _) => template.account(),
            _ if self.is_symbolic => None,
            (_, Some((resource, "GroupId"))) => template.physical_id(resource).filter(|id| id.starts_with("sg-")),
            (_, Some((resource, "Arn"))) => template.physical_id(resource).filter(|id| id.starts_with("arn:")),
            _ => template.physical_id(name),
        };
        // Without its colons, a pseudo parameter stays in one piece when an ARN is split.
        known.map(Json::from).or_else(|| self.is_symbolic.then(|| format!("${{{}}}", name.replace(':', "")).into()))
    }
}

pub fn is_function(value: &Json) -> bool {
    let keys = value.as_object().filter(|members| members.len() == 1).and_then(|members| members.keys().next());
    keys.is_some_and(|key| key == "Ref" || key.starts_with("Fn::"))
}

fn is_plain(value: &Json) -> bool {
    value.as_array().map_or(!value.is_object(), |items| items.iter().all(is_plain))
}

/// The logical IDs and the parameters that a value refers to, at any depth.
pub fn mentions(value: &Json) -> Vec<&str> {
    fn own<'a>((key, argument): (&str, &'a Json)) -> Vec<&'a str> {
        let first = argument.get(0).unwrap_or(argument).as_str().unwrap_or_default();
        let is_variable = |name: &str| argument.get(1).is_some_and(|own| own.get(name).is_some());
        let names = match key {
            "Ref" | "Fn::GetAtt" => vec![first],
            "Fn::Sub" => {
                pieces(first).into_iter().filter_map(|(_, name)| name).filter(|name| !is_variable(name)).collect()
            }
            _ => Vec::new(),
        };
        names.into_iter().filter_map(|name| name.split('.').next()).chain(mentions(argument)).collect()
    }
    match value {
        Json::Array(items) => items.iter().flat_map(mentions).collect(),
        _ => members(Some(value)).flat_map(own).collect(),
    }
}

/// Splits the pattern of `Fn::Sub` into texts, each with the name that follows it.
fn pieces(pattern: &str) -> Vec<(&str, Option<&str>)> {
    let piece = |piece| match str::strip_suffix(piece, '}').and_then(|piece| piece.rsplit_once("${")) {
        Some((literal, name)) if !name.starts_with('!') => (literal, Some(name.trim())),
        _ => (piece, None),
    };
    pattern.split_inclusive('}').map(piece).collect()
}
