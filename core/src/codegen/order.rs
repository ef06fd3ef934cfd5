//! The order of the declarations in code. It is the author's order, except that nothing is used before it is declared.

use std::collections::BTreeMap;

use crate::config::{Address, Config, Declaration, Expr, Kind, needs_first};

/// The sections of a constructor, in order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Section {
    Settings,
    Variables,
    /// The providers that need only variables and local values.
    Providers,
    Main,
    ChecksAndMoves,
    Outputs,
}

/// Sorts `items`, which has one item for each declaration of `config`. Modules may form a cycle, and then one of them
/// comes before something that it uses.
pub fn in_declaration_order<Item>(config: &Config, items: impl IntoIterator<Item = Item>) -> Vec<Item> {
    let mut unplaced = Vec::from_iter(items.into_iter().map(Some));
    ordered_positions(config).into_iter().filter_map(|position| unplaced.get_mut(position)?.take()).collect()
}

fn ordered_positions(config: &Config) -> Vec<usize> {
    let index = config.index();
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

fn section_of(declaration: &Declaration, dependencies: &[Address]) -> Section {
    let is_plain = |address: &Address| matches!(address, Address::Variable(_) | Address::Local(_));
    match &declaration.kind {
        Kind::Settings => Section::Settings,
        Kind::Named(Address::Variable(_)) => Section::Variables,
        Kind::Provider(_) if dependencies.iter().all(is_plain) => Section::Providers,
        Kind::Named(Address::Output(_)) => Section::Outputs,
        Kind::Named(Address::Check(_)) | Kind::Moved | Kind::Import | Kind::Removed => Section::ChecksAndMoves,
        Kind::Provider(_) | Kind::Named(_) | Kind::Other { .. } => Section::Main,
    }
}

/// The provider configurations that a declaration names in `provider` or `providers`.
fn provider_names(declaration: &Declaration) -> impl Iterator<Item = String> {
    let passed =
        declaration.body.value("providers").and_then(Expr::as_entries).into_iter().flatten().map(|entry| &entry.value);
    passed.chain(declaration.body.value("provider")).filter_map(Expr::dotted_name)
}
