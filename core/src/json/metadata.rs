//! Reads the metadata that the library writes under `//` keys.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::document::{self, Node};
use crate::config::{Address, Mode};
use crate::source::FileId;

/// The construct IDs, below the stack's, that lead to each resource and module.
pub type ConstructPaths = BTreeMap<Address, Vec<String>>;

#[derive(Deserialize)]
struct TopLevel {
    #[serde(rename = "//")]
    note: Option<serde_json::Value>,
}

/// The result is `None` for JSON that the library did not write.
pub fn stack_name(text: &str) -> Option<String> {
    let note = serde_json::from_str::<TopLevel>(text).ok()?.note?;
    Some(note.get("metadata")?.get("stackName")?.as_str()?.to_owned())
}

/// Reads the file of metadata that the library writes beside HCL. If it cannot be read, there are no paths.
pub fn construct_paths_in_notes(text: &str) -> ConstructPaths {
    document::parse(FileId::default(), text).map_or(ConstructPaths::new(), |document| construct_paths(&document))
}

pub fn construct_paths(document: &Node<'_>) -> ConstructPaths {
    let mut paths = ConstructPaths::new();
    let section = |keyword| document.get(keyword).into_iter().flat_map(Node::members);
    for module in section("module") {
        paths.extend(construct_path(&module.node).map(|ids| (Address::Module(module.key.to_string()), ids)));
    }
    for mode in [Mode::Managed, Mode::Data, Mode::Ephemeral] {
        for of_type in section(mode.keyword()) {
            for resource in of_type.node.members() {
                let address = || Address::resource(mode, &of_type.key, &resource.key);
                paths.extend(construct_path(&resource.node).map(|ids| (address(), ids)));
            }
        }
    }
    paths
}

fn construct_path(body: &Node<'_>) -> Option<Vec<String>> {
    let path = body.get("//")?.get("metadata")?.get("path")?.as_text()?;
    Some(path.split('/').skip(1).map(str::to_owned).collect())
}
