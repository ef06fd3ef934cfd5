//! The instances of modules, each with the values that have been evaluated in it so far.

use std::collections::BTreeMap;
use std::ops::{Index, IndexMut};

use crate::config::Address;
use crate::eval::{Sensitivity, Value};
use crate::instances::key::Key;
use crate::instances::outline::CallId;

pub struct Frames<'a> {
    all: Vec<Frame<'a>>,
    /// The instances of each child module whose `count` or `for_each` has been evaluated.
    pub by_call: BTreeMap<CallId, Vec<FrameId>>,
}

/// Only [`Frames`] makes one, so indexing with it cannot fail.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct FrameId(usize);

/// One instance of a module.
pub struct Frame<'a> {
    pub call: CallId,
    /// One key for each module block that leads to it.
    pub keys: Vec<Key>,
    /// What the addresses in it start with, such as `module.net["a"].`.
    pub prefix: String,
    /// The instance of the module block that makes it. That is where the block's arguments are evaluated.
    pub caller: Option<Site>,
    /// The marks of `each.value` in that module block.
    pub each_marks: Sensitivity,
    /// The value of a reference to each block that has been evaluated.
    pub values: BTreeMap<&'a Address, Value>,
    /// The marks of those values. A value without marks has no entry.
    pub marks: BTreeMap<&'a Address, Sensitivity>,
    pub children: BTreeMap<CallId, BTreeMap<Key, FrameId>>,
}

/// Where an expression is evaluated: in one instance of a block, in one instance of its module.
#[derive(Clone)]
pub struct Site {
    pub frame: FrameId,
    pub key: Key,
    /// The value of `each.value`. If the key is unknown, this is a term over the `count` or `for_each`.
    pub each: Value,
}

impl FrameId {
    pub const ROOT: Self = Self(0);

    /// The site of a block that is not repeated.
    pub fn site(self) -> Site {
        Site { frame: self, key: Key::None, each: Value::Unknown }
    }
}

impl<'a> Frames<'a> {
    pub fn new(root: CallId) -> Self {
        Self { all: vec![Frame::new(root)], by_call: BTreeMap::new() }
    }

    /// Adds the instance of `call` that the module block `name` makes at the site `caller`.
    pub fn add(&mut self, call: CallId, name: &str, caller: Site, each_marks: Sensitivity) -> FrameId {
        let id = FrameId(self.all.len());
        let outer = &mut self[caller.frame];
        outer.children.entry(call).or_default().insert(caller.key.clone(), id);
        let prefix = format!("{}module.{name}{}.", outer.prefix, caller.key);
        let keys = self.keys(&caller);
        self.all.push(Frame { keys, prefix, caller: Some(caller), each_marks, ..Frame::new(call) });
        id
    }

    /// All keys of the instance at a site: those of its modules, and its own.
    pub fn keys(&self, site: &Site) -> Vec<Key> {
        self[site.frame].keys.iter().chain([&site.key]).cloned().collect()
    }

    /// The instance of `call` with this key, inside `outer`.
    pub fn child(&self, outer: FrameId, call: CallId, key: &Key) -> Option<FrameId> {
        self[outer].children.get(&call)?.get(key).copied()
    }

    /// The instances of `call` inside `outer`, in the order of their keys.
    pub fn children(&self, outer: FrameId, call: CallId) -> impl Iterator<Item = &Frame<'a>> {
        self[outer].children.get(&call).into_iter().flat_map(BTreeMap::values).map(|inner| &self[*inner])
    }
}

#[expect(clippy::indexing_slicing, reason = "an ID is the position of a frame, and no frame is ever removed")]
impl<'a> Index<FrameId> for Frames<'a> {
    type Output = Frame<'a>;

    fn index(&self, id: FrameId) -> &Frame<'a> {
        &self.all[id.0]
    }
}

#[expect(clippy::indexing_slicing, reason = "an ID is the position of a frame, and no frame is ever removed")]
impl<'a> IndexMut<FrameId> for Frames<'a> {
    fn index_mut(&mut self, id: FrameId) -> &mut Frame<'a> {
        &mut self.all[id.0]
    }
}

impl Frame<'_> {
    fn new(call: CallId) -> Self {
        Self {
            call,
            keys: Vec::new(),
            prefix: String::new(),
            caller: None,
            each_marks: Sensitivity::None,
            values: BTreeMap::new(),
            marks: BTreeMap::new(),
            children: BTreeMap::new(),
        }
    }

    /// Whether the instance certainly exists. With an unknown key, the module may have no instance at all.
    pub fn is_certain(&self) -> bool {
        !self.keys.contains(&Key::Unknown)
    }
}
