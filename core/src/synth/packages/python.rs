//! The files of pip, Pipenv, Poetry, uv and PDM.

use toml::de::{DeTable, DeValue};

use super::evidence::Evidence;
use super::pattern::matching;
use crate::config::Version;
use crate::source::{Workspace, path};
use crate::synth::manifest::{read_json, read_text, text_at};

pub const INSTALLED_MANIFESTS: [&str; 2] = [
    ".venv|venv/lib/python*/site-packages/cdkt*.dist-info/METADATA",
    ".venv|venv/Lib/site-packages/cdkt*.dist-info/METADATA",
];

/// Files with a requirement on each line, or in each string.
const LISTS: [&str; 2] =
    ["requirements*.txt|*-requirements.txt|requirements.in|constraints.txt|setup.py|setup.cfg", "requirements/*.txt"];

pub fn read(workspace: &dyn Workspace, folder: &str) -> Evidence {
    let texts =
        |pattern: &str| matching(workspace, folder, pattern).into_iter().filter_map(|file| read_text(workspace, &file));
    let mut evidence = Evidence::default();
    INSTALLED_MANIFESTS.into_iter().flat_map(texts).for_each(|text| installed(&text, &mut evidence));

    let lock = read_json(workspace, &path::join(folder, "Pipfile.lock")).unwrap_or_default();
    let groups = lock.as_object().into_iter().flatten().filter_map(|(_, group)| group.as_object());
    for (name, entry) in groups.flatten() {
        evidence.lock(name, text_at(entry, "/version").unwrap_or_default().trim_start_matches('='));
    }
    for text in texts("poetry.lock|uv.lock|pdm.lock|pylock.toml") {
        let lock = document(&text);
        for entry in [at(&lock, &["package"]), at(&lock, &["packages"])].into_iter().flat_map(items) {
            evidence.lock(string(at(entry, &["name"])), string(at(entry, &["version"])));
        }
    }

    texts("Pipfile|pyproject.toml").for_each(|text| manifest(&document(&text), &mut evidence));
    for text in LISTS.into_iter().flat_map(texts) {
        let lines = text.lines().filter_map(|line| line.split('#').next());
        lines.flat_map(|line| line.split(['"', '\''])).for_each(|line| requirement(line, &mut evidence));
    }
    evidence
}

/// The description opens with "CDKTF prebuilt bindings for hashicorp/aws provider version 5.84.0".
fn installed(metadata: &str, evidence: &mut Evidence) {
    let header = |name: &str| metadata.lines().find_map(|line| line.strip_prefix(name)).unwrap_or_default().trim();
    let provider = metadata.lines().find_map(|line| {
        let (source, version) = line.split_once("prebuilt bindings for ")?.1.split_once(" provider version ")?;
        Some((source.to_owned(), Version::parse(version)?))
    });
    evidence.install(header("Name:"), header("Version:"), provider);
}

fn manifest(document: &DeValue<'_>, evidence: &mut Evidence) {
    let groups = |keys: &[&str]| members(at(document, keys)).map(|(_, group)| Some(group));
    let lists = groups(&["project", "optional-dependencies"]).chain(groups(&["dependency-groups"]));
    for item in lists.chain([at(document, &["project", "dependencies"])]).flat_map(items) {
        requirement(string(Some(item)), evidence);
    }
    let of_groups = groups(&["tool", "poetry", "group"]).map(|group| at(group?, &["dependencies"]));
    let tables: [&[&str]; 4] = [
        &["packages"],
        &["dev-packages"],
        &["tool", "poetry", "dependencies"],
        &["tool", "poetry", "dev-dependencies"],
    ];
    for (name, entry) in tables.into_iter().map(|keys| at(document, keys)).chain(of_groups).flat_map(members) {
        evidence.declare(name, string(at(entry, &["version"]).or(Some(entry))));
    }
}

/// `name[extra] >= 1.2, < 2 ; marker`, perhaps with pip's options after it.
fn requirement(text: &str, evidence: &mut Evidence) {
    let text = text.trim().split([';', '\\']).next().and_then(|text| text.split(" --").next()).unwrap_or_default();
    let range =
        text.trim_start_matches(|character: char| character.is_ascii_alphanumeric() || "-_.".contains(character));
    let name = text.strip_suffix(range).unwrap_or_default();
    evidence.declare(name, range.rsplit(']').next().unwrap_or_default());
}

/// An invalid file counts as empty. Its package manager reports the error.
fn document(text: &str) -> DeValue<'_> {
    DeValue::Table(DeTable::parse(text).map(|table| table.into_inner()).unwrap_or_default())
}

fn at<'v, 't>(value: &'v DeValue<'t>, keys: &[&str]) -> Option<&'v DeValue<'t>> {
    keys.iter().try_fold(value, |value, key| Some(value.get(*key)?.get_ref()))
}

fn members<'v, 't>(table: Option<&'v DeValue<'t>>) -> impl Iterator<Item = (&'v str, &'v DeValue<'t>)> {
    table.and_then(DeValue::as_table).into_iter().flatten().map(|(key, value)| (&**key.get_ref(), value.get_ref()))
}

fn items<'v, 't>(list: Option<&'v DeValue<'t>>) -> impl Iterator<Item = &'v DeValue<'t>> {
    list.and_then(DeValue::as_array).into_iter().flatten().map(|item| item.get_ref())
}

fn string<'v>(value: Option<&'v DeValue<'_>>) -> &'v str {
    value.and_then(DeValue::as_str).unwrap_or_default()
}
