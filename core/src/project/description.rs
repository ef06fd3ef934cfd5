//! The facts about a generated project that its manifests and its README are made from.

use super::state::StateLocation;
use crate::cdk::{BoundProvider, Library, Providers};

/// The newest release of `constructs` that both libraries and their prebuilt packages accept.
const CONSTRUCTS_VERSION: &str = "10.7.2";

pub struct Project {
    /// Lower-case words joined by dashes.
    pub name: String,
    pub library: Library,
    pub bindings: ProviderBindings,
    pub state: StateLocation,
    /// The name of the module block that a reusable class replaces.
    pub construct: Option<String>,
    /// Whether the class is made from a root module. Otherwise it is made from a module that another one calls.
    pub is_root: bool,
    pub has_files: bool,
    pub has_tests: bool,
}

/// Where the classes of a project's providers come from.
#[derive(Default)]
pub struct ProviderBindings {
    /// The name of each provider that has a prebuilt package, and the version of that package.
    pub prebuilt: Vec<(String, String)>,
    /// The providers whose classes are generated, as `cdktf.json` names them.
    pub generated: Vec<String>,
}

impl Project {
    /// The command for a task of the library's command line. It uses `npx`, so no manifest has to install that tool.
    pub fn library_command(&self, task: &str) -> String {
        format!("npx --yes {}-cli@{} {task}", self.library.name(), self.library.version())
    }

    /// The name and the exact version of each package. Even a patch release of a prebuilt package may pin another
    /// provider version, so a manifest must not widen these. `prebuilt_package` gives the package name for a provider.
    pub fn dependencies(&self, prebuilt_package: fn(Library, &str) -> String) -> Vec<(String, &str)> {
        let common = [(self.library.name(), self.library.version()), ("constructs", CONSTRUCTS_VERSION)];
        let prebuilt = self.bindings.prebuilt.iter();
        let prebuilt = prebuilt.map(|(provider, version)| (prebuilt_package(self.library, provider), version.as_str()));
        common.into_iter().map(|(name, version)| (name.to_owned(), version)).chain(prebuilt).collect()
    }
}

impl ProviderBindings {
    pub fn of(providers: &Providers<'_>) -> Self {
        let mut bindings = Self::default();
        for (name, provider) in &providers.bound {
            match provider.package_version {
                Some(version) => bindings.prebuilt.push((name.to_string(), version.to_string())),
                None => bindings.generated.push(generator_target(provider)),
            }
        }
        bindings
    }
}

/// The code is written for the classes of one provider version, so that version must be generated.
fn generator_target(provider: &BoundProvider<'_>) -> String {
    let requirement = provider.requirement;
    match provider.version.or(requirement.locked) {
        Some(version) => format!("{}@{version}", requirement.source),
        None if requirement.constraint.is_empty() => requirement.source.to_string(),
        None => format!("{}@{}", requirement.source, requirement.constraint),
    }
}

/// A name that both npm and pip accept.
pub fn package_name(folder: &str) -> String {
    let words = folder.split(|character: char| !character.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    Vec::from_iter(words.chain(["stack"])).join("-").to_lowercase()
}
