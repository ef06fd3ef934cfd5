//! The order of the declarations in code: the author's, except that nothing is used before it is declared.

use std::collections::BTreeMap;

use crate::config::{Address, Config, Declaration, Expr, Kind, needs_first};

/// Positions in `config.declarations`. In a cycle, which modules may form, one has to come before what it uses.
pub fn declaration_order(config: &Config, index: &BTreeMap<&Address, usize>) -> Vec<usize> {
    let declarations = || config.declarations.iter().enumerate();
    let providers: BTreeMap<String, usize> =
        declarations().filter_map(|(position, declaration)| Some((declaration.provider_name()?, position))).collect();

    let (mut roots, mut needs) = (Vec::new(), Vec::new());
    for (position, declaration) in declarations() {
        let addresses = declaration.dependencies();
        roots.push((section_of(declaration, &addresses), position));
        let named = provider_names(declaration).filter_map(|name| providers.get(&name));
        needs.push(addresses.iter().filter_map(|address| index.get(address)).chain(named).copied().collect());
    }
    roots.sort_unstable();
    needs_first(needs, roots.into_iter().map(|(_, position)| position))
}

fn section_of(declaration: &Declaration, dependencies: &[Address]) -> u8 {
    let is_plain = |address: &Address| matches!(address, Address::Variable(_) | Address::Local(_));
    match &declaration.kind {
        Kind::Settings => 0,
        Kind::Named(Address::Variable(_)) => 1,
        Kind::Provider(_) if dependencies.iter().all(is_plain) => 2,
        Kind::Named(Address::Output(_)) => 5,
        Kind::Named(Address::Check(_)) | Kind::Moved | Kind::Import | Kind::Removed => 4,
        Kind::Provider(_) | Kind::Named(_) | Kind::Other { .. } => 3,
    }
}

fn provider_names(declaration: &Declaration) -> impl Iterator<Item = String> {
    let passed =
        declaration.body.value("providers").and_then(Expr::as_entries).into_iter().flatten().map(|entry| &entry.value);
    passed.chain(declaration.body.value("provider")).filter_map(Expr::dotted_name)
}
