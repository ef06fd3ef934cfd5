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

/// The lines, counted from 1, that seem to hold a secret. The text may be in any language, or in none.
pub fn suspect_lines(text: &str) -> Vec<usize> {
    const QUOTED: &str = r#"([\w./-]+)["']?\]?\s*[=:]\s*["']([^"'\n]+)["']"#;
    // As in a .env, an .ini or a YAML file. A dot or a bracket would make the value a reference.
    const BARE: &str = r"^\s*(?:export )?([\w-]+)\s*[=:]\s*([\w/+@!#%-]*\d[\w/+=@!#%-]*)\s*$";
    const LABEL: &str = r#"(?:variable|output|Variable\(\w+,)\s*["']([\w-]+)["']"#;
    const LOGIN: &str = r"://[^\s/:@]+:[^\s/@$\{]+@";
    let [Ok(quoted), Ok(bare), Ok(label), Ok(login)] = [QUOTED, BARE, LABEL, LOGIN].map(regex_lite::Regex::new) else {
        return Vec::new();
    };
    // What the next `default` or `value` belongs to.
    let mut subject = "";
    let mut lines = Vec::new();
    for (number, line) in (1..).zip(text.lines()) {
        subject = label.captures(line).and_then(|found| found.get(1)).map_or(subject, |name| name.as_str());
        let mut words = line.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        let mut is_suspect = has_shape_of_secret(line) || words.any(has_shape_of_secret) || login.is_match(line);
        for found in quoted.captures_iter(line).chain(bare.captures(line)) {
            let (_, [name, value]) = found.extract();
            subject = if name == "name" { value } else { subject };
            let name = if matches!(name, "default" | "value") { subject } else { name };
            is_suspect |= is_literal_secret(&snake_case(name).replace('.', "_"), value);
        }
        lines.extend(is_suspect.then_some(number));
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::suspect_lines;

    #[test]
    fn secrets_are_found_in_any_language() {
        for text in [
            "# x\npassword = \"hunter2\"",
            "variable \"db_password\" {\n  default = \"hunter2\"\n}",
            "new Db(this, 'db', {\n  masterPassword: 'hunter2',\n});",
            "Db(\n    api_key=\"abc\",\n)",
            "{\n\"size\":\"1\",\"client_secret\":\"abc\"}",
            "name = \"DB_PASSWORD\"\nvalue = \"abc\"",
            "A=b\r\nexport DB_PASSWORD=hunter2\r\n",
            "\nurl = \"postgres://app:hunter2@db/app\"",
            "\n-----BEGIN RSA PRIVATE KEY-----",
        ] {
            assert_eq!(suspect_lines(text), [2], "{text}");
        }
    }

    #[test]
    fn references_and_names_are_no_secrets() {
        let text = "password = var.db1\npassword = \"${var.x}\"\nkey = \"state\"\nurl = \"https://u:${var.p}@db\"";
        assert!(suspect_lines(text).is_empty());
    }
}
