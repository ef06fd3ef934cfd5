//! The format of `assets/schemas/*.bin`, which is deflated postcard.
//!
//! Similar values lie in columns, and the editions of a type side by side, because that deflates to half the size.

use std::collections::BTreeSet;
use std::sync::Arc;

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};

use super::binding::{EncodedBinding, base_name, usual_names};
use super::columns::{Columns, StoredBlock, Table};
use super::resources::LazyBinding;
use super::{Binding, Edition, Field, Fields, Origin, Provider, Resources};
use crate::config::{Mode, ProviderSource, Version};
use crate::source::limits;

/// Each list by edition starts with the provider itself, which has no origin.
#[derive(Serialize, Deserialize)]
struct Stored {
    source: ProviderSource,
    columns: Columns,
    origins: Vec<Origin>,
    configurations: Vec<(Option<Version>, StoredBinding)>,
    types: Vec<(Mode, String)>,
    /// One entry for each edition of the first type, then those of the second type, and so on.
    entries: Vec<Entry>,
}

/// What one edition has for a type.
#[derive(Serialize, Deserialize)]
enum Entry {
    Absent,
    /// The same as the first edition that has the type.
    Same,
    Own(StoredBinding),
}

#[derive(Serialize, Deserialize)]
struct StoredBinding {
    /// They are absent if they follow from the name of the type.
    names: Option<Box<[String; 3]>>,
    needs_properties: bool,
    /// The position of its block, relative to that of the binding that was stored before it.
    step: isize,
}

impl Provider {
    pub fn from_compact(bytes: &[u8]) -> Result<Self, String> {
        let bytes = miniz_oxide::inflate::decompress_to_vec_zlib_with_limit(bytes, limits::SCHEMA_BYTES).ok();
        let stored = bytes.as_deref().and_then(|bytes| postcard::from_bytes(bytes).ok());
        stored.and_then(Stored::restore).ok_or_else(|| "it is damaged, or not a schema of this release".to_owned())
    }

    pub fn to_compact(&self) -> Result<Vec<u8>, postcard::Error> {
        let mut packer = Packer::default();
        packer.block(&Fields::default())?;
        let configurations = self
            .with_editions()
            .map(|provider| Ok((provider.version, packer.binding(&provider.configuration, "")?)))
            .collect::<Result<_, _>>()?;
        let all = self.with_editions().flat_map(|provider| provider.resources.iter());
        let types: BTreeSet<_> = all.map(|(mode, name, _)| (mode, name.to_owned())).collect();
        let mut entries = Vec::new();
        for (mode, type_name) in &types {
            let bindings = self.with_editions().map(|provider| provider.resource(*mode, type_name));
            entries.extend(packer.entries(bindings, &base_name(&self.source, *mode, type_name))?);
        }
        let origins = self.editions.iter().map(|edition| edition.origin.clone()).collect();
        let (source, columns, types) = (self.source.clone(), packer.finish(), types.into_iter().collect());
        let stored = Stored { source, columns, origins, configurations, types, entries };
        Ok(miniz_oxide::deflate::compress_to_vec_zlib(&postcard::to_allocvec(&stored)?, 9))
    }
}

impl Stored {
    fn restore(self) -> Option<Provider> {
        let (table, mut position) = (Table::new(self.source.clone(), self.columns)?, 0_usize);
        let mut link = |StoredBinding { names, needs_properties, step }| {
            position = position.wrapping_add_signed(step);
            Some(EncodedBinding { names, needs_properties, block: StoredBlock::new(&table, position)? })
        };
        let configurations = self.configurations.into_iter().map(|(version, stored)| Some((version, link(stored)?)));
        let configurations: Vec<_> = configurations.collect::<Option<_>>()?;
        let mut editions = vec![Resources::of_types(self.types); configurations.len()];
        let mut entries = self.entries.into_iter();
        for _ in 0..editions.first()?.types.len() {
            let mut first = None;
            for edition in &mut editions {
                let binding = match entries.next()? {
                    Entry::Absent => None,
                    Entry::Same => first.clone(),
                    Entry::Own(stored) => Some(Arc::new(LazyBinding::Encoded(link(stored)?, Default::default()))),
                };
                first = first.or_else(|| binding.clone());
                edition.bindings.push(binding);
            }
        }
        let mut providers =
            configurations.into_iter().zip(editions).map(|((version, configuration), resources)| Provider {
                source: self.source.clone(),
                version,
                configuration: configuration.decode(None),
                resources,
                editions: Vec::new(),
            });
        let own = providers.next()?;
        let editions = self.origins.into_iter().zip(providers).map(|(origin, provider)| Edition { origin, provider });
        Some(Provider { editions: editions.collect(), ..own })
    }
}

