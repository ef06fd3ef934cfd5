//! Reads the addresses in states and plans.

use crate::config::{Address, ExprKind, Mode, Step};
use crate::graph::Kind;
use crate::hcl;
use crate::instances::{BlockKind, Key};
use crate::source::{Span, limits};

/// Splits the address of an instance into its modules and then its resource. Each part has its address inside the part
/// before it, its kind and its key.
pub fn address_parts(address: &str) -> Option<Vec<(String, Kind, Key)>> {
    let ExprKind::Name(root, steps) = hcl::read_expression(address, Span::default()).ok()?.kind else { return None };
    let mut names = vec![(root, Key::None)];
    for step in steps {
        match step {
            Step::Attribute(name) => names.push((name, Key::None)),
            index => names.last_mut()?.1 = Key::of_step(&index)?,
        }
    }
    let (mut parts, mut rest) = (Vec::new(), names.as_slice());
    while let [(keyword, _), (name, key), deeper @ ..] = rest
        && keyword == "module"
    {
        parts.push((Address::Module(name.clone()).to_string(), Kind::Module, key.clone()));
        rest = deeper;
    }
    let (mode, type_name, (name, key)) = match rest {
        [(type_name, _), last] => (Mode::Managed, type_name, last),
        [(mode, _), (type_name, _), last] => (mode_named(mode), type_name, last),
        _ => return None,
    };
    parts.push((Address::resource(mode, type_name, name).to_string(), BlockKind::from(mode).into(), key.clone()));
    (parts.len() <= limits::NESTING).then_some(parts)
}

pub fn mode_named(name: &str) -> Mode {
    match name {
        "data" => Mode::Data,
        "ephemeral" => Mode::Ephemeral,
        _ => Mode::Managed,
    }
}
