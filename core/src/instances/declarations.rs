//! What an expansion says about each declaration, across all calls of its module.

use std::collections::BTreeMap;

use super::block::{Block, BlockKind};
use super::expansion::Expansion;
use super::key::Key;
use crate::config::Declaration;
use crate::eval::{MappingKind, SequenceKind, Value};
use crate::source::Span;

/// A summary that is small enough to keep after the expansion is gone. Its keys and values may be secrets.
#[derive(Debug, Default, Clone)]
pub struct ExpandedDeclarations(BTreeMap<(Span, String), Summary>);

#[derive(Debug, Clone)]
struct Summary {
    is_absent: bool,
    keys: Option<Vec<Key>>,
    variable: Option<Value>,
}

impl ExpandedDeclarations {
    pub fn of(expansion: &Expansion) -> Self {
        let mut blocks = BTreeMap::<_, Vec<&Block>>::new();
        for (span, block) in expansion.nodes().filter_map(|(_, block)| Some((block.span?, block))) {
            blocks.entry((span, block.local.as_str())).or_default().push(block);
        }
        let summary = |((span, local), blocks): ((Span, &str), Vec<&Block>)| {
            let is_absent = blocks.iter().all(|block| block.instances.is_empty());
            let (keys, variable) = (own_keys(&blocks), common_value(&blocks));
            let has_content = is_absent || keys.is_some() || variable.is_some();
            has_content.then(|| ((span, local.to_owned()), Summary { is_absent, keys, variable }))
        };
        Self(blocks.into_iter().filter_map(summary).collect())
    }

    /// Whether the block has no instance, so that a plan does not evaluate it.
    pub fn is_absent(&self, declaration: &Declaration) -> bool {
        self.get(declaration).is_some_and(|summary| summary.is_absent)
    }

    /// The keys of a repeated block, if they are known and its module has one instance.
    pub fn keys(&self, declaration: &Declaration) -> Option<&[Key]> {
        self.get(declaration).filter(|_| declaration.is_repeated())?.keys.as_deref()
    }

    /// The value of a variable, if all calls agree on it. For a repeated block, a collection of unknown instances.
    pub fn value(&self, declaration: &Declaration) -> Option<Value> {
        if declaration.keyword() == "variable" {
            return self.get(declaration)?.variable.clone();
        }
        let keys = self.keys(declaration)?.iter();
        Some(if declaration.body.sets("count") {
            Value::sequence(SequenceKind::Tuple, keys.map(|_| Value::Unknown))
        } else {
            Value::mapping(MappingKind::Object, keys.filter_map(Key::name).map(|name| (name.clone(), Value::Unknown)))
        })
    }

    fn get(&self, declaration: &Declaration) -> Option<&Summary> {
        self.0.get(&(declaration.span, declaration.address()?.to_string()))
    }
}

/// `None` unless the block is repeated with known keys, all in one instance of its module.
fn own_keys(blocks: &[&Block]) -> Option<Vec<Key>> {
    let [block] = blocks else { return None };
    let (mut keys, mut first_module) = (Vec::new(), None);
    for instance in &block.instances {
        let (key, module) = instance.keys.split_last()?;
        if matches!(key, Key::None | Key::Unknown) || *first_module.get_or_insert(module) != module {
            return None;
        }
        keys.push(key.clone());
    }
    Some(keys)
}

fn common_value(blocks: &[&Block]) -> Option<Value> {
    let (first, others) = blocks.split_first()?;
    let value = first.value.as_ref().filter(|_| first.kind == BlockKind::Variable)?;
    let is_same = |block: &&Block| block.value.as_ref().is_some_and(|other| other.equals(value) == Ok(true));
    others.iter().all(is_same).then(|| value.clone())
}
