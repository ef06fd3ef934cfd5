//! The model of one side: its objects, and the blocks that declare them. An object has the same number on both sides.

use std::collections::BTreeMap;

use serde_json::Value as Json;

#[derive(Clone, Default)]
pub struct Stack {
    pub objects: BTreeMap<usize, Object>,
    pub blocks: Vec<Block>,
    /// No number is used twice, even after its object is dropped.
    pub next: usize,
}

#[derive(Clone, PartialEq)]
pub struct Object {
    pub type_name: &'static str,
    /// The objects of one service refer to each other, and to those of service 0.
    pub service: usize,
    pub is_west: bool,
    /// A list of maps stands for nested blocks. The text `@7.arn` refers to the `arn` of object 7.
    pub arguments: Json,
}

#[derive(Clone)]
pub struct Block {
    pub module: Option<String>,
    pub name: String,
    pub repetition: Repetition,
    pub members: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Repetition {
    Single,
    Count,
    ForEach,
}

impl Stack {
    pub fn insert(&mut self, object: Object) -> usize {
        self.objects.insert(self.next, object);
        self.next += 1;
        self.next - 1
    }

    pub fn block_of(&self, number: usize) -> Option<&Block> {
        self.blocks.iter().find(|block| block.members.contains(&number))
    }

    /// The address of a block inside its module.
    pub fn local_address(&self, block: &Block) -> String {
        format!("{}.{}", self.objects[&block.members[0]].type_name, block.name)
    }

    pub fn block_address(&self, block: &Block) -> String {
        String::from_iter(block.module.iter().map(|name| format!("module.{name}."))) + &self.local_address(block)
    }

    pub fn address(&self, number: usize) -> Option<String> {
        self.block_of(number).map(|block| self.block_address(block) + &block.key(number))
    }
}

impl Block {
    /// With its brackets.
    pub fn key(&self, number: usize) -> String {
        match self.repetition {
            Repetition::Single => String::new(),
            Repetition::Count => format!("[{}]", self.members.iter().position(|it| *it == number).unwrap()),
            Repetition::ForEach => format!("[\"k{number}\"]"),
        }
    }
}

impl Object {
    /// A type that the planner does not know must be treated as data.
    pub fn holds_data(&self) -> bool {
        let endings = ["_queue", "_table", "_bucket", "_log_group", "_volume", "_file_system", "_claim_v1", "_ledger"];
        endings.iter().any(|ending| self.type_name.ends_with(ending))
    }

    pub fn name(&self) -> Option<&str> {
        let pointer = if self.type_name == "aws_s3_bucket" { "/bucket" } else { "/name" };
        self.arguments.pointer(pointer).or(self.arguments.pointer("/metadata/0/name"))?.as_str()
    }

    pub fn references(&self) -> Vec<usize> {
        self.texts(|_| true).into_iter().filter_map(|text| Some(reference(text)?.0)).collect()
    }

    /// The texts in the arguments whose names are wanted, at any depth.
    pub fn texts(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<&str> {
        let (mut found, mut pending) = (Vec::new(), vec![("", &self.arguments)]);
        while let Some((name, value)) = pending.pop() {
            match value {
                Json::String(text) if is_wanted(name) => found.push(text.as_str()),
                Json::Array(items) => pending.extend(items.iter().map(|item| (name, item))),
                Json::Object(members) => pending.extend(members.iter().map(|(name, it)| (name.as_str(), it))),
                _ => {}
            }
        }
        found
    }
}

/// The object and the attribute that a text refers to.
pub fn reference(text: &str) -> Option<(usize, &str)> {
    let (number, attribute) = text.strip_prefix('@')?.split_once('.')?;
    Some((number.parse().ok()?, attribute))
}
