//! The inside of a block: arguments and nested blocks.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::{Expr, ExprKind, Mode, ResourceAddress};
use crate::source::{Comments, Span};

#[derive(Debug, Default, Clone)]
pub struct Body {
    pub items: Vec<Item>,
}

#[derive(Debug, Clone)]
pub enum Item {
    Attribute(Attribute),
    Block(Block),
}

#[derive(Debug, Clone)]
pub struct Attribute {
    pub name: String,
    pub value: Expr,
    /// The place of the name.
    pub span: Span,
    pub comments: Comments,
    /// Whether it was read from JSON, where only a provider's schema can tell an argument from a block.
    pub may_be_block: bool,
}

#[derive(Debug, Clone)]
pub struct Block {
    pub keyword: String,
    pub labels: Vec<String>,
    pub body: Body,
    /// The place of the keyword and labels.
    pub span: Span,
    pub comments: Comments,
}

/// The parts of a well-formed `dynamic` block.
#[derive(Debug, Clone, Copy)]
pub struct Dynamic<'a> {
    pub block: &'a Block,
    pub for_each: &'a Attribute,
    pub iterator: &'a str,
    pub content: &'a Block,
}

/// Everything in a body that sets one name, in source order.
#[derive(Debug, Default)]
pub struct Group<'a> {
    pub attribute: Option<&'a Attribute>,
    pub blocks: Vec<&'a Block>,
    pub dynamics: Vec<Dynamic<'a>>,
}

impl Body {
    pub fn attributes(&self) -> impl Iterator<Item = &Attribute> {
        self.items.iter().filter_map(|item| match item {
            Item::Attribute(attribute) => Some(attribute),
            Item::Block(_) => None,
        })
    }

    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes().find(|attribute| attribute.name == name)
    }

    pub fn value(&self, name: &str) -> Option<&Expr> {
        self.attribute(name).map(|attribute| &attribute.value)
    }

    /// An argument's value, if it is a plain string.
    pub fn text(&self, name: &str) -> Option<&str> {
        self.value(name)?.as_text()
    }

    /// Whether an argument is set to `true`.
    pub fn flag(&self, name: &str) -> bool {
        self.value(name)
            .is_some_and(|value| matches!(value.kind, ExprKind::Bool(true)) || value.as_text() == Some("true"))
    }

    pub fn all_blocks(&self) -> impl Iterator<Item = &Block> {
        self.items.iter().filter_map(|item| match item {
            Item::Block(block) => Some(block),
            Item::Attribute(_) => None,
        })
    }

    pub fn blocks<'a>(&'a self, keyword: &'a str) -> impl Iterator<Item = &'a Block> {
        self.all_blocks().filter(move |block| block.keyword == keyword)
    }

    pub fn all_blocks_mut(&mut self) -> impl Iterator<Item = &mut Block> {
        self.items.iter_mut().filter_map(|item| match item {
            Item::Block(block) => Some(block),
            Item::Attribute(_) => None,
        })
    }

    pub fn block_mut(&mut self, keyword: &str) -> Option<&mut Block> {
        self.all_blocks_mut().find(|block| block.keyword == keyword)
    }

    pub(crate) fn has_blocks(&self) -> bool {
        self.all_blocks().next().is_some()
    }

    pub fn sets(&self, name: &str) -> bool {
        self.items.iter().any(|item| item.name() == name)
    }

    /// The items by the name they set, in order of first appearance.
    pub fn groups(&self) -> IndexMap<&str, Group<'_>, FxBuildHasher> {
        let mut groups: IndexMap<&str, Group<'_>, _> =
            IndexMap::with_capacity_and_hasher(self.items.len(), FxBuildHasher);
        for item in &self.items {
            let group = groups.entry(item.name()).or_default();
            match item {
                Item::Attribute(attribute) => group.attribute = Some(attribute),
                Item::Block(block) => match block.as_dynamic() {
                    Some(dynamic) => group.dynamics.push(dynamic),
                    None => group.blocks.push(block),
                },
            }
        }
        groups
    }
}

impl Item {
    /// The name that it sets. For a dynamic block, that is its label.
    pub fn name(&self) -> &str {
        match self {
            Self::Attribute(attribute) => &attribute.name,
            Self::Block(block) => block.name(),
        }
    }

    pub fn span(&self) -> Span {
        match self {
            Self::Attribute(attribute) => attribute.span,
            Self::Block(block) => block.span,
        }
    }

    pub fn comments_mut(&mut self) -> &mut Comments {
        match self {
            Self::Attribute(attribute) => &mut attribute.comments,
            Self::Block(block) => &mut block.comments,
        }
    }
}

impl Attribute {
    pub fn new(name: &str, value: Expr) -> Self {
        Self { name: name.to_owned(), span: value.span, value, comments: Comments::default(), may_be_block: false }
    }
}

impl Block {
    pub fn new(keyword: &str, labels: Vec<String>, items: Vec<Item>, span: Span) -> Self {
        Self { keyword: keyword.to_owned(), labels, body: Body { items }, span, comments: Comments::default() }
    }

    pub fn is_dynamic(&self) -> bool {
        self.keyword == "dynamic"
    }

    /// The type of the blocks that it stands for. For a dynamic block, that is its label.
    pub fn name(&self) -> &str {
        self.labels.first().filter(|_| self.is_dynamic()).unwrap_or(&self.keyword)
    }

    pub fn as_dynamic(&self) -> Option<Dynamic<'_>> {
        let ([label], true) = (self.labels.as_slice(), self.is_dynamic()) else { return None };
        let iterator = match self.body.value("iterator") {
            Some(name) => name.as_name()?,
            None => label,
        };
        let (for_each, content) = (self.body.attribute("for_each")?, self.body.blocks("content").next()?);
        Some(Dynamic { block: self, for_each, iterator, content })
    }

    /// The body that the provider sees: its own, or the `content` of a dynamic block.
    pub fn content(&self) -> &Body {
        self.as_dynamic().map_or(&self.body, |dynamic| &dynamic.content.body)
    }

    pub fn content_mut(&mut self) -> Option<&mut Body> {
        if self.is_dynamic() {
            self.body.block_mut("content").map(|content| &mut content.body)
        } else {
            Some(&mut self.body)
        }
    }

    /// The address of a `data` block inside a `check` block.
    pub fn data_address(&self) -> Option<ResourceAddress> {
        let ("data", [type_name, name]) = (self.keyword.as_str(), self.labels.as_slice()) else { return None };
        Some(ResourceAddress { mode: Mode::Data, type_name: type_name.clone(), name: name.clone() })
    }
}
