//! Construct IDs. The library makes an ID the Terraform name, but a stack can use each ID only once.

use std::collections::BTreeSet;

use crate::config::{Address, Config, Declaration, Mode};

/// The ID of each declaration, by position. Where it is not the declaration's name, code must override the logical ID.
pub fn construct_ids(config: &Config) -> Vec<String> {
    let mut by_claim: Vec<(usize, &Declaration)> = config.declarations.iter().enumerate().collect();
    by_claim.sort_by_key(|(_, declaration)| claim(declaration));

    // The library gives the first to the backend and leaves the second out of logical IDs.
    let mut taken = BTreeSet::from(["backend", "Default"]);
    let mut ids: Vec<(usize, String)> = Vec::with_capacity(by_claim.len());
    for (position, declaration) in by_claim {
        let id = match declaration.address() {
            Some(address) if survives(address.name()) && taken.insert(address.name()) => address.name().to_owned(),
            Some(address) => address.to_string(),
            None => String::new(),
        };
        ids.push((position, id));
    }
    ids.sort();
    ids.into_iter().map(|(_, id)| id).collect()
}

/// Who gets the plain name, lowest first.
fn claim(declaration: &Declaration) -> u8 {
    match declaration.address() {
        Some(Address::Resource(resource)) if resource.mode == Mode::Managed => 0,
        Some(Address::Module(_)) => 1,
        Some(Address::Resource(_)) => 2,
        Some(Address::Variable(_)) => 3,
        Some(Address::Local(_)) => 4,
        Some(Address::Output(_)) => 5,
        Some(Address::Check(_)) | None => 6,
    }
}

fn survives(id: &str) -> bool {
    id.len() <= 255 && id.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'-')
}
