//! The schemas built into the binary, and those that the user gives.

use std::fs::File;

use twinform_core::schema::{BUNDLED, Schemas};
use twinform_core::source::limits;
use twinform_core::{Environment, Form, Input};

use crate::Failure;
use crate::arguments::Reading;
use crate::disk::{Disk, read_up_to};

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

/// The schemas that the user gives, and those built-in ones that an input has needed so far.
pub struct Loaded {
    pub schemas: Schemas,
    names: Vec<&'static str>,
    environment: Environment,
}

impl Loaded {
    pub fn new(reading: &Reading) -> Result<Self, Failure> {
        let mut schemas = Schemas::default();
        for path in &reading.schema {
            let bytes = File::open(path).and_then(|file| read_up_to(file, limits::SCHEMA_BYTES));
            let added = bytes.map_err(|error| error.to_string()).and_then(|bytes| schemas.add_json(&bytes));
            added.map_err(|cause| Failure::Call(format!("cannot use the schema {}: {cause}", path.display())))?;
        }
        Ok(Self { schemas, names: Vec::new(), environment: reading.environment() })
    }

    /// Reads an input to its end, with every schema that it needs.
    pub fn read(&mut self, disk: &Disk, path: &str, form: Option<Form>) -> Result<Input, Failure> {
        let mut input = twinform_core::read(disk, path, form);
        loop {
            self.load(input.bundled_schemas())?;
            if !input.evaluate(disk, &self.schemas, &self.environment) {
                return Ok(input);
            }
        }
    }

    pub fn load(&mut self, mut needed: Vec<&'static str>) -> Result<(), Failure> {
        needed.retain(|name| !self.names.contains(name));
        for (name, bytes) in BUILT_IN.iter().filter(|(name, _)| needed.contains(name)) {
            let added = self.schemas.add_bundled(bytes);
            added.map_err(|cause| Failure::Call(format!("cannot use the schema of {name}: {cause}")))?;
        }
        self.names.extend(needed);
        Ok(())
    }
}
