//! Finds the declarations that are only renamed between two configurations.

use crate::config::{Address, Config, Declaration, Kind, Reference, Renames};

/// The new addresses of what `old` declares. The `moved` blocks that lead to them are removed from `new`.
pub fn follow(old: &Config, new: &mut Config) -> Renames {
    let readable = old.readable_names();
    if readable.is_empty() && new.declarations.iter().all(|declaration| declaration.kind != Kind::Moved) {
        return readable;
    }
    let (before, after) = (old.index(), new.index());
    let is_rename = |(from, to): &(Address, Address)| {
        before.contains_key(from) && !after.contains_key(from) && after.contains_key(to) && !before.contains_key(to)
    };
    let mut renames: Renames = new.declarations.iter().filter_map(whole_move).filter(is_rename).collect();
    // A declaration without state has no `moved` block, so only the names that Twinform itself would give are
    // recognized.
    renames.extend(readable.into_iter().filter(|pair| !pair.0.has_state() && is_rename(pair)));
    new.declarations
        .retain(|declaration| whole_move(declaration).is_none_or(|(from, to)| renames.get(&from) != Some(&to)));
    renames
}

/// The two addresses of a `moved` block that renames a whole resource or module call.
fn whole_move(declaration: &Declaration) -> Option<(Address, Address)> {
    if declaration.kind != Kind::Moved {
        return None;
    }
    let address = |argument: &str| match declaration.body.value(argument)?.reference(&[])? {
        Reference::Declared(address, []) => Some(address),
        _ => None,
    };
    let type_name = |address: &Address| {
        if let Address::Resource(resource) = address { Some(resource.type_name.clone()) } else { None }
    };
    address("from").zip(address("to")).filter(|(from, to)| from.has_state() && type_name(from) == type_name(to))
}
