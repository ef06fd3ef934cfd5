//! What the files in one folder say about the releases of packages.

use std::collections::BTreeMap;

use super::range;
use crate::cdk::releases::{Releases, package_key};
use crate::config::Version;

#[derive(Debug, Clone)]
pub struct Package {
    pub releases: Releases,
    /// The source and the version of the provider, if the package is installed and names them.
    pub provider: Option<(String, Version)>,
}

/// Each map is keyed by [`package_key`].
#[derive(Default)]
pub struct Evidence {
    pub installed: BTreeMap<String, Package>,
    /// There may be several lock files, and one may hold several releases.
    pub locked: BTreeMap<String, Vec<Version>>,
    pub declared: BTreeMap<String, Releases>,
}

impl Evidence {
    pub fn install(&mut self, name: &str, release: &str, provider: Option<(String, Version)>) {
        let package = range::release(release).map(|release| Package { releases: release..=release, provider });
        self.installed.extend(key(name).zip(package));
    }

    pub fn lock(&mut self, name: &str, release: &str) {
        if let Some((key, release)) = key(name).zip(range::release(release)) {
            self.locked.entry(key).or_default().push(release);
        }
    }

    /// If several manifests in a folder name a package, its release must satisfy all of them.
    pub fn declare(&mut self, name: &str, range: &str) {
        let Some(key) = key(name) else { return };
        let releases = range::parse(range);
        let both = self.declared.get(&key).map(|known| range::common(known, &releases));
        self.declared.insert(key, both.unwrap_or(releases));
    }
}

/// Returns `None` for a package that is not the library or one of its bindings.
fn key(name: &str) -> Option<String> {
    name.trim_start_matches('@').get(..4).filter(|start| start.eq_ignore_ascii_case("cdkt")).map(|_| package_key(name))
}
