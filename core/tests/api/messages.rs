//! Each diagnostic code is unique, is explained in `docs/messages.md`, and is reported somewhere.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use twinform_core::internals::source::{Code, Diagnostic};

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

#[test]
fn each_code_has_its_own_name() {
    let mut seen = BTreeSet::new();
    let repeated = Vec::from_iter(Code::ALL.iter().filter(|code| !seen.insert(code.name())));
    assert!(repeated.is_empty(), "These names are used twice: {repeated:?}");
}

#[test]
fn each_code_has_one_section_that_explains_it() {
    let page = fs::read_to_string(in_repository("docs/messages.md")).unwrap();
    let mut unexplained = BTreeSet::from_iter(Code::ALL.iter().map(|code| code.name()));
    for section in page.split("\n#").filter_map(|section| section.strip_prefix("## ")) {
        let (heading, text) = section.split_once('\n').unwrap_or((section, ""));
        let name = heading.trim().trim_matches('`');
        assert!(unexplained.remove(name), "The section {heading} is repeated, or there is no such code.");
        assert!(!text.trim().is_empty(), "The section {heading} is empty.");
    }
    assert!(unexplained.is_empty(), "docs/messages.md has no section for {unexplained:?}");
}

#[test]
fn each_code_is_used() {
    let mut pending = Vec::from(["core/src", "cli/src", "web/src"].map(in_repository));
    let mut used = BTreeSet::new();
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            pending.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let text = fs::read_to_string(path).unwrap();
            let variant = |rest: &str| String::from_iter(rest.chars().take_while(char::is_ascii_alphanumeric));
            used.extend(text.split("Code::").skip(1).map(variant));
        }
    }
    let declarations = fs::read_to_string(in_repository("core/src/source/code.rs")).unwrap();
    let is_used = |code: &&Code| {
        let ending = format!(" = \"{}\",", code.name());
        declarations.lines().filter_map(|line| line.trim().strip_suffix(&ending)).any(|variant| used.contains(variant))
    };
    let unused = Vec::from_iter(Code::ALL.iter().filter(|code| !is_used(code)));
    assert!(unused.is_empty(), "Nothing reports {unused:?}");
}

#[test]
fn a_code_survives_json_and_postcard() {
    for code in Code::ALL {
        let json = serde_json::to_value(code).unwrap();
        assert_eq!(json, code.name());
        assert_eq!(serde_json::from_value::<Code>(json).unwrap(), *code);
        assert_eq!(postcard::from_bytes::<Code>(&postcard::to_allocvec(code).unwrap()).unwrap(), *code);
    }
}

#[test]
fn a_broken_invariant_is_an_error_with_its_own_code() {
    let diagnostic = Diagnostic::internal("a node has no module");
    assert!(diagnostic.is_error());
    assert_eq!(diagnostic.code.name(), "internal-error");
}
