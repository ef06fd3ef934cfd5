//! Which provider each release of a prebuilt package is made from.
//!
//! The table has gaps. Two rules hold for all its rows, and fill the gaps. A later release never has an older provider.
//! From 1.0.0 on, the releases of one major version have providers of one major version.

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::{LazyLock, OnceLock};

use super::Library;
use crate::config::Version;

/// Releases of a package. A part that is [`u32::MAX`] stands for any.
pub type Releases = RangeInclusive<Version>;

pub const ALL_RELEASES: Releases = Version([0; 3])..=Version([u32::MAX; 3]);

/// The versions of a provider that a package may be made from. They have one major version.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ProviderVersions {
    pub source: &'static str,
    pub lowest: Version,
    /// `None` if the provider may be any later version with the same major number.
    highest: Option<Version>,
}

/// What the table has on one provider's prebuilt package.
pub struct Prebuilt {
    library: Library,
    /// The provider's source address in the latest release.
    pub source: Option<&'static str>,
    /// The runs of releases that have the same provider, oldest first.
    runs: Vec<(Releases, ProviderVersions)>,
}

/// The part of the table that is about one package.
struct Section {
    key: String,
    source: &'static str,
    /// The text of the runs. A program asks about few packages, so each is parsed when it is first needed.
    words: std::str::SplitWhitespace<'static>,
    runs: OnceLock<Vec<(Releases, ProviderVersions)>>,
}

static SECTIONS: LazyLock<Vec<Section>> = LazyLock::new(|| {
    let section = |text: &'static str| {
        let mut words = text.split_whitespace();
        let (name, source) = (words.next()?, words.next()?);
        Some(Section { key: package_key(name), source, words, runs: OnceLock::new() })
    };
    twinform_assets::PREBUILT_RELEASES.split("\n@").skip(1).filter_map(section).collect()
});

/// A package's name in a form that is the same for npm, PyPI and Python's `import`.
pub fn package_key(name: &str) -> String {
    name.to_lowercase().replace(|character: char| !character.is_ascii_alphanumeric(), "").replacen(
        "cdktfcdktf",
        "cdktf",
        1,
    )
}

impl Prebuilt {
    /// CDK Terrain's packages continue from the last CDKTF release, so the CDKTF releases count for both libraries.
    pub fn of(library: Library, provider: &str) -> Self {
        let keys = [Library::Cdktf, library].map(|library| package_key(&library.npm_package(provider)));
        let mut package = Self { library, source: None, runs: Vec::new() };
        for Section { source, words, runs, .. } in SECTIONS.iter().filter(|section| keys.contains(&section.key)) {
            let runs = runs.get_or_init(|| words.clone().filter_map(|word| run(word, source)).collect());
            package.source = Some(source);
            package.runs.extend_from_slice(runs);
        }
        package
    }

    /// The provider versions behind a range of releases. `None` if the table cannot tell, or
    /// if the releases have providers of several major versions.
    pub fn made_from(&self, releases: &Releases) -> Option<ProviderVersions> {
        let ((first, _), (last, _)) = (self.runs.first()?, self.runs.last()?);
        let start = if releases.start() == ALL_RELEASES.start() { *first.start() } else { *releases.start() };
        // CDKTF is archived, so its packages get no further major version.
        let end_of_all = Version([last.end().major(), u32::MAX, u32::MAX]);
        let end = if self.library == Library::Cdktf { end_of_all.min(*releases.end()) } else { *releases.end() };
        let between = self.runs.iter().filter(|(run, _)| *run.end() >= start && *run.start() <= end);
        between.map(|(_, made_from)| *made_from).chain([self.of_release(end)?]).try_fold(self.of_release(start)?, join)
    }

    /// The provider versions that one release may be made from, or `None` if the table cannot tell.
    pub fn of_release(&self, release: Version) -> Option<ProviderVersions> {
        let before = self.runs.iter().rfind(|(run, _)| *run.start() <= release);
        if let Some((_, made_from)) = before.filter(|(run, _)| run.contains(&release)) {
            return Some(*made_from);
        }
        let after = self.runs.iter().find(|(run, _)| *run.start() > release);
        let between = before.zip(after).and_then(|((_, before), (_, after))| join(*before, *after));
        let is_alike = |other: &Version| other.major() == release.major() && release.major() > 0;
        between.or(
            match (before.filter(|(run, _)| is_alike(run.end())), after.filter(|(run, _)| is_alike(run.start()))) {
                (Some((_, before)), None) => Some(ProviderVersions { highest: None, ..*before }),
                (None, Some((_, after))) => {
                    Some(ProviderVersions { lowest: Version([after.lowest.major(), 0, 0]), ..*after })
                }
                _ => None,
            },
        )
    }
}

