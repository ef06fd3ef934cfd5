//! The class that stands for a resource type or for a provider's configuration.

use serde::{Deserialize, Serialize};

use super::columns::StoredBlock;
use super::naming::pascal_case;
use super::{Field, Fields};
use crate::config::{Mode, ProviderSource};

/// A resource type or a provider's configuration, and the class that stands for it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Binding {
    pub class: String,
    /// The class's folder, in kebab-case.
    pub module: String,
    /// What the names of its structs start with.
    pub struct_prefix: String,
    /// Whether the constructor needs its properties argument, even if no property is set.
    pub needs_properties: bool,
    #[serde(skip)]
    pub fields: Fields,
}

/// A binding from a file of `assets/schemas/`, which has not been decoded yet.
#[derive(Debug)]
pub(super) struct EncodedBinding {
    /// They are absent if they are the [`usual_names`].
    pub names: Option<Box<[String; 3]>>,
    pub needs_properties: bool,
    pub block: StoredBlock<Field>,
}

impl EncodedBinding {
    /// Without a type, it is the provider's configuration.
    pub fn decode(&self, of_type: Option<(Mode, &str)>) -> Binding {
        let base = || of_type.map_or("".into(), |(mode, name)| base_name(self.block.source(), mode, name));
        let [class, module, struct_prefix] = self.names.as_deref().cloned().unwrap_or_else(|| usual_names(&base()));
        let fields = Fields::stored(self.block.clone());
        Binding { class, module, struct_prefix, needs_properties: self.needs_properties, fields }
    }
}

/// What the generator usually names a type's class after.
pub(super) fn base_name(source: &ProviderSource, mode: Mode, type_name: &str) -> String {
    let rest = type_name.strip_prefix(source.name()).and_then(|rest| rest.strip_prefix('_'));
    match mode {
        Mode::Managed => rest.unwrap_or(type_name).to_owned(),
        _ => format!("{}_{type_name}", mode.keyword()),
    }
}

/// The class, the module and the prefix of structs that follow from a base name.
pub(super) fn usual_names(base: &str) -> [String; 3] {
    [pascal_case(base), base.replace('_', "-"), base.to_owned()]
}
