//! Finds the files that a pattern names.

use indexmap::IndexSet;

use crate::source::{EntryKind, path};
use crate::synth::machine::{Machine, Result};

/// The paths from `folder`, written as the pattern writes them. `with_hidden` lets a wildcard match a leading dot.
pub fn find<'a>(m: &Machine<'a>, folder: &str, pattern: &str, with_hidden: bool) -> Result<'a, Vec<String>> {
    if pattern.ends_with('/') {
        return Err(m.unsupported("a pattern that ends in a slash"));
    }
    let place = |found: &str| {
        m.locate(m.text(if found.starts_with('/') { found.to_owned() } else { format!("{folder}/{found}") }))
    };
    let below = |found: &str, name: &str| if found == "/" { format!("/{name}") } else { path::join(found, name) };
    let children = |found: &str, part: &str| -> Result<'a, Vec<String>> {
        let (place, mut children) = (place(found)?, Vec::new());
        if m.entry_kind(&place) == Some(EntryKind::Folder) {
            for name in m.list_folder(&place)? {
                if (with_hidden || part.starts_with('.') || !name.starts_with('.')) && matches(m, part, &name)? {
                    children.push(below(found, &name));
                }
            }
        }
        Ok(children)
    };
    let mut found = vec![if pattern.starts_with('/') { "/" } else { "" }.to_owned()];
    for part in path::parts(pattern) {
        let (mut pending, mut next) = (found, IndexSet::<String, rustc_hash::FxBuildHasher>::default());
        pending.reverse();
        while let Some(start) = pending.pop() {
            m.spend(16)?;
            if part == "**" {
                pending.extend(children(&start, "*")?.into_iter().rev());
                next.insert(start);
            } else if part.contains(['*', '?', '[', '{', '(', '\\']) {
                next.extend(children(&start, part)?);
            } else if m.entry_kind(&place(&below(&start, part))?).is_some() {
                next.insert(below(&start, part));
            }
        }
        found = next.into_iter().collect();
    }
    Ok(found)
}

pub fn matches<'a>(m: &Machine<'a>, pattern: &str, name: &str) -> Result<'a, bool> {
    let pattern =
        if m.is_python() { &pattern.replace('\\', r"\\").replace('{', r"\{").replace('}', r"\}") } else { pattern };
    let is_extended = !m.is_python() && (pattern.contains('(') || pattern.contains('{') && pattern.contains(".."));
    if is_extended || pattern.starts_with('!') || fast_glob::validate(pattern).is_err() {
        return Err(m.unsupported(format!("the pattern {pattern}")));
    }
    let choices =
        pattern.split('{').skip(1).fold(1_usize, |choices, part| choices.saturating_mul(part.split(',').count()));
    m.spend(choices.saturating_mul(1 + pattern.len().saturating_mul(name.len()) / 16))?;
    Ok(fast_glob::glob_match(pattern, name))
}
