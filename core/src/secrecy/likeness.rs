//! What looks like a secret.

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

/// They may follow such an ending, and change nothing.
const QUALIFIERS: &str = "value plain plaintext hash base64 b64 wo default old new dev test staging prod production";

/// How the tokens of well-known services start, and the least length of each.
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

/// They end like secrets, and name a request or an entry in a store.
const HARMLESS_NAMES: [&str; 5] =
    ["creation_token", "client_token", "idempotency_token", "secret", "image_pull_secret"];

/// No more of a name or a value is looked at, so that one long line takes no longer than many short ones.
const LONGEST_WORD: usize = 200;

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
    // What a plain `secret` names in a store is mostly words, with signs between them.
    let is_password = || text.contains(|it: char| it.is_ascii_digit()) && !text.contains(['-', '_', '/', '.']);
    (holds_secret(name) || name.eq_ignore_ascii_case("secret") && is_password()) && is_written_out(text)
        || has_shape_of_secret(text)
}

/// Whether a name, in any case, is that of a secret itself.
pub fn holds_secret(name: &str) -> bool {
    let name = name.get(name.floor_char_boundary(name.len().saturating_sub(LONGEST_WORD))..).unwrap_or(name);
    let name = snake_case(name).replace(|it: char| !it.is_alphanumeric(), "_");
    let name = name.trim_matches(|it: char| it == '_' || it.is_ascii_digit());
    let stem = name.rsplit_once('_').filter(|(_, last)| QUALIFIERS.split(' ').any(|it| it == *last));
    let stem = stem.map_or(name, |(stem, _)| stem);
    let ends_so = |ending: &str| {
        let is_word = |rest: &str| rest.is_empty() || rest.ends_with('_') || ending.starts_with("passw");
        stem.strip_suffix(ending).is_some_and(is_word)
    };
    (SECRET_ENDINGS.split(' ').any(ends_so) || ends_so("passwords")) && !HARMLESS_NAMES.contains(&name)
}

/// Whether a text is a value of its own: no switch, and nothing that says where the value is.
pub fn is_written_out(text: &str) -> bool {
    let has = |test: fn(&u8) -> bool| text.as_bytes().iter().any(test);
    let is_path = text.starts_with('/') && !(has(u8::is_ascii_uppercase) && has(u8::is_ascii_digit));
    let is_variable = text.starts_with('$') && !has(u8::is_ascii_lowercase);
    let starts = ["arn:", "./", "../", "~/", "${", "$(", "$${", "{{", "projects/", "http://", "https://"];
    let is_switch =
        matches!(text.trim().to_lowercase().as_str(), "" | "true" | "false" | "enabled" | "disabled" | "none");
    !is_path && !is_variable && !is_switch && !starts.iter().any(|start| text.starts_with(start))
}

/// A private key, or a key or token of a well-known service.
pub fn has_shape_of_secret(text: &str) -> bool {
    let is_token = |&(start, length): &(&str, usize)| text.len() >= length && text.starts_with(start);
    let is_access_key = text.len() == 20 && (text.starts_with("AKIA") || text.starts_with("ASIA"));
    ["PRIVATE KEY-----", "PRIVATE KEY BLOCK-----", ".atlasv1.", "hooks.slack.com/services/T"]
        .iter()
        .any(|mark| text.contains(mark))
        || is_access_key && text.chars().all(char::is_alphanumeric)
        || TOKENS.iter().any(is_token) && text.chars().all(is_in_word)
}

/// Whether free text, such as a script, an address or a connection string, gives a secret.
pub fn gives_secret(text: &str) -> bool {
    let (mut rest, mut previous) = (text, "");
    while let Some(start) = rest.find(is_in_word) {
        let onward = rest.get(start..).unwrap_or_default();
        let (word, after) = onward.split_at(onward.find(|it| !is_in_word(it)).unwrap_or(onward.len()));
        let is_interpolated = rest.get(..start).is_some_and(|before| before.ends_with('{'));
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

/// An address with a password before its host.
pub fn has_login(text: &str) -> bool {
    let authorities = text.split("://").skip(1).filter_map(|rest| rest.split([' ', '/', '"']).next());
    let mut passwords = authorities.filter_map(|it| Some(it.rsplit_once('@')?.0.split_once(':')?.1));
    passwords.any(|password| !password.contains(['{', '<']) && password != "%s" && is_written_out(password))
}

pub fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '-' | '.')
}

/// The secret that a word announces, as `PASSWORD=`, `--token `, `Bearer ` and `IDENTIFIED BY ` do.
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
        // After a colon and a space, more words make it a sentence.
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
