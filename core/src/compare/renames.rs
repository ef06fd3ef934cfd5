//! Finds what one configuration has merely renamed in the other.

use crate::config::{Address, Config, Declaration, Kind, Reference, Renames};

/// The new addresses of what `old` declares. The `moved` blocks that lead to them are taken out of `new`.
pub fn follow(old: &Config, new: &mut Config) -> Renames {
    let readable = old.readable_names();
    if readable.is_empty() && new.declarations.iter().all(|it| it.kind != Kind::Moved) {
        return readable;
    }
    let (before, after) = (old.index(), new.index());
    let is_rename = |(from, to): &(Address, Address)| {
        before.contains_key(from) && !after.contains_key(from) && after.contains_key(to) && !before.contains_key(to)
    };
    let mut renames: Renames = new.declarations.iter().filter_map(whole_move).filter(is_rename).collect();
    // What has no state has no moved block, so only the names that Twinform itself would give can be followed.
    renames.extend(readable.into_iter().filter(|pair| !pair.0.has_state() && is_rename(pair)));
    new.declarations.retain(|it| whole_move(it).is_none_or(|(from, to)| renames.get(&from) != Some(&to)));
    renames
}

fn whole_move(declaration: &Declaration) -> Option<(Address, Address)> {
    let address = |argument: &str| match declaration.body.value(argument)?.reference(&[])? {
        Reference::Declared(address, []) if declaration.kind == Kind::Moved => Some(address),
        _ => None,
    };
    let type_name =
        |address: &Address| if let Address::Resource(it) = address { Some(it.type_name.clone()) } else { None };
    address("from").zip(address("to")).filter(|(from, to)| from.has_state() && type_name(from) == type_name(to))
}
