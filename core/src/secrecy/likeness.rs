//! Recognizes secrets by their names and formats.

use crate::config::case::snake_case;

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
const SECRET_ENDINGS: &str = "password passwd passphrase passcode pass pwd pw psk token secret apikey authorization \
    secret_key access_key private_key api_key app_key auth_key account_key license_key master_key shared_key \
    preshared_key signing_key secret_string secret_data";

/// These words may follow such an ending without changing its meaning.
const QUALIFIERS: &str = "value plain plaintext hash base64 b64 wo default old new dev test staging prod production";

/// The prefixes of the tokens of well-known services, each with the shortest length of a token.
const TOKENS: [(&str, usize); 14] = [
    ("AIza", 39),
    ("dop_v1_", 40),
    ("eyJhbGci", 20),
    ("gho_", 40),
    ("ghp_", 40),
    ("ghs_", 40),
    ("github_pat_", 40),
    ("glpat-", 26),
    ("npm_", 40),
    ("rk_live_", 20),
    ("sk_live_", 20),
    ("sk_test_", 20),
    ("xoxb-", 20),
    ("xoxp-", 20),
];

/// These names end like those of secrets, but identify a request or an entry in a secret store.
const HARMLESS_NAMES: [&str; 5] =
    ["creation_token", "client_token", "idempotency_token", "secret", "image_pull_secret"];

/// Only this much of a name or a value is examined, so that one long line takes no longer than many short ones.
const LONGEST_WORD: usize = 200;

/// Whether a name suggests a secret. This test is for hiding a value, where a false positive does little harm.
pub fn names_secret(name: &str) -> bool {
    let name = name.to_lowercase();
    !name.contains("public")
        && !name.ends_with("name")
        && name
            .split(|character: char| !character.is_alphanumeric())
            .any(|word| SECRET_WORDS.iter().any(|secret| word == *secret || secret.len() > 4 && word.ends_with(secret)))
}

/// Whether a named text is a secret. This test is for warning the user, where a false positive is a nuisance.
pub fn is_literal_secret(name: &str, text: &str) -> bool {
    // A plain `secret` is often the name of an entry in a store, which is usually words joined by punctuation.
    let is_password = || text.contains(|it: char| it.is_ascii_digit()) && !text.contains(['-', '_', '/', '.']);
    (holds_secret(name) || name.eq_ignore_ascii_case("secret") && is_password()) && is_written_out(text)
        || has_shape_of_secret(text)
}

/// Whether a name, in any letter case, is that of a secret itself.
pub fn holds_secret(name: &str) -> bool {
    let name = name.get(name.floor_char_boundary(name.len().saturating_sub(LONGEST_WORD))..).unwrap_or(name);
    let name = snake_case(name).replace(|it: char| !it.is_alphanumeric(), "_");
    let name = name.trim_matches(|it: char| it == '_' || it.is_ascii_digit());
    let stem = name.rsplit_once('_').filter(|(_, last)| QUALIFIERS.split(' ').any(|it| it == *last));
    let stem = stem.map_or(name, |(stem, _)| stem);
    let has_ending = |ending: &str| {
        let is_word = |rest: &str| rest.is_empty() || rest.ends_with('_') || ending.starts_with("passw");
        stem.strip_suffix(ending).is_some_and(is_word)
    };
    (SECRET_ENDINGS.split(' ').any(has_ending) || has_ending("passwords")) && !HARMLESS_NAMES.contains(&name)
}

/// Whether a text is a value itself, and not an on/off setting or a pointer to where the value is.
pub fn is_written_out(text: &str) -> bool {
    let has = |test: fn(&u8) -> bool| text.as_bytes().iter().any(test);
    let is_path = text.starts_with('/') && !(has(u8::is_ascii_uppercase) && has(u8::is_ascii_digit));
    let is_variable = text.starts_with('$') && !has(u8::is_ascii_lowercase);
    let starts = ["arn:", "./", "../", "~/", "${", "$(", "$${", "{{", "projects/", "http://", "https://"];
    let is_switch =
        matches!(text.trim().to_lowercase().as_str(), "" | "true" | "false" | "enabled" | "disabled" | "none");
    !is_path && !is_variable && !is_switch && !starts.iter().any(|start| text.starts_with(start))
}

