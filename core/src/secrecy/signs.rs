//! Recognizes what may be a secret by its name or its text alone. A false positive does little harm here.

use super::likeness::{is_literal_secret, names_secret};
use crate::config::case::snake_case;

/// These are named like keys, but are not secret.
const HARMLESS: [&str; 4] = ["s3_key", "hash_key", "range_key", "partition_key"];

/// Providers accept any text in these arguments, and users put secrets there.
const FREE_TEXT: [&str; 21] = [
    "command",
    "inline",
    "args",
    "arguments",
    "endpoint",
    "url",
    "uri",
    "value",
    "values",
    "data",
    "content",
    "user_data",
    "custom_data",
    "script",
    "variables",
    "app_settings",
    "connection_string",
    "conn_str",
    "headers",
    "authorization",
    "auths",
];

/// Whether the text at a path of arguments and keys, such as `environment.variables.TOKEN`, may be a secret.
pub fn is_suspect(path: &str, text: &str) -> bool {
    is_suspect_path(path) || names_secret(text) || has_credentials(text)
}

pub fn is_suspect_path(path: &str) -> bool {
    let is_label = path.starts_with("tags") || path.contains("labels");
    path.split('.').map(|name| snake_case(&name.replace('-', "_"))).any(|name| {
        let is_part = |word: &&str| {
            name.strip_prefix(word).is_some_and(|rest| rest.is_empty() || rest.starts_with('_'))
                || name.strip_suffix(word).is_some_and(|rest| rest.ends_with('_'))
        };
        names_secret(&name) && !HARMLESS.contains(&name.as_str())
            || !is_label && matches!(name.as_str(), "env" | "env_vars" | "environment")
            || FREE_TEXT.iter().any(is_part)
    })
}

/// Whether the text is a private key, a token of a known format, or a URL with a login or a key in it.
pub fn has_credentials(text: &str) -> bool {
    is_literal_secret("", text) || text.contains("://") && text.contains('@') || text.contains("sshkey=")
}

/// Removes the parts of a source address that can hold a token: the login before its host, and its query.
pub fn without_credentials(source: &str) -> String {
    let source = source.split_once('?').map_or(source, |(address, _query)| address);
    match source.split_once("://").and_then(|(scheme, rest)| Some((scheme, rest.rsplit_once('@')?.1))) {
        Some((scheme, rest)) => format!("{scheme}://{rest}"),
        None => source.to_owned(),
    }
}
