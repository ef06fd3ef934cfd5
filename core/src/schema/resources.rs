//! A provider's resource types. A module uses few of the thousands, so a stored one is made when it is first read.

use std::sync::{Arc, OnceLock};

use super::Binding;
use super::compact::EncodedBinding;
use crate::config::Mode;

#[derive(Debug, Default, Clone)]
pub struct Resources {
    /// Sorted. Editions share one list, and each lacks some of it.
    pub(super) types: Arc<[(Mode, String)]>,
    pub(super) bindings: Vec<Option<Arc<LazyBinding>>>,
}

#[derive(Debug)]
pub(super) struct LazyBinding {
    pub decoded: OnceLock<Box<Binding>>,
    pub encoded: Option<EncodedBinding>,
}

impl Resources {
    /// With the name, as it is kept here.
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
        let binding = match &lazy.encoded {
            Some(encoded) => lazy.decoded.get_or_init(|| encoded.decode(Some((*mode, name))).into()),
            None => lazy.decoded.get()?,
        };
        Some((*mode, name, binding))
    }
}

impl FromIterator<((Mode, String), Binding)> for Resources {
    fn from_iter<I: IntoIterator<Item = ((Mode, String), Binding)>>(all: I) -> Self {
        let lazy = |binding: Binding| Some(Arc::new(LazyBinding { decoded: Box::new(binding).into(), encoded: None }));
        let sorted = std::collections::BTreeMap::<_, Binding>::from_iter(all).into_iter();
        let (types, bindings): (Vec<(Mode, String)>, _) = sorted.map(|(key, binding)| (key, lazy(binding))).unzip();
        Self { types: types.into(), bindings }
    }
}
