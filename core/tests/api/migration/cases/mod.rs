//! The cases in `tests/migrations/cases/`. In each of them, a careless plan would do harm.

mod data;
mod new_types;
mod stacks;
mod traffic;
mod unchanged;

use std::fs;
use std::path::Path;

use twinform_core::internals::migrate::read_verdicts;

use super::Case;

/// Loads a case with its verdicts. For a stack, blue is the template, and blue's state is the listing.
pub fn load(name: &str) -> Case {
    let top = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/migrations/cases").join(name);
    let (mut case, mut pending) = (Case::with(&[]), vec![top.clone()]);
    while let Some(entry) = pending.pop() {
        if entry.is_dir() {
            pending.extend(fs::read_dir(entry).unwrap().map(|it| it.unwrap().path()));
            continue;
        }
        let file = match entry.strip_prefix(&top).unwrap().to_string_lossy().replace('\\', "/").as_str() {
            "blue/template.yaml" => "blue".to_owned(),
            "blue/resources.json" => case.options.blue_state.insert("resources.json".to_owned()).clone(),
            other => other.to_owned(),
        };
        case.files.insert(file, fs::read_to_string(entry).unwrap());
    }
    if let Some(verdicts) = case.files.get("verdicts.json") {
        case.options.verdicts = read_verdicts(verdicts.as_bytes()).unwrap();
    }
    case
}
