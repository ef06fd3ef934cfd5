//! Which releases of the library and of its prebuilt packages a project uses, by what its package manager has left.

mod npm;
mod python;
mod range;

use std::collections::BTreeMap;

use super::Language;
use crate::cdk::releases::{Releases, package_key};
use crate::config::Version;
use crate::source::{Workspace, path};

#[derive(Debug, Default, Clone)]
pub struct Packages(BTreeMap<String, Package>);

#[derive(Debug, Clone)]
pub struct Package {
    pub releases: Releases,
    /// The source and the version of the provider, if the package is installed and names them.
    pub provider: Option<(String, Version)>,
}

/// What the files in one folder say, by [`package_key`].
#[derive(Default)]
struct Evidence {
    installed: BTreeMap<String, Package>,
    /// There may be several lock files, and one may hold several releases.
    locked: BTreeMap<String, Vec<Version>>,
    declared: BTreeMap<String, Releases>,
}

impl Packages {
    /// In a repository of several projects, packages and lock files may be in a folder further up.
    pub fn read(workspace: &dyn Workspace, folder: &str, language: Language) -> Self {
        let mut levels = Vec::new();
        for level in path::ancestors(folder) {
            levels.push(match language {
                Language::TypeScript => npm::read(workspace, level, folder),
                Language::Python => python::read(workspace, level),
            });
            if workspace.kind(&path::join(level, ".git")).is_some() {
                break;
            }
        }
        let keys = levels.iter().flat_map(|it| it.installed.keys().chain(it.locked.keys()).chain(it.declared.keys()));
        Self(keys.filter_map(|key| Some((key.clone(), package(&levels, key)?))).collect())
    }

    pub fn get(&self, name: &str) -> Option<&Package> {
        self.0.get(&package_key(name))
    }

    /// The release of cdktf, if at least its minor version is fixed.
    pub fn cdktf(&self) -> Option<Version> {
        let releases = &self.get("cdktf")?.releases;
        releases.start().0.iter().take(2).eq(releases.end().0.iter().take(2)).then(|| *releases.start())
    }
}

/// What is installed in the project is what runs. Anything else counts only where the manifest allows it.
fn package(levels: &[Evidence], key: &str) -> Option<Package> {
    let declared = levels.iter().find_map(|level| level.declared.get(key));
    let is_allowed = |release: &Version| declared.is_none_or(|declared| declared.contains(release));
    let of_releases = |releases| Package { releases, provider: None };
    let exact = levels.iter().enumerate().find_map(|(height, level)| {
        let installed = level.installed.get(key).filter(|it| height == 0 || is_allowed(it.releases.start()));
        let locked = level.locked.get(key).into_iter().flatten().copied().filter(is_allowed);
        installed.cloned().or_else(|| Some(of_releases(locked.clone().min()?..=locked.max()?)))
    });
    exact.or_else(|| declared.cloned().map(of_releases))
}

impl Evidence {
    fn install(&mut self, name: &str, release: &str, provider: Option<(String, Version)>) {
        let package = range::release(release).map(|release| Package { releases: release..=release, provider });
        self.installed.extend(key(name).zip(package));
    }

    fn lock(&mut self, name: &str, release: &str) {
        if let Some((key, release)) = key(name).zip(range::release(release)) {
            self.locked.entry(key).or_default().push(release);
        }
    }

    /// Every manifest in a folder must be met.
    fn declare(&mut self, name: &str, range: &str) {
        let Some(key) = key(name) else { return };
        let releases = range::parse(range);
        let both = self.declared.get(&key).map(|known| range::common(known, &releases));
        self.declared.insert(key, both.unwrap_or(releases));
    }
}

/// `None` for a package of no concern.
fn key(name: &str) -> Option<String> {
    name.trim_start_matches('@').get(..4).filter(|start| start.eq_ignore_ascii_case("cdkt")).map(|_| package_key(name))
}

/// Whether a path in a project is one of the few among its installed packages and generated bindings that give a
/// version, or a folder on the way to one.
pub fn leads_to_version(place: &str) -> bool {
    let patterns = npm::INSTALLED_MANIFESTS.into_iter().chain(python::INSTALLED_MANIFESTS);
    patterns.chain([".gen|imports/versions.json"]).any(|pattern| {
        let mut wanted = path::parts(pattern);
        path::parts(place).all(|part| wanted.next().is_some_and(|wanted| is_match(wanted, part)))
    })
}

/// The paths below a folder that match a pattern.
fn matching(workspace: &dyn Workspace, folder: &str, pattern: &str) -> Vec<String> {
    path::parts(pattern).fold(vec![folder.to_owned()], |folders, wanted| {
        let inside = |folder: String| {
            let names = match wanted.contains('*') {
                true => workspace.list(&folder).unwrap_or_default(),
                false => wanted.split('|').map(str::to_owned).collect(),
            };
            let places = names.into_iter().filter(|name| is_match(wanted, name));
            places.map(move |name| path::join(&folder, &name)).filter(|place| workspace.kind(place).is_some())
        };
        folders.into_iter().flat_map(inside).collect()
    })
}

/// One part of a pattern: names with `|` between them, each with at most one `*`. A library for globs would add to the
/// page's first download.
fn is_match(wanted: &str, name: &str) -> bool {
    wanted.split('|').any(|wanted| match wanted.split_once('*') {
        Some((start, end)) => name.strip_prefix(start).is_some_and(|rest| rest.ends_with(end)),
        None => name == wanted,
    })
}
