//! Finds the name that a user most likely meant.

/// The time of a comparison grows with the square of the length.
const LONGEST_MISSPELLING: usize = 128;

/// The candidate that `name` is most likely a misspelling of.
pub fn closest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let tolerance = (name.len() / 3).clamp(1, 3);
    let own = character_counts(name);
    // An edit changes at most two counts, which rules out most of a provider's thousands of types cheaply.
    let is_near = |other: [u8; 32]| {
        own.iter().zip(other).map(|(a, b)| usize::from(a.abs_diff(b))).sum::<usize>() <= 2 * tolerance
    };
    candidates
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(name.len()) <= tolerance && name.len() <= LONGEST_MISSPELLING)
        .filter(|candidate| is_near(character_counts(candidate)))
        .map(|candidate| (strsim::osa_distance(name, candidate), candidate))
        .filter(|&(distance, _)| (1..=tolerance).contains(&distance))
        .min()
        .map(|(_, candidate)| candidate)
}

fn character_counts(name: &str) -> [u8; 32] {
    let mut counts = [0_u8; 32];
    for character in name.chars() {
        if let Some(count) = counts.get_mut(character as usize % 32) {
            *count = count.saturating_add(1);
        }
    }
    counts
}
