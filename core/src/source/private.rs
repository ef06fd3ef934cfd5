//! Files that are made to hold secrets: dotenv files, private keys, credentials, states and plans.

use super::path;
use super::record::{Log, has_record_keys, is_binary_plan};

/// Only this many bytes of a file are searched for a key.
pub const OPENING_BYTES: usize = 64 << 10;

const NAMES: [&str; 11] = [
    ".envrc",
    ".git-credentials",
    ".htpasswd",
    ".netrc",
    ".npmrc",
    ".pgpass",
    ".pypirc",
    ".terraformrc",
    "credentials",
    "kubeconfig",
    "tfplan",
];
const KEY_NAMES: [&str; 4] = ["id_dsa", "id_ecdsa", "id_ed25519", "id_rsa"];
const EXTENSIONS: [&str; 9] = ["env", "jks", "key", "keystore", "kubeconfig", "p12", "pfx", "ppk", "tfplan"];
const SAMPLE_EXTENSIONS: [&str; 6] = ["dist", "example", "sample", "template", "tftpl", "tpl"];

/// `opening` is the file's content, or the start of it.
pub fn is_private(file: &str, opening: &[u8]) -> bool {
    let name = path::file_name(file).to_lowercase();
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    let text = encoding_rs::UTF_8.decode(opening.get(..OPENING_BYTES).unwrap_or(opening)).0;
    let is_dotenv = [".env.", ".env-", ".env_"].iter().any(|start| name.starts_with(start));
    let is_public = ["CERTIFICATE", "PUBLIC KEY"].iter().any(|word| text.contains(word));
    NAMES.contains(&name.as_str())
        || EXTENSIONS.contains(&extension)
        || is_dotenv && !SAMPLE_EXTENSIONS.contains(&extension)
        || KEY_NAMES.iter().any(|start| name.starts_with(start)) && extension != "pub"
        || extension == "pem" && !is_public
        || is_state_name(&name)
        || has_record_keys(&text)
        || is_binary_plan(opening)
        || !text.contains('\0') && Log::new(&encoding_rs::UTF_8.decode(opening).0).has_unquoted_record()
        || holds_key(&text)
}

/// Whether the name is that of a file of `NAME=VALUE` lines, or of a sample of one.
pub fn is_dotenv(name: &str) -> bool {
    name.starts_with(".env") || name.ends_with(".env")
}

/// Whether the name is that of a state, a backup of one, or the folder with the states of named workspaces.
pub fn is_state_name(name: &str) -> bool {
    name.to_lowercase().contains(".tfstate")
}

/// Code that handles keys contains their header line too, but no key follows it there.
fn holds_key(text: &str) -> bool {
    let mut rests = ["PRIVATE KEY-----", "PRIVATE KEY BLOCK-----"].iter().flat_map(|mark| text.split(mark).skip(1));
    rests.any(|rest| {
        let line = rest.trim_start().trim_start_matches("\\r").trim_start_matches("\\n");
        line.len() < rest.len() && line.starts_with(|character: char| character.is_ascii_alphanumeric())
    })
}

#[cfg(test)]
mod tests {
    use super::is_private;

    #[test]
    fn a_private_file_is_known_by_its_name_or_its_content() {
        let key = "-----BEGIN PRIVATE KEY-----\r\nMIIE";
        for (file, text) in [
            ("app/.env", ""),
            (".ENV.Production", ""),
            ("prod.env", ""),
            ("keys/id_ed25519_work", ""),
            ("server.pem", ""),
            ("both.pem", &format!("-----BEGIN CERTIFICATE-----\nMII\n{key}")),
            ("deploy", key),
            ("account.json", r#"{"private_key": "-----BEGIN PRIVATE KEY-----\nMIIE"}"#),
            ("old.tfstate.backup", ""),
            ("saved.json", r#"{"version": 4, "terraform_version": "1.9.8", "lineage": "a"}"#),
        ] {
            assert!(is_private(file, text.as_bytes()), "{file}");
        }
        for (file, text) in [
            (".env.example", ""),
            ("environment.json", ""),
            ("id_rsa.pub", ""),
            ("ca.pem", "-----BEGIN CERTIFICATE-----\nMII"),
            ("parse.js", "text.startsWith('-----BEGIN PRIVATE KEY-----')"),
        ] {
            assert!(!is_private(file, text.as_bytes()), "{file}");
        }
    }
}
