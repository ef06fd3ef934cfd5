//! Lists of reserved words. A list is one string, which is far smaller in WebAssembly than an array of strings.

/// Whether `name` is one of the words in `list`, which are separated by spaces.
pub fn is_among(list: &str, name: &str) -> bool {
    // Searching is much quicker than splitting, and rules out nearly every name.
    list.contains(name) && list.split(' ').any(|word| word == name)
}
