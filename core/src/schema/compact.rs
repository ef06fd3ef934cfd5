//! The format of `assets/schemas/*.bin`: postcard, deflated, with each distinct block stored once.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Binding, Field, Fields, Provider};
use crate::config::{Mode, ProviderSource, Version};
use crate::source::limits;

/// A value, with the position of its fields in [`Stored::blocks`].
type Linked<T> = (T, usize);

#[derive(Serialize, Deserialize)]
struct Stored {
    source: ProviderSource,
    version: Option<Version>,
    /// Each refers only to those before it.
    blocks: Vec<Vec<Linked<Field>>>,
    configuration: Linked<Binding>,
    resources: Vec<(Mode, String, Linked<Binding>)>,
}

impl Provider {
    pub fn from_compact(bytes: &[u8]) -> Result<Self, String> {
        let damaged = || "it is damaged, or not a schema of this release".to_owned();
        let bytes = miniz_oxide::inflate::decompress_to_vec_zlib_with_limit(bytes, limits::SCHEMA_BYTES)
            .map_err(|_| damaged())?;
        let stored: Stored = postcard::from_bytes(&bytes).map_err(|_| damaged())?;

        let mut blocks: Vec<Fields> = Vec::with_capacity(stored.blocks.len());
        for block in stored.blocks {
            let link = |(field, position): Linked<Field>| Field {
                fields: blocks.get(position).cloned().unwrap_or_default(),
                ..field
            };
            blocks.push(block.into_iter().map(link).collect());
        }
        let link = |(binding, position): Linked<Binding>| Binding {
            fields: blocks.get(position).cloned().unwrap_or_default(),
            ..binding
        };
        let mut resources: BTreeMap<Mode, BTreeMap<String, Binding>> = BTreeMap::new();
        for (mode, type_name, binding) in stored.resources {
            resources.entry(mode).or_default().insert(type_name, link(binding));
        }
        Ok(Self {
            source: stored.source,
            version: stored.version,
            configuration: link(stored.configuration),
            resources,
        })
    }

    pub fn to_compact(&self) -> Result<Vec<u8>, postcard::Error> {
        let mut table = Table::default();
        let mut resources = Vec::new();
        for (mode, bindings) in &self.resources {
            for (type_name, binding) in bindings {
                resources.push((*mode, type_name.clone(), (binding.clone(), table.store(&binding.fields)?)));
            }
        }
        let configuration = (self.configuration.clone(), table.store(&self.configuration.fields)?);
        let stored = Stored {
            source: self.source.clone(),
            version: self.version,
            blocks: table.blocks,
            configuration,
            resources,
        };
        Ok(miniz_oxide::deflate::compress_to_vec_zlib(&postcard::to_allocvec(&stored)?, 9))
    }
}

#[derive(Default)]
struct Table {
    blocks: Vec<Vec<Linked<Field>>>,
    positions: BTreeMap<Vec<u8>, usize>,
}

impl Table {
    fn store(&mut self, fields: &Fields) -> Result<usize, postcard::Error> {
        let block = fields
            .iter()
            .map(|field| Ok((field.clone(), self.store(&field.fields)?)))
            .collect::<Result<Vec<_>, _>>()?;
        Ok(*self.positions.entry(postcard::to_allocvec(&block)?).or_insert_with(|| {
            self.blocks.push(block);
            self.blocks.len() - 1
        }))
    }
}
