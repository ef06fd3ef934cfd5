//! The core's session, with the built-in schemas and those that the user gives.

use std::fs::File;
use std::path::PathBuf;

use twinform_core::api::{Session, limits};

use crate::disk::read_up_to;
use crate::failure::Failure;

pub fn new(schema_files: &[PathBuf]) -> Result<Session, Failure> {
    let mut session = Session::complete().with_spelling(flag);
    for path in schema_files {
        let bytes = File::open(path).and_then(|file| read_up_to(file, limits::SCHEMA_BYTES));
        let added = bytes.map_err(|error| error.to_string()).and_then(|bytes| session.add_schema_json(&bytes));
        added.map_err(|cause| Failure::Call(format!("cannot use the schema {}: {cause}", path.display())))?;
    }
    Ok(session)
}

/// `blueStack` becomes `--blue-stack`.
fn flag(name: &str, value: Option<&str>) -> String {
    let mut flag = "--".to_owned();
    for character in name.chars() {
        flag.extend(character.is_ascii_uppercase().then_some('-'));
        flag.push(character.to_ascii_lowercase());
    }
    value.map_or_else(|| flag.clone(), |value| format!("{flag} {value}"))
}
