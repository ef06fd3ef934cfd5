//! The values of chosen arguments of one instance.

use std::collections::BTreeMap;

use serde_json::Value as Json;

use crate::config::{Body, Expr};
use crate::eval::{Value, to_json};

/// By their paths, such as `metadata.name`. One that is not set is absent, and one that is not known is null.
pub type Arguments = BTreeMap<&'static str, Json>;

pub fn read(
    body: &Body,
    paths: &[&'static str],
    evaluate: &dyn Fn(&Expr) -> Value,
    is_secret: &dyn Fn(&str) -> bool,
) -> Arguments {
    let argument = |path: &&'static str| {
        let value = find(body, path, evaluate).filter(|value| !value.is_null())?;
        let known = to_json(&value).ok().filter(|_| !is_secret(path));
        Some((*path, known.and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default()))
    };
    paths.iter().filter_map(argument).collect()
}

fn find(body: &Body, path: &str, evaluate: &dyn Fn(&Expr) -> Value) -> Option<Value> {
    let (name, rest) = path.split_once('.').unwrap_or((path, ""));
    if let Some(expr) = body.value(name) {
        let mut steps = rest.split('.').filter(|step| !step.is_empty());
        return steps.try_fold(evaluate(expr), |value, step| value.get(step).unwrap_or(Some(Value::Unknown)));
    }
    let mut blocks = body.all_blocks().filter(|block| block.name() == name);
    blocks.find_map(|block| if block.is_dynamic() { Some(Value::Unknown) } else { find(&block.body, rest, evaluate) })
}
