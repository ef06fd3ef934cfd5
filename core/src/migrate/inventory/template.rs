//! The inventory of a CloudFormation stack.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde_json::Value as Json;

use super::{Block, Instance, Inventory, Need, Object, Place, Reading};
use crate::eval::{MappingKind, Value, from_json};
use crate::graph::Key;
use crate::migrate::cloudformation::Template;

/// They lie in no region, whichever their stack is in.
const GLOBAL_SERVICES: [&str; 4] = ["AWS::IAM::", "AWS::Route53::", "AWS::CloudFront::", "AWS::GlobalAccelerator::"];

pub fn inventory(template: &Template) -> Inventory {
    let (resources, mut inventory) = (template.resources(), Inventory::default());
    let positions = BTreeMap::from_iter(resources.iter().map(|it| it.logical_id.as_str()).zip(0..));
    for resource in &resources {
        let need = |(id, argument): &(String, Option<&str>)| {
            let reading = if *argument == Some("depends_on") { Reading::Order } else { Reading::Stable };
            Some(Need {
                instance: *positions.get(id.as_str())?,
                argument: argument.unwrap_or_default().into(),
                reading,
            })
        };
        let needs = Vec::from_iter(resource.needs.iter().filter_map(need));
        let block = Block {
            address: resource.logical_id.clone(),
            needs: needs.iter().map(|need| (need.instance, Rc::clone(&need.argument))).collect(),
            ..Block::default()
        };
        let value = |json: &Json| if json.is_null() { Value::Unknown } else { from_json(json) };
        let object = Object {
            address: resource.logical_id.clone(),
            type_name: resource.type_name.unwrap_or(&resource.cloudformation_type).into(),
            values: nested(resource.attributes.iter().map(|(path, json)| (*path, value(json))).collect()),
            sensitive: Vec::new(),
        };
        let is_global = GLOBAL_SERVICES.iter().any(|service| resource.cloudformation_type.starts_with(service));
        let place = Rc::new(Place::of_stack(template.region().filter(|_| !is_global), template.account()));
        inventory.add_block(block, vec![Instance { needs, place, ..Instance::of_object(object, vec![Key::None]) }]);
    }
    inventory
}

/// An object that has these values at these paths.
pub fn nested(values: Vec<(&str, Value)>) -> Value {
    let (mut entries, mut inner) = (Vec::new(), BTreeMap::<&str, Vec<_>>::new());
    for (path, value) in values {
        match path.split_once('.') {
            Some((name, rest)) => inner.entry(name).or_default().push((rest, value)),
            None => entries.push((path.into(), value)),
        }
    }
    let inner = inner.into_iter().map(|(name, values)| (name.into(), nested(values)));
    Value::mapping(MappingKind::Object, entries.into_iter().chain(inner))
}
