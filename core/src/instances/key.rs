//! The key that tells the instances of one block apart.

use std::fmt;
use std::rc::Rc;

use crate::config::Step;
use crate::hcl;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Key {
    /// The block has no `count` or `for_each`.
    None,
    Index(usize),
    Name(Rc<str>),
    /// The keys are not known, so this one instance stands for all of them.
    Unknown,
}

impl Key {
    /// Reads the `index_key` of a state.
    pub(crate) fn of_stored(index_key: &serde_json::Value) -> Self {
        let index = index_key.as_u64().map(|index| Self::Index(index as usize));
        index.or(index_key.as_str().map(|name| Self::Name(name.into()))).unwrap_or(Self::None)
    }

    /// The key that a step such as `[0]` or `["a"]` selects. `None` if the step is not a literal.
    pub(crate) fn of_step(step: &Step) -> Option<Self> {
        let index = step.as_position().map(|position| Self::Index(position as usize));
        index.or(step.as_key().map(|name| Self::Name(name.into())))
    }

    /// The key of an instance of a block with `for_each`.
    pub(crate) fn name(&self) -> Option<&Rc<str>> {
        if let Self::Name(name) = self { Some(name) } else { None }
    }

    /// The index or the name, without brackets and quotes.
    pub(crate) fn text(&self) -> Option<Rc<str>> {
        match self {
            Self::None | Self::Unknown => None,
            Self::Index(index) => Some(index.to_string().into()),
            Self::Name(name) => Some(name.clone()),
        }
    }
}

/// Writes the key as it appears in an address.
impl fmt::Display for Key {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::None | Self::Unknown => Ok(()),
            Self::Index(index) => write!(formatter, "[{index}]"),
            Self::Name(name) => write!(formatter, "[\"{}\"]", hcl::write::escape_quoted(name)),
        }
    }
}

/// Turns the address of an instance into the address of its block.
pub fn without_keys(address: &str) -> String {
    let (mut plain, mut is_in_key, mut is_quoted, mut is_escaped) = (String::new(), false, false, false);
    for character in address.chars() {
        match character {
            _ if std::mem::take(&mut is_escaped) => {}
            '\\' => is_escaped = true,
            '"' => is_quoted = !is_quoted,
            '[' | ']' if !is_quoted => is_in_key = character == '[',
            _ if !is_in_key => plain.push(character),
            _ => {}
        }
    }
    plain
}
