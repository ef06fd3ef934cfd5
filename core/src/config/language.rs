//! What the Terraform language itself says about blocks and arguments, whatever the provider.
//!
//! A place in a module is the keywords of the blocks around it: `["resource", "lifecycle"]`.

use crate::source::{Code, Diagnostic, Span};

/// How Terraform reads an argument. JSON spells each kind differently.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reading {
    /// An expression that is evaluated. In JSON, strings are templates.
    Value,
    /// A constant. In JSON, strings are just text.
    Literal,
    /// A keyword, a provider's name or an address that need not exist, alone or in a collection.
    /// In JSON, each is a string of source code.
    Keyword,
    /// It is spelled like `Keyword`, but each address must exist in the module.
    Dependency,
    /// A type constraint. In JSON, one string of source code.
    Type,
    /// An entry of `required_providers`. It is a literal, except for the names under `configuration_aliases`.
    Requirement,
}

/// The top-level blocks, with the number of labels that each takes.
pub const TOP_LEVEL: [(&str, usize); 15] = [
    ("terraform", 0),
    ("provider", 1),
    ("variable", 1),
    ("locals", 0),
    ("resource", 2),
    ("data", 2),
    ("ephemeral", 2),
    ("module", 1),
    ("output", 1),
    ("moved", 0),
    ("import", 0),
    ("removed", 0),
    ("check", 1),
    ("action", 2),
    ("language", 0),
];

pub fn reading(place: &[&str], argument: &str) -> Reading {
    match (without_check(place), argument) {
        ([.., "dynamic"], "iterator") => Reading::Keyword,
        (["variable"], "type") | (["output"], "type") => Reading::Type,
        (["variable"], "default" | "description" | "deprecated") => Reading::Literal,
        (["output"], "description" | "deprecated") => Reading::Literal,
        (["provider"], "alias" | "version") => Reading::Literal,
        (["module"], "providers") | (["moved"], "from" | "to") | (["removed"], "from") => Reading::Keyword,
        (["resource" | "data" | "ephemeral" | "action" | "import"], "provider") => Reading::Keyword,
        (["resource" | "data" | "ephemeral" | "module" | "output"], "depends_on") => Reading::Dependency,
        (["import"], "to") | (["resource", "lifecycle"], "replace_triggered_by") => Reading::Dependency,
        (["resource", "lifecycle"], "ignore_changes") => Reading::Keyword,
        (["resource", "lifecycle", "action_trigger"], "events" | "actions") => Reading::Keyword,
        (["resource" | "removed", "provisioner"], "when" | "on_failure") => Reading::Keyword,
        (["terraform"], "experiments" | "language") | (["language"], "edition" | "experiments") => Reading::Keyword,
        (["terraform", "required_providers"], _) => Reading::Requirement,
        (["terraform", "encryption", _, ..], "method") => Reading::Keyword,
        (["terraform", "encryption", ..], _) => Reading::Value,
        (["terraform" | "language", ..], _) => Reading::Literal,
        _ => Reading::Value,
    }
}

/// The number of labels of a nested block that the language defines. It is `None` for anything else.
pub fn nested_block(place: &[&str], keyword: &str) -> Option<usize> {
    match (without_check(place), keyword) {
        ([.., "dynamic"], "content") => Some(0),
        (["resource" | "data" | "ephemeral" | "removed" | "module"], "lifecycle") => Some(0),
        (["resource" | "removed"], "provisioner") => Some(1),
        (["resource" | "removed"] | ["resource" | "removed", "provisioner"], "connection") => Some(0),
        ([_, "lifecycle"], "precondition" | "postcondition" | "action_trigger") => Some(0),
        (["variable"], "validation") | (["output"], "precondition") | (["check"], "assert") => Some(0),
        (["action"], "config") | (["language"], "compatible_with") => Some(0),
        (["check"], "data") | (["terraform", "encryption"], "key_provider" | "method") => Some(2),
        (["terraform"], "backend" | "provider_meta") => Some(1),
        (["terraform"], "required_providers" | "cloud" | "encryption") => Some(0),
        (["terraform", "cloud" | "backend"], "workspaces") | (["terraform", "backend"], "exec") => Some(0),
        (["terraform", "encryption"], "state" | "plan" | "remote_state_data_sources") => Some(0),
        (["terraform", "encryption", "state" | "plan"], "fallback") => Some(0),
        (["terraform", "encryption", "remote_state_data_sources"], "default") => Some(0),
        (["terraform", "encryption", "remote_state_data_sources"], "remote_state_data_source") => Some(1),
        _ => None,
    }
}

