//! What is known of resource types, from `assets/types/`. `docs/migration-types.md` describes the table.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use twinform_assets::{DATA_STORES, RESOURCE_TYPES};

static ROWS: LazyLock<BTreeMap<&str, TypeInfo>> = LazyLock::new(|| {
    let rows = rows(RESOURCE_TYPES).filter_map(|row| Some((row.first()?.split(','), TypeInfo::parse(&row)?)));
    rows.flat_map(|(names, info)| names.map(move |name| (name, info.clone()))).collect()
});

#[derive(Debug, Clone)]
pub struct TypeInfo {
    pub role: Role,
    settings: BTreeMap<&'static str, &'static str>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// It holds data that is lost with it.
    Data,
    /// Others know it by its address, name or key.
    Anchor,
    /// It serves whatever needs it.
    Support,
    /// It is what a migration replaces.
    Compute,
    /// It is a setting or an attachment of its owner.
    Part,
}

/// How the data of a type is moved and saved. In a command, `{blue}` and `{green}` are the names.
#[derive(Debug, Default, serde::Deserialize)]
pub struct Procedure {
    #[serde(rename = "type")]
    type_name: String,
    #[serde(rename = "how to copy")]
    pub advice: String,
    #[serde(rename = "copy command")]
    pub copy: Option<String>,
    #[serde(rename = "backup command")]
    pub backup: Option<String>,
}

/// A row that ends in `_*` is for every type that starts so and has none of its own.
pub fn lookup(type_name: &str) -> Option<&'static TypeInfo> {
    let mut stems = type_name.rmatch_indices('_').filter_map(|(end, _)| type_name.get(..end));
    ROWS.get(type_name).or_else(|| stems.find_map(|stem| ROWS.get(format!("{stem}_*").as_str())))
}

/// Other names of a type give the same: `aws_lb` for `aws_alb`, and `kubernetes_service` for `kubernetes_service_v1`.
pub fn family(type_name: &str) -> String {
    type_name.trim_end_matches("_v1").replacen("aws_alb", "aws_lb", 1)
}

pub fn procedure(type_name: &str) -> Procedure {
    let mut reader = csv::Reader::from_reader(DATA_STORES.as_bytes());
    reader.deserialize().flatten().find(|row: &Procedure| row.type_name == type_name).unwrap_or_default()
}

/// The words of each line that is no comment.
pub fn rows(table: &'static str) -> impl Iterator<Item = Vec<&'static str>> {
    let lines = table.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    lines.map(|line| line.split_whitespace().collect())
}

impl TypeInfo {
    fn parse(row: &[&'static str]) -> Option<Self> {
        let [_, role, settings @ ..] = row else { return None };
        let role = match *role {
            "data" => Role::Data,
            "anchor" => Role::Anchor,
            "support" => Role::Support,
            "compute" => Role::Compute,
            "part" => Role::Part,
            _ => return None,
        };
        Some(Self { role, settings: settings.iter().map(|word| word.split_once('=').unwrap_or((word, ""))).collect() })
    }

    pub fn get(&self, key: &str) -> Option<&'static str> {
        self.settings.get(key).copied()
    }

    pub fn has(&self, flag: &str) -> bool {
        self.settings.contains_key(flag)
    }

    pub fn list(&self, key: &str) -> impl Iterator<Item = &'static str> + use<> {
        self.get(key).into_iter().flat_map(|list| list.split(','))
    }

    /// The form of its import ID, with attributes in braces. `none`, `ask` and `secret` have no such form.
    pub fn import_id(&self) -> &'static str {
        self.get("id").unwrap_or("{id}")
    }

    /// The only attributes that a migration reads, of a state too.
    pub fn attributes(&self) -> Vec<&'static str> {
        let in_id = self.import_id().split('{').skip(1).filter_map(|rest| rest.split('}').next());
        let listed = ["name", "match", "range", "fixed", "size", "number", "scope", "joins"]
            .into_iter()
            .flat_map(|key| self.list(key));
        let of_switch: &[&str] = match (self.get("weights"), self.get("switch")) {
            (Some("listener"), Some("action")) => &["action.target_group_arn", "action.forward.target_group.arn"],
            (Some("listener"), _) => &["default_action.target_group_arn", "default_action.forward.target_group.arn"],
            (Some("record"), _) => {
                &["records", "ttl", "alias.name", "alias.zone_id", "alias.evaluate_target_health", "health_check_id"]
            }
            (Some(_), _) => &["spec.selector"],
            _ if self.has("pods") => &["spec.template.metadata.labels"],
            _ => &[],
        };
        in_id.flat_map(|names| names.split('|')).chain(listed).chain(of_switch.iter().copied()).collect()
    }
}

#[cfg(test)]
#[expect(clippy::disallowed_methods, reason = "schemas are read from disk")]
mod tests {
    use super::*;
    use crate::config::Mode;
    use crate::schema::{Fields, Schemas};

    #[test]
    fn every_row_is_read() {
        assert_eq!(ROWS.len(), rows(RESOURCE_TYPES).map(|row| row[0].split(',').count()).sum::<usize>());
    }

    #[test]
    fn the_types_and_their_attributes_are_in_the_providers_schemas() {
        let mut schemas = Schemas::default();
        for file in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../assets/schemas")).unwrap() {
            schemas.add_bundled(&std::fs::read(file.unwrap().path()).unwrap()).unwrap();
        }
        let has = |fields: &Fields, path: &str| {
            let step = |fields: Fields, name| Some(fields.get(name)?.fields.clone());
            path == "id" || path.trim_end_matches(".Name").split('.').try_fold(fields.clone(), step).is_some()
        };
        let mut lacking = Vec::new();
        for (name, info) in ROWS.iter().filter(|(name, _)| !name.ends_with('*')) {
            let Some(provider) = schemas.providers().find(|it| name.starts_with(it.source.name())) else { continue };
            let named = ["owner", "switch", "unread"].into_iter().flat_map(|key| info.list(key));
            match provider.resource(Mode::Managed, name) {
                Some(it) => lacking.extend(
                    named
                        .chain(info.attributes())
                        .filter(|path| !has(&it.fields, path))
                        .map(|path| format!("{name}.{path}")),
                ),
                None => lacking.push((*name).to_owned()),
            }
        }
        assert_eq!(lacking, [""; 0]);
    }
}
