//! What the library notes under `//` keys.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::config::{Address, Mode};

#[derive(Deserialize)]
struct Noted {
    #[serde(rename = "//")]
    note: Option<serde_json::Value>,
}

type Named = BTreeMap<String, Noted>;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Constructs {
    resource: BTreeMap<String, Named>,
    data: BTreeMap<String, Named>,
    ephemeral: BTreeMap<String, Named>,
    module: Named,
}

/// `None` for JSON that the library did not write.
pub fn stack_name(text: &str) -> Option<String> {
    serde_json::from_str::<Noted>(text).ok()?.metadata("stackName")
}

/// The construct IDs, below the stack's, that lead to each resource and module.
pub fn construct_paths(text: &str) -> BTreeMap<Address, Vec<String>> {
    let Constructs { resource, data, ephemeral, module } = serde_json::from_str(text).unwrap_or_default();
    let mut noted: Vec<(Address, &Noted)> =
        module.iter().map(|(name, noted)| (Address::Module(name.clone()), noted)).collect();
    for (mode, types) in [(Mode::Managed, &resource), (Mode::Data, &data), (Mode::Ephemeral, &ephemeral)] {
        for (type_name, named) in types {
            noted.extend(named.iter().map(|(name, noted)| (Address::resource(mode, type_name, name), noted)));
        }
    }
    let ids = |path: String| path.split('/').skip(1).map(str::to_owned).collect();
    noted.into_iter().filter_map(|(address, noted)| Some((address, ids(noted.metadata("path")?)))).collect()
}

impl Noted {
    fn metadata(&self, key: &str) -> Option<String> {
        Some(self.note.as_ref()?.get("metadata")?.get(key)?.as_str()?.to_owned())
    }
}
