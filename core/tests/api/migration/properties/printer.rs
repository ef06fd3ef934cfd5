//! Writes a model as a configuration, and as the state that applying it would leave.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value as Json, json};

use super::model::{Block, Repetition, Stack, reference};

const PROVIDERS: &str = r#"
provider "aws" { region = "us-east-1" }
provider "aws" {
  alias  = "west"
  region = "us-west-2"
}
provider "kubernetes" {}
"#;

struct Printer<'a> {
    stack: &'a Stack,
    /// The blocks of each module. The root has no name.
    modules: BTreeMap<Option<&'a str>, BTreeSet<String>>,
    /// The arguments of each module's call.
    inputs: BTreeMap<&'a str, BTreeSet<String>>,
}

/// The files, by their paths in the root's folder.
pub fn configuration(stack: &Stack) -> Vec<(String, String)> {
    let mut printer = Printer { stack, modules: BTreeMap::new(), inputs: BTreeMap::new() };
    stack.blocks.iter().for_each(|block| printer.resource(block));
    let (mut root, mut files) = (PROVIDERS.to_owned(), Vec::new());
    for (module, blocks) in printer.modules {
        let Some(name) = module else {
            root.extend(blocks);
            continue;
        };
        let inputs = String::from_iter(printer.inputs.remove(name).unwrap_or_default());
        let providers = if name == "west" { "providers = { aws = aws.west }\n" } else { "" };
        root += &format!("module \"{name}\" {{\nsource = \"./{name}\"\n{providers}{inputs}}}\n");
        files.push((format!("{name}/main.tf"), String::from_iter(blocks)));
    }
    files.push(("main.tf".to_owned(), root));
    files
}

impl<'a> Printer<'a> {
    fn resource(&mut self, block: &'a Block) {
        let objects = Vec::from_iter(block.members.iter().map(|number| &self.stack.objects[number]));
        let keys = Vec::from_iter(block.members.iter().map(|number| format!("k{number}")));
        let repetition = match block.repetition {
            Repetition::Single => String::new(),
            Repetition::Count => format!("count = {}\n", keys.len()),
            Repetition::ForEach => format!("for_each = toset({keys:?})\n"),
        };
        let provider = if objects[0].is_west && block.module.is_none() { "provider = aws.west\n" } else { "" };
        let body = self.body(block, &Vec::from_iter(objects.iter().map(|it| &it.arguments)));
        let text =
            format!("resource \"{}\" \"{}\" {{\n{repetition}{provider}{body}}}\n", objects[0].type_name, block.name);
        self.modules.entry(block.module.as_deref()).or_default().insert(text);
    }

    /// `bodies` has one map for each member of the block. All have the same shape.
    fn body(&mut self, block: &'a Block, bodies: &[&Json]) -> String {
        let mut text = String::new();
        for (name, first) in bodies[0].as_object().unwrap() {
            let values = Vec::from_iter(bodies.iter().map(|body| &body[name]));
            text += &match first {
                Json::Array(items) if items.is_empty() => String::new(),
                Json::Array(items) if name == "load_balancer" => {
                    let content =
                        items[0].as_object().unwrap().keys().map(|key| format!("{key} = {name}.value.{key}\n"));
                    let (collection, content) = (self.choice(block, &values), String::from_iter(content));
                    format!("dynamic \"{name}\" {{\nfor_each = {collection}\ncontent {{\n{content}}}\n}}\n")
                }
                Json::Array(items) if items[0].is_object() => {
                    format!("{name} {{\n{}}}\n", self.body(block, &Vec::from_iter(values.iter().map(|it| &it[0]))))
                }
                _ => format!("{name} = {}\n", self.choice(block, &values)),
            };
        }
        text
    }

    /// An expression that gives each member of the block its value.
    fn choice(&mut self, block: &'a Block, values: &[&Json]) -> String {
        let all = Vec::from_iter(values.iter().map(|value| self.expression(block.module.as_deref(), value)));
        if all.iter().all(|it| *it == all[0]) {
            all[0].clone()
        } else if block.repetition == Repetition::Count {
            format!("[{}][count.index]", all.join(", "))
        } else {
            let entries = block.members.iter().zip(all).map(|(number, value)| format!("k{number} = {value}"));
            format!("{{ {} }}[each.key]", Vec::from_iter(entries).join(", "))
        }
    }

