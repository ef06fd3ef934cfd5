//! Provider versions, and Terraform's constraints on them.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Version(pub [u32; 3]);

/// Terms that must all hold, as in `>= 5.2, < 7.0`. An empty constraint admits every version.
#[derive(Debug, Default, Clone, PartialEq, Eq)]
pub struct Constraint {
    terms: Vec<String>,
}

impl Version {
    /// Parses the version of a release. Missing parts are zero.
    pub fn parse(text: &str) -> Option<Self> {
        let mut parts = text.trim().trim_start_matches('v').split('.').map(str::parse);
        let mut next = || parts.next().unwrap_or(Ok(0)).ok();
        let version = Self([next()?, next()?, next()?]);
        parts.next().is_none().then_some(version)
    }

    pub fn major(self) -> u32 {
        let [major, ..] = self.0;
        major
    }
}

impl Constraint {
    pub fn add(&mut self, text: &str) {
        self.terms.extend(text.split(',').map(str::trim).filter(|term| !term.is_empty()).map(str::to_owned));
    }

    pub fn is_empty(&self) -> bool {
        self.terms.is_empty()
    }

    pub fn parse(text: &str) -> Self {
        let mut constraint = Self::default();
        constraint.add(text);
        constraint
    }

    /// Whether it has no upper bound.
    pub fn is_open(&self) -> bool {
        self.admits(Version([u32::MAX; 3]))
    }

    /// Its lower bound, which is the highest one that any term sets.
    pub fn lowest(&self) -> Option<Version> {
        let floors = self.terms.iter().filter(|term| !term.starts_with(['<', '!']));
        floors.filter_map(|term| Version::parse(term.trim_start_matches(['~', '>', '=', ' ']))).max()
    }

    /// Whether it rules out every release with this major version or a later one.
    pub fn ends_before_major(&self, Version([major, ..]): Version) -> bool {
        let is_ceiling = |term: &&String| !term.starts_with(['>', '!']);
        self.terms.iter().filter(is_ceiling).any(|term| {
            let named = Version::parse(term.trim_start_matches(['~', '>', '<', '=', ' ']));
            named.is_some_and(|named| named < Version([major, 0, 0]))
                || term.starts_with('<') && holds(term, Version([major, 0, 0])) == Some(false)
        })
    }

    /// The one release that it admits, if it names one.
    pub fn pinned(&self) -> Option<Version> {
        let [term] = self.terms.as_slice() else { return None };
        Version::parse(term.trim_start_matches('='))
    }

    /// A term that cannot be read, such as one with a pre-release, admits nothing.
    pub fn admits(&self, version: Version) -> bool {
        self.terms.iter().all(|term| holds(term, version) == Some(true))
    }
}

fn holds(term: &str, version: Version) -> Option<bool> {
    let (operator, number) = term.split_at_checked(term.find(|character: char| character.is_ascii_alphanumeric())?)?;
    let wanted = Version::parse(number)?;
    Some(match operator.trim() {
        "" | "=" => version == wanted,
        "!=" => version != wanted,
        ">" => version > wanted,
        ">=" => version >= wanted,
        "<" => version < wanted,
        "<=" => version <= wanted,
        "~>" => {
            // Only the last part given may grow; `~> 5` still holds the major version.
            let fixed = number.matches('.').count().max(1);
            version >= wanted && version.0.iter().take(fixed).eq(wanted.0.iter().take(fixed))
        }
        _ => return None,
    })
}

impl fmt::Display for Version {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [major, minor, patch] = self.0;
        write!(formatter, "{major}.{minor}.{patch}")
    }
}

impl fmt::Display for Constraint {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.terms.join(", "))
    }
}

#[cfg(test)]
mod tests {
    use super::{Constraint, Version};

    #[test]
    fn constraints_follow_terraform() {
        let admits = |text| {
            let mut constraint = Constraint::default();
            constraint.add(text);
            constraint.admits(Version([6, 46, 0]))
        };
        for text in ["", "6.46.0", "= 6.46", ">=5", "~> 6", "~> 6.0", "~>6.46.0", ">= 5.2, < 7, != 6.1.0"] {
            assert!(admits(text), "{text}");
        }
        for text in ["6", "~> 5", "~> 5.0", "~> 6.45.0", "~> 6.47", "> 6.46.0", ">= 5, < 6", "6.46.0-beta1", "new"] {
            assert!(!admits(text), "{text}");
        }
    }
}