/// Parses a word of the table, such as `19.0.0-19.0.2=5.31.0`.
fn run(word: &str, source: &'static str) -> Option<(Releases, ProviderVersions)> {
    let (releases, provider) = word.split_once('=')?;
    let (first, last) = releases.split_once('-').unwrap_or((releases, releases));
    let lowest = Version::parse(provider.trim_end_matches('+'))?;
    let highest = (!provider.ends_with('+')).then_some(lowest);
    Some((Version::parse(first)?..=Version::parse(last)?, ProviderVersions { source, lowest, highest }))
}

fn join(one: ProviderVersions, other: ProviderVersions) -> Option<ProviderVersions> {
    (one.source == other.source && one.lowest.major() == other.lowest.major()).then(|| ProviderVersions {
        source: one.source,
        lowest: one.lowest.min(other.lowest),
        highest: one.highest.zip(other.highest).map(|(one, other)| one.max(other)),
    })
}

/// Writes the versions as a constraint.
impl fmt::Display for ProviderVersions {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.lowest, self.highest) {
            (lowest, Some(highest)) if lowest == highest => write!(formatter, "{lowest}"),
            (lowest, Some(highest)) => write!(formatter, ">= {lowest}, <= {highest}"),
            (Version([major, minor, _]), None) => write!(formatter, "~> {major}.{minor}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn made_from(library: Library, table: &'static str, first: [u32; 3], last: [u32; 3]) -> Option<String> {
        let runs = table.split(' ').filter_map(|word| run(word, "example/cloud")).collect();
        let package = Prebuilt { library, source: None, runs };
        package.made_from(&(Version(first)..=Version(last))).map(|versions| versions.to_string())
    }

    #[test]
    fn gaps_are_bridged_only_within_a_major_version() {
        const ANY: u32 = u32::MAX;
        let table = "0.1.0=1.0.0+ 0.4.0=2.1.0 1.0.0-1.2.0=2.3.0 1.5.0=2.7.1 3.1.0=3.4.0 3.2.0=3.5.0";
        for (first, last, expected) in [
            ([0, 1, 0], [0, 1, 0], Some("~> 1.0")),
            ([0, 2, 0], [0, 2, 0], None),
            ([1, 1, 0], [1, 1, 0], Some("2.3.0")),
            ([1, 3, 0], [1, 3, 0], Some(">= 2.3.0, <= 2.7.1")),
            ([1, 6, 0], [1, 6, 0], Some("~> 2.7")),
            ([1, 0, 0], [1, ANY, ANY], Some("~> 2.3")),
            ([2, 0, 0], [2, 0, 0], None),
            ([3, 0, 0], [3, 0, 0], Some(">= 3.0.0, <= 3.4.0")),
            ([1, 0, 0], [3, 2, 0], None),
            ([3, 1, 0], [ANY; 3], Some("~> 3.4")),
            ([4, 0, 0], [4, 0, 0], None),
        ] {
            assert_eq!(made_from(Library::Cdktf, table, first, last).as_deref(), expected, "{first:?} {last:?}");
        }
        assert_eq!(made_from(Library::Cdktn, table, [3, 1, 0], [ANY; 3]), None);
    }

    #[test]
    fn the_table_is_whole_and_in_order() {
        for section in twinform_assets::PREBUILT_RELEASES.split("\n@").skip(1) {
            let mut words = section.split_whitespace();
            let name = words.next().unwrap();
            assert!(words.skip(1).all(|word| run(word, "").is_some()), "{name}");
            let runs = Prebuilt::of(Library::Cdktn, name.split_once("/provider-").unwrap().1).runs;
            assert!(runs.is_sorted_by(|(earlier, _), (later, _)| earlier.end() < later.start()), "{name}");
        }
    }
}
