//! A provider's resource types. A module uses few of the thousands, so a stored one is decoded when it is first read.

use std::sync::{Arc, OnceLock};

use super::Binding;
use super::binding::EncodedBinding;
use crate::config::Mode;

#[derive(Debug, Default, Clone)]
pub struct Resources {
    /// They are sorted. Editions share one list, and an edition has no binding for the types that it lacks.
    pub(super) types: Arc<[(Mode, String)]>,
    pub(super) bindings: Vec<Option<Arc<LazyBinding>>>,
}

#[derive(Debug)]
pub(super) enum LazyBinding {
    Decoded(Box<Binding>),
    Encoded(EncodedBinding, OnceLock<Box<Binding>>),
}

impl Resources {
    /// The binding of a type, with a copy of its name that lives as long as the provider.
    pub fn get(&self, mode: Mode, type_name: &str) -> Option<(&str, &Binding)> {
        let position = self.types.binary_search_by_key(&(mode, type_name), |(mode, name)| (*mode, name)).ok()?;
        self.at(position).map(|(_, name, binding)| (name, binding))
    }

    pub fn names(&self, mode: Mode) -> impl Iterator<Item = &str> {
        let own = self.types.iter().zip(&self.bindings).filter(move |(it, binding)| it.0 == mode && binding.is_some());
        own.map(|((_, name), _)| name.as_str())
    }

    pub fn iter(&self) -> impl Iterator<Item = (Mode, &str, &Binding)> {
        (0..self.types.len()).filter_map(|position| self.at(position))
    }

    fn at(&self, position: usize) -> Option<(Mode, &str, &Binding)> {
        let ((mode, name), lazy) = (self.types.get(position)?, self.bindings.get(position)?.as_ref()?);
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
        Self { types: types.into(), bindings }
    }
}
