//! Names in code, as Terraform would spell them.

/// As the `decamelize` package does it.
pub fn snake_case(name: &str) -> String {
    if name.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase()) {
        return name.to_owned();
    }
    let mut snake = String::with_capacity(name.len());
    let mut previous = '_';
    let mut letters = name.chars().peekable();
    while let Some(letter) = letters.next() {
        let ends_acronym = previous.is_uppercase() && letters.peek().is_some_and(|next| next.is_lowercase());
        if letter.is_uppercase() && (previous.is_lowercase() || previous.is_ascii_digit() || ends_acronym) {
            snake.push('_');
        }
        if letter.is_ascii() {
            snake.push(letter.to_ascii_lowercase())
        } else {
            snake.extend(letter.to_lowercase())
        }
        previous = letter;
    }
    snake
}
