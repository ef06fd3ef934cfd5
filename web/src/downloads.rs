//! The schemas that a browser has fetched so far.

use std::collections::BTreeSet;

use twinform_core::Supplier;
use twinform_core::schema::Schemas;

#[derive(Default, Clone)]
pub struct Downloads {
    pub schemas: Schemas,
    /// Bundled schemas that need not be asked for again, whether or not they arrived.
    settled: BTreeSet<String>,
}

/// The work stopped for these bundled schemas. Add or skip them, and start it again.
pub struct Missing(pub Vec<String>);

impl Downloads {
    pub fn add(&mut self, name: String, bytes: &[u8]) -> Result<(), String> {
        self.skip(name);
        self.schemas.add_bundled(bytes)
    }

    pub fn skip(&mut self, name: String) {
        self.settled.insert(name);
    }
}

impl Supplier for &Downloads {
    type Error = Missing;

    fn schemas(&self) -> &Schemas {
        &self.schemas
    }

    fn supply(&mut self, mut names: Vec<&'static str>) -> Result<(), Missing> {
        names.retain(|name| !self.settled.contains(*name));
        if names.is_empty() { Ok(()) } else { Err(Missing(names.into_iter().map(str::to_owned).collect())) }
    }
}