#[derive(Default)]
struct Packer {
    names: IndexSet<String>,
    shapes: IndexSet<Vec<u8>>,
    /// For each field of a block: the positions of its name, its shape and its own block in these sets.
    blocks: IndexSet<Vec<[usize; 3]>>,
    previous_block: usize,
}

impl Packer {
    fn entries<'a>(
        &mut self,
        bindings: impl Iterator<Item = Option<&'a Binding>>,
        base: &str,
    ) -> Result<Vec<Entry>, postcard::Error> {
        let mut first = None;
        let entry = |binding: Option<&Binding>| {
            let Some(binding) = binding else { return Ok(Entry::Absent) };
            let identity = (postcard::to_allocvec(binding)?, self.block(&binding.fields)?);
            if first.as_ref() == Some(&identity) {
                return Ok(Entry::Same);
            }
            first.get_or_insert(identity);
            Ok(Entry::Own(self.binding(binding, base)?))
        };
        bindings.map(entry).collect()
    }

    fn binding(&mut self, binding: &Binding, base: &str) -> Result<StoredBinding, postcard::Error> {
        let Binding { class, module, struct_prefix, needs_properties, fields } = binding.clone();
        let position = self.block(&fields)?;
        let step = position.wrapping_sub(std::mem::replace(&mut self.previous_block, position)).cast_signed();
        let names = Some([class, module, struct_prefix]).filter(|names| *names != usual_names(base)).map(Box::new);
        Ok(StoredBinding { names, needs_properties, step })
    }

    fn block(&mut self, fields: &Fields) -> Result<usize, postcard::Error> {
        let inner = fields.iter().map(|field| self.block(&field.fields)).collect::<Result<Vec<_>, _>>()?;
        let row = |(field, inner): (&Field, usize)| {
            let shape = postcard::to_allocvec(&Field { name: String::new(), ..field.clone() })?;
            Ok([self.names.insert_full(field.name.clone()).0, self.shapes.insert_full(shape).0, inner])
        };
        let rows = fields.iter().zip(inner).map(row).collect::<Result<_, _>>()?;
        Ok(self.blocks.insert_full(rows).0)
    }

    fn finish(self) -> Columns {
        let (mut columns, mut used_names) = (Columns::default(), 0);
        for (position, block) in self.blocks.into_iter().enumerate() {
            columns.widths.push(block.len());
            for [name, shape, inner] in block {
                columns.names.push(if name == used_names { 0 } else { name + 1 });
                used_names = used_names.max(name + 1);
                columns.shapes.push(shape);
                columns.distances.push(if inner == 0 { 0 } else { position - inner });
            }
        }
        let distinct_names = self.names.into_iter().map(|name| name + "\n").collect();
        Columns { distinct_names, distinct_shapes: self.shapes.into_iter().collect(), ..columns }
    }
}

#[cfg(test)]
mod tests {
    use super::Provider;

    fn kubernetes() -> &'static [u8] {
        twinform_assets::schema("kubernetes").unwrap()
    }

    #[test]
    fn every_block_decodes_to_what_was_stored() {
        assert!(Provider::from_compact(kubernetes()).unwrap().to_compact().unwrap() == kubernetes());
    }

    #[test]
    fn a_damaged_file_is_refused_at_once() {
        let mut damaged = kubernetes().to_vec();
        *damaged.get_mut(kubernetes().len() / 2).unwrap() ^= 1;
        assert!(Provider::from_compact(&damaged).is_err());
    }
}
