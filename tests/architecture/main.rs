//! Checks that the Rust source keeps the rules of `docs/architecture.md`.

mod imports;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use imports::{Imports, ModulePath};
use petgraph::algo::tarjan_scc;
use petgraph::graph::DiGraph;

/// An interpreter's values hold native functions, which take the interpreter, which holds values.
const EVALUATOR_RING: [&str; 5] = [
    "synth::machine::construct",
    "synth::machine::object",
    "synth::machine::state",
    "synth::machine::table",
    "synth::machine::value",
];

struct Ring {
    files: Vec<String>,
    /// A line for each import that is part of the ring.
    imports: String,
}

/// Cargo runs a test in its package's folder.
fn project_file(path: &str) -> PathBuf {
    Path::new("../..").join(path)
}

/// The first column of the table under "The core".
fn documented_modules() -> Vec<String> {
    let page = fs::read_to_string(project_file("docs/architecture.md")).unwrap();
    let rows = page.lines().skip_while(|line| !line.starts_with("| Module |")).take_while(|line| line.starts_with('|'));
    rows.filter_map(|row| Some(row.strip_prefix("| `")?.split_once('`')?.0.to_owned())).collect()
}

fn rings(imports: &Imports) -> Vec<Ring> {
    let files = Vec::from_iter(imports.keys());
    let index = |file: &ModulePath| files.binary_search(&file).unwrap() as u32;
    let edges = imports.iter().flat_map(|(from, targets)| targets.keys().map(move |to| (index(from), index(to))));
    let graph = DiGraph::<(), ()>::from_edges(edges);
    let describe = |ring: Vec<&ModulePath>| {
        let (mut text, sorted) =
            (format!("A ring of {} files:\n", ring.len()), BTreeSet::from_iter(ring.iter().copied()));
        for &from in &sorted {
            for (to, names) in imports[from].iter().filter(|(to, _)| ring.contains(to)) {
                text += &format!("  {} imports {names:?} from {}\n", from.join("::"), to.join("::"));
            }
        }
        Ring { files: sorted.iter().map(|file| file.join("::")).collect(), imports: text }
    };
    let rings = tarjan_scc(&graph).into_iter().filter(|nodes| nodes.len() > 1);
    rings.map(|nodes| describe(nodes.iter().map(|node| files[node.index()]).collect())).collect()
}

#[test]
fn a_module_of_the_core_imports_only_from_those_above_it_in_the_table() {
    let (order, imports) = (documented_modules(), imports::of_crate(&project_file("core/src/lib.rs")));
    let modules = BTreeSet::from_iter(imports.keys().filter_map(|file| file.first()));
    assert_eq!(modules, BTreeSet::from_iter(&order), "the table must have every module, and no other");

    let rank = |file: &ModulePath| order.iter().position(|module| Some(module) == file.first());
    let mut wrong = Vec::new();
    for (from, targets) in imports.iter().filter(|(from, _)| !from.is_empty()) {
        let later = targets.keys().filter(|to| rank(to) > rank(from));
        wrong.extend(later.map(|to| format!("{} imports from {}", from.join("::"), to.join("::"))));
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn no_files_import_each_other_in_a_ring() {
    let roots = ["core/src/lib.rs", "cli/src/main.rs", "web/src/lib.rs"];
    let found = roots.iter().flat_map(|root| rings(&imports::of_crate(&project_file(root))));
    let (known, others): (Vec<_>, Vec<_>) = found.partition(|ring| ring.files == EVALUATOR_RING);
    assert!(others.is_empty(), "\n{}", String::from_iter(others.into_iter().map(|ring| ring.imports)));
    assert_eq!(
        known.len(),
        1,
        "the evaluator's ring is gone, so remove it from this test and from the architecture page"
    );
}

#[test]
fn a_ring_is_found_through_a_re_export_and_a_macro() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("ring");
    fs::create_dir_all(&folder).unwrap();
    for (name, text) in [
        ("lib.rs", "mod a; mod b; mod c; pub use a::A; pub use c::C;"),
        ("a.rs", "pub struct A; fn f() { vec![super::b::make()]; }"),
        ("b.rs", "use crate::{A, C}; pub fn make() -> (A, C) { (A, C) }"),
        ("c.rs", "pub struct C; #[cfg(test)] mod tests { use crate::b::make; }"),
    ] {
        fs::write(folder.join(name), text).unwrap();
    }
    let expected = "A ring of 2 files:\n  a imports {\"make\"} from b\n  b imports {\"A\"} from a\n";
    let found = rings(&imports::of_crate(&folder.join("lib.rs")));
    assert_eq!(Vec::from_iter(found.iter().map(|ring| &ring.imports)), [expected]);
}

#[test]
fn the_front_ends_use_only_the_api_of_the_core() {
    for root in ["cli/src/main.rs", "web/src/lib.rs"] {
        let paths = imports::mentioned_paths(&project_file(root));
        let of_core = paths.iter().filter_map(|path| path.strip_prefix(&["twinform_core".to_owned()])?.first());
        assert_eq!(BTreeSet::from_iter(of_core.map(String::as_str)), BTreeSet::from(["api"]), "{root}");
    }
}