/// The names that Terraform reserves at the top level of a block with this keyword.
pub fn meta_arguments(keyword: &str) -> &'static [&'static str] {
    match keyword {
        "resource" => &["count", "for_each", "provider", "depends_on", "lifecycle", "provisioner", "connection"],
        "data" | "ephemeral" => &["count", "for_each", "provider", "depends_on", "lifecycle"],
        "provider" => &["alias", "version", "for_each"],
        "module" => &["source", "version", "count", "for_each", "providers", "depends_on", "lifecycle"],
        _ => &[],
    }
}

/// All that a block can hold, where the language alone decides that.
pub struct Vocabulary {
    pub required: &'static [&'static str],
    pub optional: &'static [&'static str],
}

impl Vocabulary {
    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        self.required.iter().chain(self.optional).copied()
    }

    pub fn has(&self, name: &str) -> bool {
        self.names().any(|known| known == name)
    }
}

pub fn vocabulary(place: &[&str]) -> Option<Vocabulary> {
    let (required, optional): (&[&str], &[&str]) = match without_check(place) {
        [.., "dynamic"] => (&["for_each", "content"], &["iterator", "labels"]),
        ["variable"] => (
            &[],
            &[
                "type",
                "default",
                "description",
                "sensitive",
                "nullable",
                "ephemeral",
                "deprecated",
                "const",
                "validation",
            ],
        ),
        ["output"] => {
            (&["value"], &["description", "sensitive", "ephemeral", "deprecated", "type", "depends_on", "precondition"])
        }
        ["moved"] => (&["from", "to"], &[]),
        ["import"] => (&["to"], &["id", "identity", "provider", "for_each"]),
        ["removed"] => (&["from"], &["lifecycle", "provisioner", "connection"]),
        ["check"] => (&["assert"], &["data"]),
        ["terraform"] => (
            &[],
            &[
                "required_version",
                "required_providers",
                "backend",
                "cloud",
                "provider_meta",
                "encryption",
                "experiments",
                "language",
            ],
        ),
        [_, "lifecycle"] => (
            &[],
            &[
                "create_before_destroy",
                "prevent_destroy",
                "ignore_changes",
                "replace_triggered_by",
                "precondition",
                "postcondition",
                "action_trigger",
                "enabled",
                "destroy",
            ],
        ),
        ["variable", "validation"] | ["output", "precondition"] | ["check", "assert"] => {
            (&["condition", "error_message"], &[])
        }
        [_, "lifecycle", "precondition" | "postcondition"] => (&["condition", "error_message"], &[]),
        _ => return None,
    };
    Some(Vocabulary { required, optional })
}

/// A data source inside a `check` block is read like any other.
fn without_check<'a>(place: &'a [&'a str]) -> &'a [&'a str] {
    match place {
        ["check", inner @ ..] if inner.first() == Some(&"data") => inner,
        _ => place,
    }
}

pub fn is_identifier(text: &str) -> bool {
    // The parser's own test allocates.
    if text.is_ascii() { is_ascii_identifier(text) } else { hcl_edit::Ident::try_new(text).is_ok() }
}

pub(crate) fn is_ascii_identifier(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-'))
}

/// The error for a name that is not an identifier.
pub(crate) fn invalid_name(name: &str, span: Span) -> Option<Diagnostic> {
    let remedy = "A name starts with a letter or underscore, and holds letters, digits, underscores and dashes.";
    (!is_identifier(name))
        .then(|| Diagnostic::error(Code::InvalidName, span, format!("{name:?} is not a valid name."), remedy))
}

/// Whether a module's source is a path, and not an address to download from.
pub fn is_local_source(source: &str) -> bool {
    ["./", "../", ".\\", "..\\"].iter().any(|prefix| source.starts_with(prefix))
}
