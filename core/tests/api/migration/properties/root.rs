//! Reads a root that the planner has written, with nothing of Twinform's own reader.

use std::collections::{BTreeMap, BTreeSet};

use hcl_edit::structure::{Block, Body};
use twinform_core::internals::Content;
use twinform_core::internals::migrate::Migration;

#[derive(Default)]
pub struct Root {
    /// By their addresses.
    pub resources: BTreeMap<String, Body>,
    pub moves: Vec<(String, String)>,
    /// The blocks that `removed` blocks leave running.
    pub forgotten: BTreeSet<String>,
    /// Otherwise its backend leads to blue's state.
    pub has_state_of_green: bool,
    /// The default of `green_weight`.
    pub weight: Option<String>,
}

/// By their folders. The modules of a generated stack lie in folders that have their names.
pub fn read_all(migration: &Migration) -> BTreeMap<String, Root> {
    let mut roots = BTreeMap::<_, Root>::new();
    for file in migration.files.iter().filter(|file| file.path.ends_with(".tf")) {
        let (Content::Text(text), steps) = (&file.content, Vec::from_iter(file.path.split('/'))) else { continue };
        let prefix = if let [_, _, module, _] = steps[..] { format!("module.{module}.") } else { String::new() };
        let root = roots.entry(steps[..2].join("/")).or_default();
        hcl_edit::parser::parse_body(text).unwrap().into_blocks().for_each(|block| root.add(&prefix, block));
    }
    roots
}

impl Root {
    fn add(&mut self, prefix: &str, block: Block) {
        let (labels, body) = (Vec::from_iter(block.labels.iter().map(|it| it.as_str())).join("."), block.body);
        match block.ident.as_str() {
            "resource" => _ = self.resources.insert(format!("{prefix}{labels}"), body),
            "moved" => self.moves.push((argument(&body, "from"), argument(&body, "to"))),
            "removed" if argument(&body, "lifecycle.destroy") == "false" => {
                _ = self.forgotten.insert(argument(&body, "from"))
            }
            "terraform" => self.has_state_of_green |= argument(&body, "backend.path").contains("green.tfstate"),
            "variable" if labels == "green_weight" && prefix.is_empty() => {
                self.weight = Some(argument(&body, "default"))
            }
            _ => {}
        }
    }
}

/// The source of the arguments at a path, with a semicolon between those of repeated blocks.
pub fn argument(body: &Body, path: &str) -> String {
    match path.split_once('.') {
        Some((name, rest)) => Vec::from_iter(body.get_blocks(name).map(|it| argument(&it.body, rest))).join("; "),
        None => body.get_attribute(path).map(|it| it.value.to_string().trim().to_owned()).unwrap_or_default(),
    }
}
