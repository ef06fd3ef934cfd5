//! Helpers for short lists.

/// Joins the first few names for a message, and counts the rest.
pub fn listed(mut names: Vec<String>) -> String {
    const SHOWN: usize = 4;
    let more = names.len().saturating_sub(SHOWN);
    names.truncate(SHOWN);
    names.join(", ") + &if more > 0 { format!(" and {more} more") } else { String::new() }
}

/// A stable insertion sort. Each use of the standard library's sort would add kilobytes to the page's download.
pub fn sorted<T>(items: impl IntoIterator<Item = T>, is_in_order: impl Fn(&T, &T) -> bool) -> Vec<T> {
    let mut sorted = Vec::new();
    for item in items {
        sorted.insert(sorted.partition_point(|earlier| is_in_order(earlier, &item)), item);
    }
    sorted
}
