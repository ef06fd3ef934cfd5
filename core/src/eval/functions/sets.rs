//! Functions on sets.

use std::collections::BTreeSet;

use super::arguments::{Arguments, Function, known};
use super::collection::uniform;
use crate::eval::SequenceKind::{List, Set, Tuple};
use crate::eval::{Result, Type, Value, invalid};

pub fn function(name: &str) -> Option<Function> {
    Some(match name {
        "setunion" => |call| Ok(Value::sequence(Set, members(call)?.concat())),
        "setintersection" => |call| keep(call, true),
        "setsubtract" => |call| call.exactly::<2>().and_then(|_| keep(call, false)),
        "setproduct" => product,
        _ => return None,
    })
}

/// The members of each argument, all of one type.
fn members(arguments: &Arguments<'_>) -> Result<Vec<Vec<Value>>> {
    arguments.first_and_rest()?;
    let sets = arguments.iter().map(|set| known(set)?.items()).collect::<Result<Vec<_>>>()?;
    let common = Type::common(sets.iter().copied().flatten())?;
    sets.into_iter().map(|set| set.iter().map(|member| common.convert(member)).collect()).collect()
}

/// The members of the first set that are in each of the others, or in none.
fn keep(arguments: &Arguments<'_>, is_in_others: bool) -> Result<Value> {
    let mut sets = members(arguments)?.into_iter();
    let Some(mut kept) = sets.next() else { return invalid("an argument is required") };
    for other in sets {
        let other: BTreeSet<_> = other.iter().map(Value::set_order).collect();
        kept.retain(|member| other.contains(&member.set_order()) == is_in_others);
    }
    Ok(Value::sequence(Set, kept))
}

fn product(arguments: &Arguments<'_>) -> Result<Value> {
    if arguments.len() < 2 {
        return invalid("there must be at least two arguments");
    }
    let mut rows = vec![Vec::new()];
    for (width, factor) in (1_usize..).zip(arguments.iter()) {
        let items = uniform(factor)?;
        arguments.budget.spend(rows.len().saturating_mul(items.len()).saturating_mul(4 + width))?;
        rows = rows
            .iter()
            .flat_map(|row| items.iter().map(move |item| [row, std::slice::from_ref(item)].concat()))
            .collect();
    }
    let kind = if arguments.iter().any(|factor| matches!(factor, Value::Sequence(Set, _))) { Set } else { List };
    Ok(Value::sequence(kind, rows.into_iter().map(|row| Value::sequence(Tuple, row))))
}
