//! Construct IDs. The library makes an ID the Terraform name, but a stack can use each ID only once.

use std::collections::BTreeSet;

use md5::{Digest, Md5};

use crate::config::{Address, Config, Declaration, Mode};
use crate::source::numbered;

const MAX_LENGTH: usize = 255;

/// The library gives the ID `backend` to the backend, and leaves `Default` out of logical IDs. The other IDs are members
/// of every JavaScript object, and the library mistakes them for constructs that exist already.
const UNUSABLE: [&str; 14] = [
    "backend",
    "Default",
    "__defineGetter__",
    "__defineSetter__",
    "__lookupGetter__",
    "__lookupSetter__",
    "__proto__",
    "constructor",
    "hasOwnProperty",
    "isPrototypeOf",
    "propertyIsEnumerable",
    "toLocaleString",
    "toString",
    "valueOf",
];

/// The ID of each declaration, by position. Where it is not the declaration's name, code must override the logical ID.
pub fn construct_ids(config: &Config) -> Vec<String> {
    let mut ids = vec![String::new(); config.declarations.len()];
    let mut by_priority: Vec<(&mut String, &Declaration)> = ids.iter_mut().zip(&config.declarations).collect();
    by_priority.sort_by_key(|(_, declaration)| priority(declaration));

    let mut taken = BTreeSet::new();
    for (id, declaration) in by_priority {
        *id = match declaration.address() {
            Some(address) if is_usable_id(address.name()) && taken.insert(address.name()) => address.name().to_owned(),
            Some(address) => address.to_string(),
            None => String::new(),
        };
    }
    ids
}

/// If several declarations have the same name, the one with the lowest number gets it as its ID.
fn priority(declaration: &Declaration) -> u8 {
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

/// Whether a stack's construct can have this ID, and gets it as its Terraform name.
pub fn is_usable_id(id: &str) -> bool {
    is_kept_as_name(id) && !UNUSABLE.contains(&id)
}

/// Whether the library makes the ID a Terraform name without changing it.
fn is_kept_as_name(id: &str) -> bool {
    id.len() <= MAX_LENGTH && id.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'-')
}

/// IDs for the declarations inside a construct. They become part of the addresses, so they must be readable as names.
pub fn inner_ids(config: &Config) -> Vec<String> {
    let mut taken = BTreeSet::new();
    let readable = |(declaration, id): (&Declaration, String)| {
        let Some(address) = declaration.address() else { return id };
        let kind = match address {
            Address::Resource(resource) => resource.type_name.split_once('_').map_or("", |(_, kind)| kind),
            Address::Variable(_) => "input",
            Address::Local(_) => "local",
            _ => address.keyword(),
        };
        let name = if id == address.name() { id } else { format!("{}_{kind}", address.name()) };
        numbered(&name, "_").find(|candidate| taken.insert(candidate.clone())).unwrap_or(name.clone())
    };
    config.declarations.iter().zip(construct_ids(config)).map(readable).collect()
}

/// The Terraform name of the construct with these IDs below its stack.
pub fn logical_id(path: &[&str]) -> String {
    logical_id_with(path, true)
}

/// Before cdktf 0.17, `_` and `-` were kept only with a flag.
pub fn logical_id_with(path: &[&str], keeps_separators: bool) -> String {
    let is_kept =
        |character: char| character.is_ascii_alphanumeric() || keeps_separators && matches!(character, '_' | '-');
    let clean = |id: &str| id.replace(|character| !is_kept(character), "");
    let path: Vec<&str> = path.iter().copied().filter(|id| *id != "Default").collect();
    if let [only] = path.as_slice()
        && clean(only).len() <= MAX_LENGTH
    {
        return clean(only);
    }
    let mut words: Vec<&str> = Vec::new();
    for id in &path {
        if !words.last().is_some_and(|last| last.ends_with(id)) {
            words.push(id);
        }
    }
    let mut readable = words.into_iter().filter(|id| *id != "Resource").map(clean).collect::<Vec<_>>().join("_");
    readable.truncate(240);
    let hash = format!("{:.8}", hex::encode_upper(Md5::digest(path.join("/"))));
    format!("{readable}_{hash}")
}

#[cfg(test)]
mod tests {
    use super::logical_id;

    #[test]
    fn logical_ids_match_those_of_the_library() {
        assert_eq!(logical_id(&["a b.c"]), "abc");
        assert_eq!(logical_id(&["net", "Default"]), "net");
        assert_eq!(logical_id(&["net", "vpc"]), "net_vpc_189A1278");
        assert_eq!(logical_id(&["net", "Resource"]), "net_D62CF713");
        assert_eq!(logical_id(&["my-vpc", "vpc"]), "my-vpc_9E0C3955");
    }
}
