//! Spells the names of code in Terraform's style.

/// It gives the same result as the `decamelize` package.
pub fn snake_case(name: &str) -> String {
    if name.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase()) {
        return name.to_owned();
    }
    // This leaves room for the underscores of a typical name.
    let mut snake = String::with_capacity(name.len() + 8);
    let mut previous = '_';
    let mut characters = name.chars().peekable();
    while let Some(character) = characters.next() {
        let ends_acronym = previous.is_uppercase() && characters.peek().is_some_and(|next| next.is_lowercase());
        if character.is_uppercase() && (previous.is_lowercase() || previous.is_ascii_digit() || ends_acronym) {
            snake.push('_');
        }
        if character.is_ascii() {
            snake.push(character.to_ascii_lowercase())
        } else {
            snake.extend(character.to_lowercase())
        }
        previous = character;
    }
    snake
}
