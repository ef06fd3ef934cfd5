//! The files of npm, Yarn, pnpm and Bun.

use serde_json::Value;

use super::evidence::Evidence;
use super::pattern::matching;
use crate::config::Version;
use crate::source::{Workspace, path};
use crate::synth::manifest::{read_json, read_text, text_at};

pub const INSTALLED_MANIFESTS: [&str; 2] =
    ["node_modules/cdktf/package.json", "node_modules/@cdktf|@cdktn/provider-*/package.json"];

/// `project` is `folder` or lies in it.
pub fn read(workspace: &dyn Workspace, folder: &str, project: &str) -> Evidence {
    let json = |name: &str| read_json(workspace, &path::join(folder, name)).unwrap_or_default();
    let text = |name: &str| read_text(workspace, &path::join(folder, name)).unwrap_or_default();
    let mut evidence = Evidence::default();
    for file in INSTALLED_MANIFESTS.into_iter().flat_map(|pattern| matching(workspace, folder, pattern)) {
        let manifest = read_json(workspace, &file).unwrap_or_default();
        let provider = ["/cdktn/provider", "/cdktf/provider"].into_iter().find_map(|at| {
            let provider = manifest.pointer(at)?;
            Some((text_at(provider, "/name")?.to_owned(), Version::parse(text_at(provider, "/version")?)?))
        });
        // A package may be installed under another name than its own.
        let name = path::parent(&file).rsplit("node_modules/").next().unwrap_or_default();
        evidence.install(name, text_at(&manifest, "/version").unwrap_or_default(), provider);
    }
    for name in ["package-lock.json", "npm-shrinkwrap.json"] {
        npm_lock(&json(name), path::below(project, folder).unwrap_or_default(), &mut evidence);
    }
    yarn_lock(&text("yarn.lock"), &mut evidence);
    for name in ["pnpm-lock.yaml", "bun.lock"] {
        named_releases(&text(name), &mut evidence);
    }
    let manifest = json("package.json");
    for section in ["dependencies", "devDependencies", "optionalDependencies", "peerDependencies"] {
        for (name, range) in members(&manifest, section) {
            evidence.declare(name, range.as_str().unwrap_or_default());
        }
    }
    evidence
}

fn members<'j>(json: &'j Value, key: &str) -> impl Iterator<Item = (&'j String, &'j Value)> + use<'j> {
    json.get(key).and_then(Value::as_object).into_iter().flatten()
}

/// The lock's keys are the paths of packages. The project imports the package that is nearest to it.
fn npm_lock(lock: &Value, project: &str, evidence: &mut Evidence) {
    let placed = members(lock, "packages").filter_map(|(place, entry)| {
        let (owner, name) = place.rsplit_once("node_modules/")?;
        path::below(project, owner.trim_end_matches('/')).map(|_| (owner.len(), name, entry))
    });
    // Version 1 of the format has only these.
    let top = members(lock, "dependencies").map(|(name, entry)| (0, name.as_str(), entry));
    let mut entries: Vec<_> = top.chain(placed).collect();
    entries.sort_by_key(|(depth, ..)| *depth);
    let nearest: std::collections::BTreeMap<_, _> = entries.into_iter().map(|(_, name, entry)| (name, entry)).collect();
    for (name, entry) in nearest {
        evidence.lock(name, text_at(entry, "/version").unwrap_or_default());
    }
}

/// Reads each line of `name@range` with the `version "1.2.3"` below it. From Yarn 2 on, that is `version: 1.2.3`.
fn yarn_lock(text: &str, evidence: &mut Evidence) {
    let mut name = "";
    for line in text.lines() {
        if let Some(release) = line.strip_prefix("  version") {
            evidence.lock(std::mem::take(&mut name), release.trim_matches([':', ' ', '"']));
        } else if !line.starts_with(' ') {
            name = split_name(line.trim_start_matches('"')).map_or("", |(name, _)| name);
        }
    }
}

/// Finds `name@1.2.3` anywhere in the text. Before version 6 of pnpm's format, that is `/name/1.2.3`.
fn named_releases(text: &str, evidence: &mut Evidence) {
    for word in text.split(['\'', '"', ' ', '\n', '(']) {
        let old = word.strip_prefix('/').and_then(|word| word.split('_').next()?.rsplit_once('/'));
        let old = old.filter(|(_, release)| release.starts_with(|character: char| character.is_ascii_digit()));
        if let Some((name, release)) = old.or_else(|| split_name(word.trim_start_matches('/'))) {
            evidence.lock(name, release);
        }
    }
}

/// Splits at the first `@` that does not start a scope.
fn split_name(text: &str) -> Option<(&str, &str)> {
    let (at, _) = text.match_indices('@').find(|(at, _)| *at > 0)?;
    Some((text.get(..at)?, text.get(at + 1..)?))
}
