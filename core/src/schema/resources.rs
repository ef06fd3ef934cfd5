//! A provider's resource types. A module uses few of the thousands, so a stored one is decoded when it is first read.

use std::hash::BuildHasher;
use std::sync::{Arc, OnceLock};

use indexmap::{Equivalent, IndexSet};
use rustc_hash::FxBuildHasher;

use super::Binding;
use super::binding::EncodedBinding;
use crate::config::Mode;

#[derive(Debug, Default, Clone)]
pub struct Resources {
    /// They are sorted. Editions share one list, and an edition has no binding for the types that it lacks.
    pub(super) types: Arc<IndexSet<(Mode, String), FxBuildHasher>>,
    pub(super) bindings: Vec<Option<Arc<LazyBinding>>>,
    /// The hash of each binding's class. Python code asks for the name of every struct, which no binding has.
    class_hashes: OnceLock<Vec<u64>>,
}

/// Finds a type without a copy of its name.
#[derive(Hash)]
struct TypeKey<'a>(Mode, &'a str);

impl Equivalent<(Mode, String)> for TypeKey<'_> {
    fn equivalent(&self, (mode, name): &(Mode, String)) -> bool {
        self.0 == *mode && self.1 == name
    }
}

#[derive(Debug)]
pub(super) enum LazyBinding {
    Decoded(Box<Binding>),
    Encoded(EncodedBinding, OnceLock<Box<Binding>>),
}

impl Resources {
    /// `types` must be sorted. The caller adds a binding for each.
    pub(super) fn of_types(types: Vec<(Mode, String)>) -> Self {
        Self { types: Arc::new(types.into_iter().collect()), ..Self::default() }
    }

    /// The binding of a type, with a copy of its name that lives as long as the provider.
    pub fn get(&self, mode: Mode, type_name: &str) -> Option<(&str, &Binding)> {
        let position = self.types.get_index_of(&TypeKey(mode, type_name))?;
        self.at(position).map(|(_, name, binding)| (name, binding))
    }

    /// The first type whose class has this name.
    pub fn with_class(&self, class: &str) -> Option<(Mode, &str, &Binding)> {
        let hash = |class: &str| FxBuildHasher.hash_one(class);
        let hash_at = |position| self.at(position).map_or(0, |(.., binding)| hash(&binding.class));
        let (hashes, wanted) =
            (self.class_hashes.get_or_init(|| (0..self.types.len()).map(hash_at).collect()), hash(class));
        let alike = hashes.iter().enumerate().filter(|(_, hash)| **hash == wanted);
        alike.filter_map(|(position, _)| self.at(position)).find(|(.., binding)| binding.class == class)
    }

    pub fn names(&self, mode: Mode) -> impl Iterator<Item = &str> {
        let own = self.types.iter().zip(&self.bindings).filter(move |(it, binding)| it.0 == mode && binding.is_some());
        own.map(|((_, name), _)| name.as_str())
    }

    pub fn iter(&self) -> impl Iterator<Item = (Mode, &str, &Binding)> {
        (0..self.types.len()).filter_map(|position| self.at(position))
    }

    fn at(&self, position: usize) -> Option<(Mode, &str, &Binding)> {
        let ((mode, name), lazy) = (self.types.get_index(position)?, self.bindings.get(position)?.as_ref()?);
        let binding = match &**lazy {
            LazyBinding::Decoded(binding) => binding,
            LazyBinding::Encoded(encoded, decoded) => {
                decoded.get_or_init(|| encoded.decode(Some((*mode, name))).into())
            }
        };
        Some((*mode, name, binding))
    }
}

impl FromIterator<((Mode, String), Binding)> for Resources {
    fn from_iter<I: IntoIterator<Item = ((Mode, String), Binding)>>(all: I) -> Self {
        let lazy = |binding: Binding| Some(Arc::new(LazyBinding::Decoded(binding.into())));
        let sorted = std::collections::BTreeMap::<_, Binding>::from_iter(all).into_iter();
        let (types, bindings): (Vec<(Mode, String)>, _) = sorted.map(|(key, binding)| (key, lazy(binding))).unzip();
        Self { bindings, ..Self::of_types(types) }
    }
}
