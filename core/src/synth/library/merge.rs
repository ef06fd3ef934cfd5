//! How the library merges overrides into a value, and snake-cases its keys.

use super::interop::{fields, mapped, object};
use crate::cdk::surface::stops_snake_casing;
use crate::source::Code;
use crate::synth::machine::{Machine, Outcome, Result, Table, TableKind, Value, is_unresolved};
use crate::synth::syntax::Collection;

/// A new table with each source merged in. Tables merge, lists add up, and `undefined` deletes.
pub fn merged<'a>(m: &Machine<'a>, sources: impl IntoIterator<Item = Value<'a>>) -> Result<'a, &'a Table<'a>> {
    let target = m.table(TableKind::Object, []);
    sources.into_iter().try_for_each(|source| merge_into(m, target, source)).map(|()| target)
}

/// `target` owns every table and list in it, except those inside lists, so they can be changed in place.
fn merge_into<'a>(m: &Machine<'a>, target: &Table<'a>, source: Value<'a>) -> Result<'a, ()> {
    for (key, value) in fields(m, source)? {
        match m.nested(|| merge(m, target.field(key), value))? {
            Value::Undefined => {
                m.spend(target.len() / 16)?;
                target.remove(key);
            }
            merged => m.extend(target, [(key.into(), merged)]),
        }
    }
    Ok(())
}

fn merge<'a>(m: &Machine<'a>, old: Value<'a>, new: Value<'a>) -> Outcome<'a> {
    match (old, new) {
        (Value::List(old), Value::List(_)) => m.push_all(old, m.items(new)?).map(|()| old.into()),
        (_, Value::List(list)) => Ok(m.sequence(list.kind, list.to_vec()).into()),
        _ if !is_plain_table(new) => Ok(new),
        (Value::Table(old), _) => merge_into(m, old, new).map(|()| old.into()),
        (Value::Token(_), _) => {
            Err(m.refuse(Code::TokenModified, "An override reaches into a value that only Terraform will know."))
        }
        // A path such as `ingress.0.description` reaches an item.
        (Value::List(_), _) => {
            let list = m.sequence(Collection::List, m.items(old)?);
            for (index, value) in
                fields(m, new)?.into_iter().filter_map(|(key, it)| Some((key.parse::<u16>().ok()?, it)))
            {
                m.spend(index.into())?;
                let item = list.get(index.into()).unwrap_or_default();
                let own = m.nested(|| merge(m, Value::Undefined, item))?;
                list.set(index.into(), m.nested(|| merge(m, own, value))?);
            }
            Ok(list.into())
        }
        _ => merged(m, [new]).map(Value::from),
    }
}

/// Whether a value is plain data: a table or an object that is not a construct and has no `resolve` method.
pub fn is_plain_table(value: Value<'_>) -> bool {
    match value {
        Value::Table(table) => !matches!(table.field("resolve"), Value::Function(_)),
        Value::Object(object) => {
            let resolves = object.class.lineage().any(|class| class.members.get("resolve").is_some());
            let is_data = object.class.syntax.is_some() || object.class.is_a("Workspaces");
            is_data && !resolves && object.node.get().is_none() && object.primitive.get().is_none()
        }
        _ => false,
    }
}

/// `addOverride`
pub fn set_at<'a>(m: &Machine<'a>, overrides: &'a Table<'a>, path: &'a str, value: Value<'a>) {
    let (steps, last) = path.rsplit_once('.').map_or((None, path), |(steps, last)| (Some(steps), last));
    let table = steps.into_iter().flat_map(|steps| steps.split('.')).fold(overrides, |table, step| {
        let inner = table.field(step).as_table().unwrap_or_else(|| m.table(TableKind::Object, []));
        m.extend(table, [(step.into(), inner.into())]);
        inner
    });
    m.extend(table, [(last.into(), value)]);
}

pub fn snake_keys<'a>(m: &Machine<'a>, value: Value<'a>) -> Outcome<'a> {
    if is_unresolved(m, value) || !is_plain_table(value) {
        return m.nested(|| mapped(m, value, &|item| snake_keys(m, item)));
    }
    let entry = |(key, value): (&'a str, Value<'a>)| match stops_snake_casing(key) {
        true => Ok((key, value)),
        false => Ok((m.keep(snake_key(m.inlined_text(key.into())?)), m.nested(|| snake_keys(m, value))?)),
    };
    Ok(object(m, fields(m, value)?.into_iter().map(entry).collect::<Result<Vec<_>>>()?))
}

pub fn snake_key(key: &str) -> String {
    let mut snake = String::with_capacity(key.len());
    let mut previous = '_';
    for character in key.trim_matches(|character: char| !character.is_ascii_alphanumeric()).chars() {
        let starts_word =
            character.is_ascii_uppercase() && (previous.is_ascii_lowercase() || previous.is_ascii_digit());
        if starts_word || !character.is_ascii_alphanumeric() && previous.is_ascii_alphanumeric() {
            snake.push('_');
        }
        snake.extend(character.is_ascii_alphanumeric().then_some(character.to_ascii_lowercase()));
        previous = character;
    }
    snake
}
