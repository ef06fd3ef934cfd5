//! Finds which releases of the library and of its prebuilt packages a project uses, from the package manager's files.

mod evidence;
mod npm;
mod pattern;
mod python;
mod range;

use std::collections::BTreeMap;

pub use evidence::Package;

use super::language::Language;
use crate::cdk::releases::package_key;
use crate::config::Version;
use crate::source::{Workspace, path};
use evidence::Evidence;
use pattern::is_match;

#[derive(Debug, Default, Clone)]
pub struct Packages(BTreeMap<String, Package>);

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
        let keys = levels
            .iter()
            .flat_map(|level| level.installed.keys().chain(level.locked.keys()).chain(level.declared.keys()));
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

/// A package that is installed in the project's own folder wins. Any other release counts only if the manifest allows
/// it.
fn package(levels: &[Evidence], key: &str) -> Option<Package> {
    let declared = levels.iter().find_map(|level| level.declared.get(key));
    let is_allowed = |release: &Version| declared.is_none_or(|declared| declared.contains(release));
    let of_releases = |releases| Package { releases, provider: None };
    let exact = levels.iter().enumerate().find_map(|(height, level)| {
        let installed = level.installed.get(key).filter(|package| height == 0 || is_allowed(package.releases.start()));
        let locked = level.locked.get(key).into_iter().flatten().copied().filter(is_allowed);
        installed.cloned().or_else(|| Some(of_releases(locked.clone().min()?..=locked.max()?)))
    });
    exact.or_else(|| declared.cloned().map(of_releases))
}

/// Whether a path in a project is a file that gives the version of an installed package or of generated bindings, or a
/// folder on the way to such a file.
pub fn leads_to_version(place: &str) -> bool {
    let patterns = npm::INSTALLED_MANIFESTS.into_iter().chain(python::INSTALLED_MANIFESTS);
    patterns.chain([".gen|imports/versions.json"]).any(|pattern| {
        let mut wanted = path::parts(pattern);
        path::parts(place).all(|part| wanted.next().is_some_and(|wanted| is_match(wanted, part)))
    })
}
