//! Reads TOML.

use toml::de::{DeTable, DeValue};

use super::json::integer;
use crate::source::Code;
use crate::synth::machine::{Machine, Outcome, Result};

pub fn parse<'a>(m: &Machine<'a>, text: &str) -> Outcome<'a> {
    m.spend(text.len() * 8)?;
    m.has_room_for(text.len().saturating_mul(64))?;
    let document = DeTable::parse(text).map_err(|error| {
        m.stop(Code::InvalidData, format!("This call is given invalid TOML: {}.", error.message()), "Correct the TOML.")
    })?;
    value_of(m, &DeValue::Table(document.into_inner()))
}

fn value_of<'a>(m: &Machine<'a>, value: &DeValue<'_>) -> Outcome<'a> {
    m.nested(|| match value {
        DeValue::String(text) => Ok(m.text(text)),
        DeValue::Boolean(flag) => Ok((*flag).into()),
        DeValue::Integer(whole) => integer(m, whole.as_str(), whole.radix()),
        DeValue::Float(float) => Ok(float.as_str().parse::<f64>().ok().into()),
        DeValue::Datetime(_) => Err(m.unsupported("a date in TOML")),
        DeValue::Array(items) => {
            let items: Result<Vec<_>> = items.iter().map(|item| value_of(m, item.get_ref())).collect();
            Ok(m.list(items?))
        }
        DeValue::Table(table) => {
            let fields = table.iter().map(|(key, value)| Ok((m.keep(key.get_ref()), value_of(m, value.get_ref())?)));
            Ok(m.record(fields.collect::<Result<Vec<_>>>()?).into())
        }
    })
}