/// Whether the text is a private key, or a key or token of a well-known service.
pub fn has_shape_of_secret(text: &str) -> bool {
    let is_token = |&(start, length): &(&str, usize)| text.len() >= length && text.starts_with(start);
    let is_access_key = text.len() == 20 && (text.starts_with("AKIA") || text.starts_with("ASIA"));
    ["PRIVATE KEY-----", "PRIVATE KEY BLOCK-----", ".atlasv1.", "hooks.slack.com/services/T"]
        .iter()
        .any(|mark| text.contains(mark))
        || is_access_key && text.chars().all(char::is_alphanumeric)
        || TOKENS.iter().any(is_token) && text.chars().all(is_in_word)
}

/// Whether free text, such as a script, a URL or a connection string, contains a secret.
pub fn contains_secret(text: &str) -> bool {
    let (mut rest, mut previous) = (text, "");
    while let Some((before, onward)) = rest.find(is_in_word).map(|start| rest.split_at(start)) {
        let (word, after) = split_word(onward);
        let is_interpolated = before.ends_with('{');
        let is_given = value_after(previous, word, after).is_some_and(|value| {
            value.contains(char::is_alphanumeric) && !value.starts_with(['{', '%', '<', '(']) && is_written_out(value)
        });
        // In `${password:-x}`, a value follows. In `${a ? password : other}`, none does.
        if is_given && (!is_interpolated || after.starts_with([':', '"', '\\'])) || has_shape_of_secret(word) {
            return true;
        }
        (rest, previous) = (after, word);
    }
    let is_option = |word: &str| word.len() > 3 && word.starts_with("-p") && !word.contains(['$', '{']);
    has_login(text)
        || text.contains("mysql") && text.split(' ').any(is_option)
        || text.contains("chpasswd") && text.contains(':') && !text.contains('$')
}

/// Whether the text has a URL with a password before its host.
pub fn has_login(text: &str) -> bool {
    let authorities = text.split("://").skip(1).filter_map(|rest| rest.split([' ', '/', '"']).next());
    let mut passwords = authorities.filter_map(|it| Some(it.rsplit_once('@')?.0.split_once(':')?.1));
    passwords.any(|password| !password.contains(['{', '<']) && password != "%s" && is_written_out(password))
}

/// The word that the text starts with, and the rest.
pub fn split_word(text: &str) -> (&str, &str) {
    text.split_at(text.find(|character| !is_in_word(character)).unwrap_or(text.len()))
}

pub fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '-' | '.')
}

/// The secret that follows a word such as `PASSWORD=`, `--token `, `Bearer ` or `IDENTIFIED BY `.
fn value_after<'a>(previous: &str, word: &str, after: &'a str) -> Option<&'a str> {
    const QUOTES: [char; 3] = ['"', '\'', '\\'];
    let after = after.get(..after.floor_char_boundary(LONGEST_WORD))?;
    let next = after.trim_start_matches(QUOTES).trim_start();
    let assigned = next.strip_prefix(['=', ':']).filter(|rest| !rest.starts_with(['=', ':']));
    let onward = assigned.unwrap_or(after).trim_start();
    let (is_quoted, onward) = (onward.starts_with(QUOTES), onward.trim_start_matches(QUOTES));
    let end = onward.find([' ', '"', '\'', '\\', ';', '&', ',', '`']).unwrap_or(onward.len());
    let (value, beyond) = onward.split_at(end);
    let is_spaced = after.starts_with(' ');
    let is_announced = match word {
        _ if value.trim_start_matches('-').starts_with('$') && !is_quoted => false,
        // If a colon and a space are followed by several words, this is a sentence.
        _ if assigned.is_some() => {
            (is_quoted || !next.starts_with(": ") || !beyond.starts_with(' ')) && holds_secret(word)
        }
        "Bearer" | "Basic" => is_spaced && value.len() > 7 && value.contains(|it: char| it.is_ascii_digit()),
        "-u" | "--user" => {
            is_spaced && value.contains(':') && value.contains(char::is_alphabetic) && !value.contains('$')
        }
        _ if word.starts_with("--") => is_spaced && !value.starts_with('-') && holds_secret(word),
        _ => is_spaced && is_quoted && [previous, word].iter().any(|it| is_sql_keyword(it)),
    };
    is_announced.then_some(value)
}

fn is_sql_keyword(word: &str) -> bool {
    word == "PASSWORD" || word.eq_ignore_ascii_case("identified")
}
