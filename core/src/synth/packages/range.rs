//! The ends of a range of versions, as npm, Poetry and pip write it.

use crate::cdk::releases::{ALL_RELEASES, Releases};
use crate::config::Version;

const OPERATORS: [char; 6] = ['^', '~', '=', '<', '>', '!'];

/// The result includes every release that the range allows. A text that is not a range, such as a tag or a URL, allows
/// any release.
pub fn parse(text: &str) -> Releases {
    let alternatives = text.split("||").map(|alternative| all_of(alternative).unwrap_or(ALL_RELEASES));
    let hull = |one: Releases, other: Releases| *one.start().min(other.start())..=*one.end().max(other.end());
    alternatives.reduce(hull).unwrap_or(ALL_RELEASES)
}

pub fn common(one: &Releases, other: &Releases) -> Releases {
    *one.start().max(other.start())..=*one.end().min(other.end())
}

/// A pre-release counts as the release that it leads to.
pub fn release(text: &str) -> Option<Version> {
    let numbers = numbers(text);
    (!numbers.is_empty()).then(|| filled(&numbers, numbers.len(), 0))
}

fn all_of(text: &str) -> Option<Releases> {
    if let Some((first, last)) = text.split_once(" - ") {
        return Some(*term(">=", first.trim())?.start()..=*term("<=", last.trim())?.end());
    }
    let mut words = text.split([',', ' ', '\t', '(', ')']).filter(|word| !word.is_empty());
    let mut releases = ALL_RELEASES;
    while let Some(word) = words.next() {
        let version = word.trim_start_matches(OPERATORS);
        let operator = word.strip_suffix(version)?;
        releases = common(&releases, &term(operator, if version.is_empty() { words.next()? } else { version })?);
    }
    Some(releases)
}

fn term(operator: &str, version: &str) -> Option<Releases> {
    let (lowest, numbers) = (release(version)?, numbers(version));
    // The last release that has this many parts in common with it.
    let last = |kept: usize| filled(&numbers, kept, u32::MAX);
    Some(match operator {
        "" | "=" | "==" | "===" => lowest..=last(3),
        "^" => lowest..=last(numbers.iter().take_while(|number| **number == 0).count() + 1),
        "~" => lowest..=last(2),
        "~=" => lowest..=last(numbers.len().saturating_sub(1)),
        ">=" | ">" => lowest..=*ALL_RELEASES.end(),
        "<=" => *ALL_RELEASES.start()..=last(3),
        "<" => *ALL_RELEASES.start()..=before(lowest)?,
        "!=" => ALL_RELEASES,
        _ => return None,
    })
}

fn before(Version(parts): Version) -> Option<Version> {
    Some(Version(match parts {
        [major, 0, 0] => [major.checked_sub(1)?, u32::MAX, u32::MAX],
        [major, minor, 0] => [major, minor - 1, u32::MAX],
        [major, minor, patch] => [major, minor, patch - 1],
    }))
}

/// The numbers that a version starts with, such as 19 and 5 for `19.5.x`.
fn numbers(text: &str) -> Vec<u32> {
    let digits =
        text.trim_start_matches('v').split(|character: char| character != '.' && !character.is_ascii_digit()).next();
    digits.unwrap_or_default().split('.').map_while(|part| part.parse().ok()).take(3).collect()
}

fn filled(numbers: &[u32], kept: usize, filler: u32) -> Version {
    Version(std::array::from_fn(|at| numbers.get(at).copied().filter(|_| at < kept).unwrap_or(filler)))
}

#[cfg(test)]
mod tests {
    #[test]
    fn ranges_of_each_package_manager() {
        for (text, expected) in [
            ("19.5.0", "19.5.0 19.5.0"),
            ("^19.5.1", "19.5.1 19.*.*"),
            ("^0.20.3", "0.20.3 0.20.*"),
            ("~19.5", "19.5.0 19.5.*"),
            ("19.x", "19.0.0 19.*.*"),
            ("==19.5.*", "19.5.0 19.5.*"),
            ("~= 19.5", "19.5.0 19.*.*"),
            ("~=0.12.0.dev22", "0.12.0 0.12.*"),
            (">= 18.2.0 <20", "18.2.0 19.*.*"),
            ("(>=18,!=18.1.0,<=19.2)", "18.0.0 19.2.*"),
            ("17.0.1 - 18", "17.0.1 18.*.*"),
            ("^17.1.0 || ^19.0.0", "17.1.0 19.*.*"),
            ("0.21.0-pre.1", "0.21.0 0.21.0"),
            ("latest", "0.0.0 *.*.*"),
            ("file:../aws-19.5.0.tgz", "0.0.0 *.*.*"),
            ("", "0.0.0 *.*.*"),
        ] {
            let releases = super::parse(text);
            let ends = format!("{} {}", releases.start(), releases.end());
            assert_eq!(ends.replace(&u32::MAX.to_string(), "*"), expected, "{text}");
        }
    }
}
