//! Collections that hold no items of their own: ranges, and the views of a dictionary.

use super::type_test;
use crate::synth::machine::{Builtin, Call, Class, Found, Machine, Native, Outcome, Result, Value};
use crate::synth::standard::define::{made_by, partial_class, with_members};
use crate::synth::syntax::Binary;

const VIEWED: &str = "<viewed>";

pub fn range_class<'a>(m: &Machine<'a>) -> &'a Class<'a> {
    partial_class(m, "range", Builtin { member: Some(range_member), ..made_by(make_range) })
}

fn make_range<'a>(m: &Machine<'a>, call: &Call<'a>) -> Outcome<'a> {
    let numbers: Vec<i64> = call.positional.iter().map(|number| m.integer(*number)).collect::<Result<_>>()?;
    let [start, stop, step] = match numbers.as_slice() {
        [stop] => [0, *stop, 1],
        [start, stop] => [*start, *stop, 1],
        [start, stop, step] if *step != 0 => [*start, *stop, *step],
        _ => return Err(m.throw("ValueError", "range() needs one to three numbers, and a step other than zero")),
    };
    Ok(m.object(range_class(m), [("start", start.into()), ("stop", stop.into()), ("step", step.into())]).into())
}

struct Steps {
    start: i128,
    step: i128,
    count: usize,
}

impl Steps {
    fn of<'a>(m: &Machine<'a>, range: Value<'a>) -> Result<'a, Self> {
        let [start, stop, step] = ["start", "stop", "step"].map(|name| m.integer(range.field(name)).map(i128::from));
        let (start, stop, step) = (start?, stop?, step?);
        let count = (stop - start + step - step.signum()).checked_div(step).unwrap_or_default().max(0);
        Ok(Self { start, step, count: count.try_into().map_err(|_| m.unsupported("a range that is this long"))? })
    }

    fn at<'a>(&self, position: usize) -> Value<'a> {
        Value::Integer((self.start + self.step * position as i128) as i64)
    }
}

fn range_member<'a>(m: &Machine<'a>, this: Value<'a>, name: &'a str) -> Found<'a> {
    let run: Native = match name {
        "__len__" => |m, call| Ok(Steps::of(m, call.this)?.count.into()),
        "__iter__" => |m, call| {
            let steps = Steps::of(m, call.this)?;
            Ok(m.iterator(m.gather((0..steps.count).map(|position| steps.at(position)))?))
        },
        "__getitem__" => |m, call| {
            let steps = Steps::of(m, call.this)?;
            let position = m.position(call.at(0), steps.count)?;
            position
                .map(|position| steps.at(position))
                .ok_or_else(|| m.throw("IndexError", "range object index out of range"))
        },
        "__contains__" => |m, call| {
            let (steps, sought) = (Steps::of(m, call.this)?, m.known(call.at(0))?);
            let number = sought.as_number().map(|_| m.integer(sought)).transpose()?;
            let position = number
                .and_then(|number| usize::try_from((i128::from(number) - steps.start).checked_div(steps.step)?).ok());
            Ok(position
                .is_some_and(|position| position < steps.count && steps.at(position).is(sought.primitive()))
                .into())
        },
        "__eq__" => |m, call| match call.at(0) {
            Value::Object(other) if other.class.is_a("range") => {
                m.equal(m.list(m.items(call.this)?), m.list(m.items(other.into())?)).map(Value::Bool)
            }
            _ => Ok(false.into()),
        },
        _ => return Ok(None),
    };
    m.method(name, this, run)
}

/// `keys()`, `values()` or `items()`, depending on the name of the call.
pub fn view<'a>(m: &Machine<'a>, call: &Call<'a>) -> Outcome<'a> {
    let name = match call.name {
        "keys" => "dict_keys",
        "values" => "dict_values",
        _ => "dict_items",
    };
    Ok(m.object(partial_class(m, name, with_members(view_member)), [(VIEWED, call.this)]).into())
}

fn view_member<'a>(m: &Machine<'a>, this: Value<'a>, name: &'a str) -> Found<'a> {
    let run: Native = match name {
        "__len__" => |_, call| Ok(call.this.field(VIEWED).as_table().map(|table| table.len()).into()),
        "__iter__" => |m, call| {
            let item = |(key, value)| match m.kind_of(call.this) {
                "dict_keys" => key,
                "dict_values" => value,
                _ => m.tuple([key, value]),
            };
            Ok(m.iterator(m.gather(m.entries(call.this.field(VIEWED))?.into_iter().map(item))?))
        },
        "__repr__" => {
            |m, call| Ok(m.text(format!("{}({})", m.kind_of(call.this), m.repr(m.list(m.items(call.this)?))?)))
        }
        "__and__" | "__rand__" => |m, call| m.set_operation(Binary::BitAnd, call.this, call.at(0)),
        "__or__" | "__ror__" => |m, call| m.set_operation(Binary::BitOr, call.this, call.at(0)),
        "__xor__" | "__rxor__" => |m, call| m.set_operation(Binary::BitXor, call.this, call.at(0)),
        "__sub__" => |m, call| m.set_operation(Binary::Subtract, call.this, call.at(0)),
        "__rsub__" => |m, call| m.set_operation(Binary::Subtract, call.at(0), call.this),
        "__eq__" => |m, call| {
            let is_set = |value| {
                type_test::is_of_type(m, value, "Set") || matches!(m.kind_of(value), "dict_keys" | "dict_items")
            };
            let differences = || m.set_operation(Binary::BitXor, call.this, call.at(0));
            Ok((is_set(call.this) && is_set(call.at(0)) && !m.truthy(differences()?)?).into())
        },
        _ => return Ok(None),
    };
    m.method(name, this, run)
}
