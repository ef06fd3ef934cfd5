//! The schemas built into the binary, and the schemas and the environment that the user gives.

use std::fs::File;

use twinform_core::graph::Graph;
use twinform_core::schema::Schemas;
use twinform_core::source::limits;
use twinform_core::{Environment, Form, Input, Supplier};

use crate::Failure;
use crate::arguments::{Reading, assignment};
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
        Ok(Self { schemas, names: Vec::new(), environment: environment(reading)? })
    }

    /// The graph of what is no configuration, such as a state or a Terragrunt tree.
    pub fn other_graph(&self, disk: &Disk) -> Option<Graph> {
        Graph::of_other_with(disk, disk.input(), &self.environment)
    }

    pub fn input(&mut self, disk: &Disk, path: &str, form: Option<Form>) -> Result<Input, Failure> {
        self.read(disk, path, form, &self.environment.clone())
    }
}

/// No message shows an argument or a line, which may be a secret.
fn environment(reading: &Reading) -> Result<Environment, Failure> {
    let mut environment = Environment { unset_others: reading.unset_others, ..Environment::new() };
    for path in &reading.env_file {
        let added = match File::open(path).and_then(|file| read_up_to(file, limits::CODE_TEXT_BYTES)) {
            Ok(bytes) if bytes.len() > limits::CODE_TEXT_BYTES => Err("it is too large".to_owned()),
            Ok(bytes) => environment.add_file(&bytes),
            Err(error) => Err(error.to_string()),
        };
        added.map_err(|cause| Failure::Call(format!("cannot use the environment file {}: {cause}", path.display())))?;
    }
    reading.unset.iter().for_each(|name| environment.insert(name.clone(), None));
    for text in &reading.env {
        let (name, value) = assignment(text).map_err(|remedy| format!("cannot use an --env: {remedy}"))?;
        environment.insert(name, Some(value));
    }
    Ok(environment)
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
