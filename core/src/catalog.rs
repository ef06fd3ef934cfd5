//! What Twinform knows about resource types, from `assets/types/`. `docs/migration-types.md` describes the tables.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use twinform_assets::{DATA_STORES, PROTECTED_TYPES, REPLACEMENTS, RESOURCE_TYPES};

static ROWS: LazyLock<BTreeMap<&str, TypeInfo>> = LazyLock::new(|| {
    let rows = rows(RESOURCE_TYPES).filter_map(|row| Some((row.first()?.split(','), TypeInfo::parse(&row)?)));
    rows.flat_map(|(names, info)| names.map(move |name| (name, info.clone()))).collect()
});

static FORCING: LazyLock<BTreeMap<&str, &str>> = LazyLock::new(|| {
    let rows = rows(REPLACEMENTS).filter_map(|row| Some((row.first()?.split(','), *row.get(1)?)));
    rows.flat_map(|(names, paths)| names.map(move |name| (name, paths))).collect()
});

static PROCEDURES: LazyLock<Vec<Procedure>> =
    LazyLock::new(|| csv::Reader::from_reader(DATA_STORES.as_bytes()).deserialize().flatten().collect());

/// Whether changing an argument replaces the resource. The variants are ordered from the least likely to the most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Forcing {
    Never,
    Sometimes,
    Always,
}

#[derive(Debug, Clone)]
pub struct TypeInfo {
    pub role: Role,
    settings: BTreeMap<&'static str, &'static str>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// The resource holds data, which is lost when the resource is destroyed.
    Data,
    /// Other systems know the resource by its address, name or key. A network is an example.
    Anchor,
    /// The resource holds no data, and exists only for other resources. A security group is an example.
    Support,
    /// The resource runs or serves the application. This is what a migration replaces.
    Compute,
    /// The resource is a setting or an attachment of another resource, its owner.
    Part,
}

/// How the data of a type is copied and backed up. A command has placeholders in braces.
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

/// A row whose name ends in `_*` covers every type that has that prefix and no row of its own.
pub fn lookup(type_name: &str) -> Option<&'static TypeInfo> {
    let mut stems = type_name.rmatch_indices('_').filter_map(|(end, _)| type_name.get(..end));
    ROWS.get(type_name).or_else(|| stems.find_map(|stem| ROWS.get(format!("{stem}_*").as_str())))
}

/// One name for a type, its aliases and its older forms: `aws_lb` for `aws_alb`, and `kubernetes_service` for
/// `kubernetes_service_v1`.
pub fn family(type_name: &str) -> String {
    let type_name = ROWS.get(type_name).and_then(|info| info.get("was")).unwrap_or(type_name);
    match type_name.starts_with("kubernetes_") {
        true => type_name.trim_end_matches("_v1").trim_end_matches("_v2").to_owned(),
        false => type_name.replacen("aws_alb", "aws_lb", 1),
    }
}

/// Whether `check` suggests `prevent_destroy` for the type. It does not for every store, because that would be a
/// nuisance for queues and logs.
pub fn wants_protection(type_name: &str) -> bool {
    rows(PROTECTED_TYPES).flatten().any(|name| name == type_name)
}

pub fn procedure(type_name: &str) -> Option<&'static Procedure> {
    PROCEDURES.iter().find(|row| row.type_name == type_name)
}

/// Whether changing the argument at `path` replaces the resource. `None` if the type is not in the table.
pub fn forcing(type_name: &str, path: &str) -> Option<Forcing> {
    let of_entry = |entry: &str| match entry.trim_end_matches('?') {
        listed if listed == "*" || is_within(path, listed) => {
            if entry.ends_with('?') {
                Forcing::Sometimes
            } else {
                Forcing::Always
            }
        }
        // It is not known which argument inside the block changes.
        listed if is_within(listed, path) => Forcing::Sometimes,
        _ => Forcing::Never,
    };
    FORCING.get(type_name)?.split(',').map(of_entry).max()
}

/// Whether `path` is equal to `outer`, or leads into it.
pub fn is_within(path: &str, outer: &str) -> bool {
    path.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// The words of each line that is not empty and not a comment.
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

    /// The tables skip a row that they cannot parse, so this test is what reports one.
    #[test]
    fn every_replacement_and_procedure_is_read() {
        assert_eq!(FORCING.len(), rows(REPLACEMENTS).map(|row| row[0].split(',').count()).sum::<usize>());
        assert_eq!(PROCEDURES.len(), csv::Reader::from_reader(DATA_STORES.as_bytes()).records().count());
    }

    #[test]
    fn every_protected_type_holds_data() {
        let others = rows(PROTECTED_TYPES).flatten().filter(|name| lookup(name).is_none_or(|it| it.role != Role::Data));
        assert_eq!(Vec::from_iter(others), [""; 0]);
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
        let of_row = |info: &TypeInfo| {
            let keys = [
                "name", "match", "range", "fixed", "size", "number", "scope", "joins", "mounts", "owner", "switch",
                "unread",
            ];
            let in_id = info.get("id").unwrap_or_default().split('{').skip(1).filter_map(|rest| rest.split('}').next());
            Vec::from_iter(
                in_id.flat_map(|names| names.split('|')).chain(keys.into_iter().flat_map(|key| info.list(key))),
            )
        };
        let forcing = |paths: &'static str| {
            paths.split(',').map(|it| it.trim_end_matches('?')).filter(|it| !["*", "-"].contains(it))
        };
        let rows = ROWS.iter().map(|(name, info)| (name, of_row(info)));
        let mut lacking = Vec::new();
        for (name, paths) in rows.chain(FORCING.iter().map(|(name, paths)| (name, forcing(paths).collect()))) {
            let provider = schemas.providers().find(|it| name.split('_').next() == Some(it.source.name()));
            match provider.filter(|_| !name.ends_with('*')).map(|provider| provider.resource(Mode::Managed, name)) {
                Some(Some(it)) => lacking
                    .extend(paths.iter().filter(|path| !has(&it.fields, path)).map(|path| format!("{name}.{path}"))),
                Some(None) => lacking.push((*name).to_owned()),
                None => {}
            }
        }
        assert_eq!(lacking, [""; 0]);
    }
}
