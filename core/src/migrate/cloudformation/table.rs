//! Maps CloudFormation's types to Terraform's. The header of `assets/types/cloudformation.txt` explains the table.

use std::sync::LazyLock;

use serde_json::Value as Json;
use twinform_assets::CLOUDFORMATION_TYPES;

use super::json::type_of;
use crate::catalog;

pub static ROWS: LazyLock<Vec<Row>> =
    LazyLock::new(|| catalog::rows(CLOUDFORMATION_TYPES).filter_map(|words| Row::parse(&words)).collect());

#[derive(Default)]
pub struct Row {
    pub cloudformation_type: &'static str,
    pub type_name: Option<&'static str>,
    /// Each path of properties, with its attribute.
    pub properties: Vec<(&'static str, &'static str)>,
    /// Each part of the physical ID that equals an attribute.
    pub parts: Vec<(Part, &'static str)>,
    /// The properties and the types through which deleting the resource changes others. `None` means all of them.
    pub changes: Option<Vec<&'static str>>,
    required_property: Option<&'static str>,
    /// The physical ID is also Terraform's ID if it has this prefix. `None` if it never is.
    id_prefix: Option<&'static str>,
}

pub enum Part {
    Whole,
    FromEnd(usize),
}

impl Row {
    pub fn of(body: &Json) -> Option<&'static Self> {
        let is_set = |property: &str| body.get("Properties").is_some_and(|all| all.get(property).is_some());
        let own_type = type_of(body);
        ROWS.iter().find(|row| row.cloudformation_type == own_type && row.required_property.is_none_or(is_set))
    }

    fn parse(words: &[&'static str]) -> Option<Self> {
        let [cloudformation_type, type_name, settings @ ..] = words else { return None };
        let type_name = Some(*type_name).filter(|name| *name != "-");
        let mut row = Self { cloudformation_type, type_name, id_prefix: Some(""), ..Self::default() };
        for &setting in settings {
            match (setting, setting.split_once(':'), setting.split_once('=')) {
                ("uses", ..) => row.changes = Some(Vec::new()),
                ("other-id", ..) => row.id_prefix = None,
                (_, Some(("id", prefix)), _) => row.id_prefix = Some(prefix),
                (_, Some(("with", property)), _) => row.required_property = Some(property),
                (_, Some(("changes", list)), _) => row.changes = Some(list.split(',').collect()),
                (.., Some(("PHYSICAL", attribute))) => row.parts.push((Part::Whole, attribute)),
                (.., Some(("LAST", attribute))) => row.parts.push((Part::FromEnd(0), attribute)),
                (.., Some(("BEFORE_LAST", attribute))) => row.parts.push((Part::FromEnd(1), attribute)),
                (.., pair) => row.properties.push(pair?),
            }
        }
        Some(row)
    }

    pub fn is_id(&self, physical_id: &str) -> bool {
        self.id_prefix.is_some_and(|prefix| physical_id.starts_with(prefix))
    }

    /// The attributes that follow from the physical ID, with their values.
    pub fn parts_of<'a>(&self, physical_id: &'a str) -> impl Iterator<Item = (&'static str, &'a str)> {
        self.parts.iter().filter_map(move |(part, attribute)| match part {
            Part::Whole => Some((*attribute, physical_id)),
            Part::FromEnd(position) => Some((*attribute, physical_id.rsplit(['/', ':', '|']).nth(*position)?)),
        })
    }

    /// Terraform's argument for a path of properties, or for the nearest path around it.
    pub fn argument(&self, path: &str) -> Option<&'static str> {
        let exact =
            self.properties.iter().find(|(own, _)| catalog::is_within(path, own)).map(|(_, attribute)| *attribute);
        // A reference elsewhere in a block, such as in a listener's ForwardConfig, belongs to that block.
        let block = || {
            let first = path.split('.').next()?;
            let beside = self.properties.iter().filter(|(own, _)| own.split('.').next() == Some(first));
            beside.filter_map(|(_, attribute)| attribute.split_once('.')).map(|(block, _)| block).next()
        };
        exact.or_else(block)
    }

    /// Whether the property gives the resource its name.
    pub fn is_name(&self, property: &str) -> bool {
        let is_name = |attribute: &str| attribute == "name" || self.parts.iter().any(|(_, own)| *own == attribute);
        self.properties.iter().any(|(own, attribute)| *own == property && is_name(attribute))
    }
}
