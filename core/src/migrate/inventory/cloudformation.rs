//! The inventory of a CloudFormation stack.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde_json::Value as Json;

use super::{Block, Dependency, Instance, Inventory, Object, Place, Reading};
use crate::eval::{Value, from_json};
use crate::instances::Key;
use crate::migrate::cloudformation::DeployedStack;
use crate::migrate::values::nested;

/// The resources of these services are in no region, although their stack is in one.
const GLOBAL_SERVICES: [&str; 4] = ["AWS::IAM::", "AWS::Route53::", "AWS::CloudFront::", "AWS::GlobalAccelerator::"];

/// Each resource becomes one block with one instance, so a block and its instance have the same position.
pub fn of_cloudformation(stack: &DeployedStack) -> Inventory {
    let (template, resources, mut inventory) = (&stack.template, stack.resources(), Inventory::default());
    let positions = BTreeMap::from_iter(resources.iter().map(|resource| resource.logical_id.as_str()).zip(0..));
    for resource in &resources {
        let dependency = |(logical_id, argument): &(String, Option<&str>)| {
            let reading = if *argument == Some("depends_on") { Reading::Order } else { Reading::Stable };
            let argument = argument.unwrap_or_default().into();
            Some(Dependency { instance: *positions.get(logical_id.as_str())?, argument, reading })
        };
        let dependencies = Vec::from_iter(resource.dependencies.iter().filter_map(dependency));
        let block = Block {
            address: resource.logical_id.clone(),
            dependencies: dependencies.iter().map(|other| (other.instance, Rc::clone(&other.argument))).collect(),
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
        let instance = Instance { dependencies, place, ..Instance::of_object(object, vec![Key::None]) };
        inventory.add_block(block, vec![instance]);
    }
    inventory
}
