//! The schemas built into the binary, and those that the user gives.

use std::fs::File;

use twinform_core::schema::Schemas;
use twinform_core::source::limits;
use twinform_core::{Environment, Form, Input, Supplier};

use crate::Failure;
use crate::arguments::Reading;
use crate::disk::{Disk, read_up_to};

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

    pub fn input(&mut self, disk: &Disk, path: &str, form: Option<Form>) -> Result<Input, Failure> {
        self.read(disk, path, form, &self.environment.clone())
    }
}

impl Supplier for Loaded {
    type Error = Failure;

    fn schemas(&self) -> &Schemas {
        &self.schemas
    }

    fn supply(&mut self, mut needed: Vec<&'static str>) -> Result<(), Failure> {
        needed.retain(|name| !self.names.contains(name));
        for name in &needed {
            let added = self.schemas.add_bundled(twinform_assets::schema(name).unwrap_or_default());
            added.map_err(|cause| Failure::Call(format!("cannot use the schema of {name}: {cause}")))?;
        }
        self.names.extend(needed);
        Ok(())
    }
}
