//! The format of `assets/schemas/*.bin`: postcard, deflated, with each distinct block stored once.
//!
//! The editions of a type lie side by side, so that they cost little more than their differences.
//! A module uses few of a provider's thousands of blocks, so each is decoded when it is first read.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Binding, Edition, Field, Fields, Origin, Provider};
use crate::config::{Mode, ProviderSource, Version};
use crate::source::limits;

/// A value, with the position of its fields in [`Stored::blocks`].
type Linked<T> = (T, usize);

/// Each list by edition starts with the provider itself, which has no origin.
#[derive(Serialize, Deserialize)]
struct Stored<'a> {
    source: ProviderSource,
    /// Each is an encoded list of [`Linked`] fields, which refer only to the blocks before it.
    #[serde(borrow)]
    blocks: Vec<&'a [u8]>,
    origins: Vec<Origin>,
    configurations: Vec<(Option<Version>, Linked<Binding>)>,
    resources: Vec<(Mode, String, Vec<Entry>)>,
}

/// What one edition has for a type.
#[derive(Serialize, Deserialize)]
enum Entry {
    Absent,
    /// The same as the first edition that has the type.
    Same,
    Own(Linked<Binding>),
}

/// One of a file's blocks, not yet decoded.
#[derive(Debug)]
pub(super) struct Encoded {
    blocks: Arc<[Box<[u8]>]>,
    position: usize,
}

impl Encoded {
    pub(super) fn decode(&self) -> Option<Vec<Field>> {
        let fields: Vec<Linked<Field>> = postcard::from_bytes(self.blocks.get(self.position)?).ok()?;
        let link = |(field, position)| (position < self.position).then(|| Field { fields: self.at(position), ..field });
        fields.into_iter().map(link).collect()
    }

    fn at(&self, position: usize) -> Fields {
        Fields::encoded(Self { blocks: Arc::clone(&self.blocks), position })
    }
}

impl Provider {
    pub fn from_compact(bytes: &[u8]) -> Result<Self, String> {
        let bytes = miniz_oxide::inflate::decompress_to_vec_zlib_with_limit(bytes, limits::SCHEMA_BYTES).ok();
        let stored = bytes.as_deref().and_then(|bytes| postcard::from_bytes(bytes).ok());
        stored.and_then(Stored::restore).ok_or_else(|| "it is damaged, or not a schema of this release".to_owned())
    }

    pub fn to_compact(&self) -> Result<Vec<u8>, postcard::Error> {
        let mut table = Table::default();
        let all = self.with_editions().flat_map(|provider| &provider.resources);
        let types: BTreeSet<_> = all.flat_map(|(mode, types)| types.keys().map(|name| (*mode, name))).collect();
        let mut resources = Vec::new();
        for (mode, type_name) in types {
            let bindings = self.with_editions().map(|provider| provider.resource(mode, type_name));
            resources.push((mode, type_name.clone(), table.entries(bindings)?));
        }
        let configurations = self
            .with_editions()
            .map(|provider| Ok((provider.version, table.link(&provider.configuration)?)))
            .collect::<Result<_, _>>()?;
        let origins = self.editions.iter().map(|edition| edition.origin.clone()).collect();
        let blocks = table.blocks.iter().map(Vec::as_slice).collect();
        let stored = Stored { source: self.source.clone(), blocks, origins, configurations, resources };
        Ok(miniz_oxide::deflate::compress_to_vec_zlib(&postcard::to_allocvec(&stored)?, 9))
    }
}

impl Stored<'_> {
    fn restore(self) -> Option<Provider> {
        let position = self.blocks.len().checked_sub(1)?;
        let last = Encoded { blocks: self.blocks.into_iter().map(Box::from).collect(), position };
        // zlib's checksum vouches for the bytes, and one block for their format.
        last.decode()?;
        let link = |(binding, position): Linked<Binding>| Binding { fields: last.at(position), ..binding };
        // A map is made much faster from a sorted list than by insertion.
        let mut lists: Vec<BTreeMap<Mode, Vec<_>>> = vec![BTreeMap::new(); self.configurations.len()];
        for (mode, type_name, entries) in self.resources {
            let mut first = None;
            for (list, entry) in lists.iter_mut().zip(entries) {
                let binding = match entry {
                    Entry::Absent => continue,
                    Entry::Same => first.clone()?,
                    Entry::Own(linked) => link(linked),
                };
                first.get_or_insert_with(|| binding.clone());
                list.entry(mode).or_default().push((type_name.clone(), binding));
            }
        }
        let mut providers =
            self.configurations.into_iter().zip(lists).map(|((version, configuration), list)| Provider {
                source: self.source.clone(),
                version,
                configuration: link(configuration),
                resources: list.into_iter().map(|(mode, types)| (mode, BTreeMap::from_iter(types))).collect(),
                editions: Vec::new(),
            });
        let own = providers.next()?;
        let editions = self.origins.into_iter().zip(providers).map(|(origin, provider)| Edition { origin, provider });
        Some(Provider { editions: editions.collect(), ..own })
    }
}

#[derive(Default)]
struct Table {
    blocks: Vec<Vec<u8>>,
    positions: BTreeMap<Vec<u8>, usize>,
}

impl Table {
    fn entries<'a>(
        &mut self,
        bindings: impl Iterator<Item = Option<&'a Binding>>,
    ) -> Result<Vec<Entry>, postcard::Error> {
        let mut first = None;
        let entry = |binding: Option<&Binding>| {
            let Some(binding) = binding else { return Ok(Entry::Absent) };
            let linked = self.link(binding)?;
            let bytes = postcard::to_allocvec(&linked)?;
            let is_same = first.as_ref() == Some(&bytes);
            first.get_or_insert(bytes);
            Ok(if is_same { Entry::Same } else { Entry::Own(linked) })
        };
        bindings.map(entry).collect()
    }

    fn link(&mut self, binding: &Binding) -> Result<Linked<Binding>, postcard::Error> {
        Ok((binding.clone(), self.store(&binding.fields)?))
    }

    fn store(&mut self, fields: &Fields) -> Result<usize, postcard::Error> {
        let block = fields
            .iter()
            .map(|field| Ok((field.clone(), self.store(&field.fields)?)))
            .collect::<Result<Vec<_>, _>>()?;
        Ok(*self.positions.entry(postcard::to_allocvec(&block)?).or_insert_with_key(|bytes| {
            self.blocks.push(bytes.clone());
            self.blocks.len() - 1
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::Provider;

    const KUBERNETES: &[u8] = include_bytes!("../../../assets/schemas/kubernetes.bin");

    #[test]
    fn every_block_decodes_to_what_was_stored() {
        assert!(Provider::from_compact(KUBERNETES).unwrap().to_compact().unwrap() == KUBERNETES);
    }

    #[test]
    fn a_damaged_file_is_refused_at_once() {
        let mut damaged = KUBERNETES.to_vec();
        *damaged.get_mut(KUBERNETES.len() / 2).unwrap() ^= 1;
        assert!(Provider::from_compact(&damaged).is_err());
    }
}
