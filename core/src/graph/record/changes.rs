//! What a plan does to one instance. It gives the names of attributes, and never their values.

use std::collections::BTreeSet;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use crate::graph::Action;

/// The greatest number of steps in a path, as in `root_block_device[0].tags.Owner`.
const MOST_STEPS: usize = 4;

#[derive(Deserialize)]
pub struct ResourceChange {
    pub address: String,
    previous_address: Option<String>,
    pub mode: Option<String>,
    pub deposed: Option<String>,
    change: Values,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Values {
    actions: Vec<String>,
    importing: Option<IgnoredAny>,
    before: Value,
    after: Value,
    after_unknown: Value,
    before_sensitive: Option<Value>,
    after_sensitive: Option<Value>,
    replace_paths: Vec<Vec<Value>>,
}

impl ResourceChange {
    pub fn action(&self) -> Option<Action> {
        match *self.change.actions.iter().map(String::as_str).collect::<Vec<_>>() {
            ["create"] => Some(Action::Create),
            ["read"] => Some(Action::Read),
            ["update"] => Some(Action::Update),
            ["delete"] => Some(Action::Delete),
            ["forget"] => Some(Action::Forget),
            [_, _] => Some(Action::Replace),
            _ => None,
        }
    }

    /// [`Self::action`] gives `None` both for a no-op and for an action that it does not know. This tells them apart.
    pub fn is_no_op(&self) -> bool {
        self.change.actions == ["no-op"]
    }

    pub fn is_import(&self) -> bool {
        self.change.importing.is_some()
    }

    pub fn is_move(&self) -> bool {
        self.moved_from().is_some()
    }

    pub fn moved_from(&self) -> Option<&String> {
        self.previous_address.as_ref().filter(|previous| **previous != self.address)
    }

    pub fn creates_first(&self) -> bool {
        self.change.actions == ["create", "delete"]
    }

    /// The paths of the attributes that change. For a replacement, those whose new value is not known yet are left out.
    pub fn changed(&self) -> Vec<String> {
        self.changed_paths(self.action() == Some(Action::Update))
    }

    /// The paths of the attributes that change to a value which is known before the apply.
    pub fn changed_to_known(&self) -> Vec<String> {
        self.changed_paths(false)
    }

    /// Whether nothing was set at a path that has no indexes.
    pub fn had_no_value(&self, path: &str) -> bool {
        let found =
            path.split('.').try_fold(&self.change.before, |value, name| value.get(0).unwrap_or(value).get(name));
        found.is_none_or(Value::is_null)
    }

    fn changed_paths(&self, counts_unknown: bool) -> Vec<String> {
        let Values { before, after, after_unknown, before_sensitive, after_sensitive, .. } = &self.change;
        let (mut paths, all_marked) = (Vec::new(), Value::Bool(true));
        if before.is_object() && after.is_object() {
            // Early releases of Terraform wrote no marks, so any part of such a plan may be sensitive.
            let marks = [before_sensitive, after_sensitive].map(|marks| marks.as_ref().unwrap_or(&all_marked));
            Comparison { before, after, unknown: after_unknown, marks, counts_unknown }.find("", 0, &mut paths);
        }
        paths
    }

    /// Its values before and after, each with its sensitive marks.
    pub fn marked_values(&self) -> impl Iterator<Item = (&Value, &Value)> {
        let Values { before, after, before_sensitive, after_sensitive, .. } = &self.change;
        [(before, before_sensitive), (after, after_sensitive)]
            .into_iter()
            .filter_map(|(values, marks)| Some((values, marks.as_ref()?)))
    }

    pub fn forcing(&self) -> Vec<String> {
        let names = self.change.replace_paths.iter().filter_map(|path| path.first()?.as_str());
        BTreeSet::from_iter(names).into_iter().map(str::to_owned).collect()
    }
}

#[derive(Clone, Copy)]
struct Comparison<'a> {
    before: &'a Value,
    after: &'a Value,
    unknown: &'a Value,
    /// The marks before and after. A mark is `true` where the value is sensitive, and the value's keys are then secret
    /// too.
    marks: [&'a Value; 2],
    counts_unknown: bool,
}

impl Comparison<'_> {
    fn find(self, path: &str, steps: usize, paths: &mut Vec<String>) {
        let is_open = steps == 0 || steps < MOST_STEPS && !self.marks.contains(&&Value::Bool(true));
        match (self.before, self.after) {
            _ if *self.unknown == true => paths.extend(self.counts_unknown.then(|| path.to_owned())),
            (Value::Object(before), Value::Object(after)) if is_open => {
                for key in BTreeSet::from_iter(before.keys().chain(after.keys())) {
                    self.inner(key).find(
                        &if steps == 0 { key.clone() } else { format!("{path}.{key}") },
                        steps + 1,
                        paths,
                    );
                }
            }
            (Value::Array(before), Value::Array(after)) if is_open && before.len() == 1 && after.len() == 1 => {
                self.inner(0).find(&format!("{path}[0]"), steps + 1, paths);
            }
            (before, after) if before == after || is_empty(before) && is_empty(after) => {}
            _ => paths.push(path.to_owned()),
        }
    }

    fn inner(self, step: impl serde_json::value::Index + Copy) -> Self {
        let take = |value| Value::get(value, step).unwrap_or(&Value::Null);
        let marks = self.marks.map(|marks| if *marks == true { marks } else { take(marks) });
        Self { before: take(self.before), after: take(self.after), unknown: take(self.unknown), marks, ..self }
    }
}

fn is_empty(value: &Value) -> bool {
    value.is_null()
        || value.as_array().is_some_and(Vec::is_empty)
        || value.as_object().is_some_and(|object| object.is_empty())
}
