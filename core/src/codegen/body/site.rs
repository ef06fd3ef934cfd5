//! The position of a struct inside its construct, which decides what the struct can take.

use crate::cdk::surface::stops_snake_casing;
use crate::codegen::program::{Package, Symbol};
use crate::schema::{Field, naming};

pub struct Site<'a> {
    /// The keywords of the blocks around the struct, which decide how Terraform reads its arguments.
    pub place: Vec<&'a str>,
    /// The prefix of the paths of its overrides. It is empty, or ends in a dot.
    pub path: String,
    /// The package of the struct's class.
    pub package: Package,
    /// The words from which the name of the struct's class is made.
    pub struct_path: String,
    /// Whether the library snake-cases the keys of every plain object in the struct.
    pub is_snake_cased: bool,
    /// Whether the library finds an iterator's dynamic block here. It does not look inside lists.
    pub takes_dynamic: bool,
}

impl<'a> Site<'a> {
    /// A site in a struct of the library itself.
    pub fn library(place: &[&'a str], path: &str) -> Self {
        Self {
            place: place.to_vec(),
            path: path.to_owned(),
            package: Package::Library,
            struct_path: String::new(),
            is_snake_cased: true,
            takes_dynamic: false,
        }
    }

    /// The path of the override for an argument.
    pub fn path_of(&self, name: &str) -> String {
        [&self.path, name].concat()
    }

    /// The site of the struct in a field. `position` is its index, if the field is a list.
    pub(super) fn enter(&self, field: &'a Field, position: Option<usize>) -> Self {
        let name = field.name.as_str();
        Self {
            place: [self.place.as_slice(), &[name]].concat(),
            path: match position {
                Some(position) => format!("{}{name}.{position}.", self.path),
                None => [&self.path, name, "."].concat(),
            },
            package: self.package.clone(),
            struct_path: [self.struct_path.as_str(), &naming::snake_case(name)].join("_"),
            is_snake_cased: self.is_snake_cased && !stops_snake_casing(name),
            takes_dynamic: self.takes_dynamic && position.is_none(),
        }
    }

    /// The class of the struct at this site, which is the site of `field`.
    pub(super) fn class(&self, field: &Field) -> Symbol {
        Symbol::new(self.package.clone(), naming::struct_class(&self.struct_path, &field.struct_name))
    }
}
