//! What looks like a secret.

const SECRET_WORDS: [&str; 12] = [
    "secret",
    "secrets",
    "token",
    "password",
    "passwd",
    "pass",
    "pwd",
    "passphrase",
    "key",
    "apikey",
    "credential",
    "credentials",
];

/// A name that ends in one of these holds the secret itself, and not where to find it.
const SECRET_ENDINGS: [&str; 14] = [
    "password",
    "passwd",
    "passphrase",
    "secret_key",
    "access_key",
    "private_key",
    "api_key",
    "apikey",
    "client_secret",
    "secret_string",
    "shared_secret",
    "secret_data",
    "token",
    "secret",
];

/// They end like secrets, and name a request or an entry in a store.
const HARMLESS_NAMES: [&str; 5] =
    ["creation_token", "client_token", "idempotency_token", "secret", "image_pull_secret"];

/// For hiding a value, where a needless yes does little harm.
pub fn names_secret(name: &str) -> bool {
    let name = name.to_lowercase();
    !name.contains("public")
        && !name.ends_with("name")
        && name
            .split(|letter: char| !letter.is_alphanumeric())
            .any(|word| SECRET_WORDS.iter().any(|secret| word == *secret || secret.len() > 4 && word.ends_with(secret)))
}

/// For pointing a value out, where a needless yes is a nuisance.
pub fn is_literal_secret(name: &str, text: &str) -> bool {
    let name = name.to_lowercase().replace('-', "_");
    let ends_so = |ending: &&str| name.strip_suffix(ending).is_some_and(|rest| rest.is_empty() || rest.ends_with('_'));
    let is_pointer = ["arn:", "/", "./", "~/", "$", "projects/", "http"].iter().any(|start| text.starts_with(start));
    let is_switch = matches!(text.to_lowercase().as_str(), "" | "true" | "false" | "enabled" | "disabled" | "none");
    let is_named = SECRET_ENDINGS.iter().any(ends_so) && !HARMLESS_NAMES.contains(&name.as_str());
    is_named && !is_pointer && !is_switch || has_shape_of_secret(text)
}

/// A private key, an AWS access key or a GitHub token.
fn has_shape_of_secret(text: &str) -> bool {
    let is_token = |start: &str, length: usize| {
        text.len() == length && text.strip_prefix(start).is_some_and(|rest| rest.chars().all(char::is_alphanumeric))
    };
    text.contains("PRIVATE KEY-----") || is_token("AKIA", 20) || is_token("ghp_", 40)
}
