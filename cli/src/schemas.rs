//! The schemas built into the binary, and those that the user gives.

use std::fs::File;
use std::path::PathBuf;

use twinform_core::Input;
use twinform_core::schema::{BUNDLED, Schemas};
use twinform_core::source::limits;

use crate::Failure;
use crate::disk::read_up_to;

macro_rules! built_in {
    ($($name:literal),*) => { &[$(($name, include_bytes!(concat!("../../assets/schemas/", $name, ".bin")))),*] };
}

const BUILT_IN: &[(&str, &[u8]); BUNDLED.len()] = built_in![
    "archive",
    "aws",
    "azurerm",
    "docker",
    "external",
    "google",
    "helm",
    "http",
    "kubernetes",
    "local",
    "null",
    "random",
    "time",
    "tls"
];

pub fn load<'a>(inputs: impl IntoIterator<Item = &'a Input>, given: &[PathBuf]) -> Result<Schemas, Failure> {
    let mut schemas = Schemas::default();
    for path in given {
        let bytes =
            File::open(path).and_then(|file| read_up_to(file, limits::SCHEMA_BYTES)).map_err(|error| error.to_string());
        let added = bytes.and_then(|bytes| schemas.add_json(&bytes));
        added.map_err(|cause| Failure::Call(format!("cannot use the schema {}: {cause}", path.display())))?;
    }
    let needed: Vec<&str> = inputs.into_iter().flat_map(Input::bundled_schemas).collect();
    for (name, bytes) in BUILT_IN.iter().filter(|(name, _)| needed.contains(name)) {
        schemas
            .add_bundled(bytes)
            .map_err(|cause| Failure::Call(format!("cannot use the schema of {name}: {cause}")))?;
    }
    Ok(schemas)
}
