//! Which parts of a value Terraform marks as sensitive. A mark is given only where Terraform is certain to have it.

use std::collections::BTreeMap;
use std::rc::Rc;

use crate::schema::Fields;

#[derive(Debug, Default, Clone)]
pub enum Sensitivity {
    #[default]
    None,
    Whole,
    /// Some part of it is sensitive, and it is not known which.
    Somewhere,
    /// The marks of each member, by its key or position, and whether any of them is certain to hold a mark.
    Members(Rc<BTreeMap<Rc<str>, Sensitivity>>, bool),
    /// An instance, whose schema marks some attributes. Such a mark counts only where the attribute is read by name.
    Instance(Fields),
}

impl Sensitivity {
    pub fn of_members(members: impl IntoIterator<Item = (Rc<str>, Self)>) -> Self {
        let members = BTreeMap::from_iter(members.into_iter().filter(|(_, member)| !matches!(member, Self::None)));
        let has_mark = members.values().any(Self::has_mark);
        if members.is_empty() { Self::None } else { Self::Members(members.into(), has_mark) }
    }

    pub fn of_items(items: impl IntoIterator<Item = Self>) -> Self {
        Self::of_members((0_usize..).map(|position| position.to_string().into()).zip(items))
    }

    pub fn is_whole(&self) -> bool {
        matches!(self, Self::Whole)
    }

    pub fn member(&self, key: &str) -> Self {
        match self {
            Self::Whole => Self::Whole,
            Self::Members(members, _) => members.get(key).cloned().unwrap_or(Self::None),
            Self::Instance(fields) => Self::whole_if(fields.get(key).is_some_and(|field| field.is_sensitive)),
            Self::None | Self::Somewhere => Self::None,
        }
    }

    /// The marks after a conversion to a set. A set is marked as a whole if any element is.
    pub fn as_set(&self) -> Self {
        Self::whole_if(self.has_mark())
    }

    pub(super) fn has_mark(&self) -> bool {
        matches!(self, Self::Whole | Self::Somewhere | Self::Members(_, true))
    }

    pub(super) fn whole_if(is_marked: bool) -> Self {
        if is_marked { Self::Whole } else { Self::None }
    }
}