    fn expression(&mut self, module: Option<&'a str>, value: &Json) -> String {
        match value {
            Json::String(text) => match reference(text) {
                Some((number, attribute)) => self.reference(module, number, attribute),
                None => value.to_string(),
            },
            Json::Array(items) => {
                format!("[{}]", Vec::from_iter(items.iter().map(|it| self.expression(module, it))).join(", "))
            }
            Json::Object(members) => {
                let entries = members.iter().map(|(key, it)| format!("{key} = {}", self.expression(module, it)));
                format!("{{ {} }}", Vec::from_iter(entries).join(", "))
            }
            _ => value.to_string(),
        }
    }

    /// A reference into another module goes through an output and a variable.
    fn reference(&mut self, from: Option<&'a str>, number: usize, attribute: &str) -> String {
        let block = self.stack.block_of(number).unwrap();
        let (home, name) = (block.module.as_deref(), format!("o{number}_{}", attribute.rsplit('.').next().unwrap()));
        let direct = format!("{}{}.{attribute}", self.stack.local_address(block), block.key(number));
        match (from, home) {
            _ if from == home => direct,
            (Some(module), _) => {
                let input = format!("{name} = {}\n", self.reference(None, number, attribute));
                self.inputs.entry(module).or_default().insert(input);
                self.modules.entry(from).or_default().insert(format!("variable \"{name}\" {{}}\n"));
                format!("var.{name}")
            }
            (None, _) => {
                self.modules.entry(home).or_default().insert(format!("output \"{name}\" {{ value = {direct} }}\n"));
                format!("module.{}.{name}", home.unwrap())
            }
        }
    }
}

pub fn state(stack: &Stack) -> String {
    let resource = |block: &Block| {
        let instance = |(index, number): (usize, &usize)| {
            let mut attributes = resolved(stack, &stack.objects[number].arguments);
            for name in ["id", "arn"] {
                attributes[name] = attribute(stack, *number, name).into();
            }
            let key = match block.repetition {
                Repetition::Single => Json::Null,
                Repetition::Count => json!(index),
                Repetition::ForEach => json!(format!("k{number}")),
            };
            json!({ "index_key": key, "attributes": attributes })
        };
        let mut resource = json!({
            "mode": "managed", "type": stack.objects[&block.members[0]].type_name, "name": block.name,
            "instances": Vec::from_iter(block.members.iter().enumerate().map(instance)),
        });
        block.module.iter().for_each(|name| resource["module"] = format!("module.{name}").into());
        resource
    };
    let resources = Vec::from_iter(stack.blocks.iter().map(resource));
    json!({ "version": 4, "terraform_version": "1.9.0", "resources": resources }).to_string()
}

/// The value that the cloud gives an attribute.
pub fn attribute(stack: &Stack, number: usize, name: &str) -> String {
    let object = &stack.objects[&number];
    let region = match object.type_name {
        global if global.starts_with("aws_iam") || global.starts_with("aws_route53") => "",
        _ if object.is_west => "us-west-2",
        _ => "us-east-1",
    };
    match name {
        "arn" => format!("arn:aws:any:{region}:123456789012:object/{number:03}"),
        "private_ip" => format!("10.0.0.{number}"),
        "id" if object.type_name == "aws_s3_bucket" => object.name().unwrap().to_owned(),
        "id" | "zone_id" => format!("id-{number:03}"),
        _ => object.name().unwrap().to_owned(),
    }
}

fn resolved(stack: &Stack, value: &Json) -> Json {
    match value {
        Json::String(text) => {
            reference(text).map_or(text.clone(), |(number, name)| attribute(stack, number, name)).into()
        }
        Json::Array(items) => items.iter().map(|item| resolved(stack, item)).collect(),
        Json::Object(members) => {
            Json::Object(members.iter().map(|(key, it)| (key.clone(), resolved(stack, it))).collect())
        }
        _ => value.clone(),
    }
}
