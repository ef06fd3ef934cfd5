//! Finds what expressions refer to.

use super::language::{self, Reading};
use super::{Address, Attribute, Body, Declaration, Expr, ExprKind, Item, Mode, Step};
use crate::source::{Code, Diagnostic, Span, closest};

/// What a name means, when no loop or dynamic block binds it.
#[derive(Debug, Clone)]
pub enum Reference<'a> {
    /// Something that the module declares, and the steps taken from it.
    Declared(Address, &'a [Step]),
    /// Something that Terraform provides, such as `path.module` or `each.key`: its two names, and the steps after.
    Provided(&'a str, &'a str, &'a [Step]),
    /// The resource that a provisioner or condition belongs to.
    Itself(&'a [Step]),
    /// A name with too few steps to refer to anything.
    Incomplete,
}

impl<'a> Reference<'a> {
    pub fn of(root: &'a str, steps: &'a [Step]) -> Self {
        use Step::Attribute as Name;
        let resource =
            |mode, type_name: &str, name: &str, rest| Self::Declared(Address::resource(mode, type_name, name), rest);
        match (root, steps) {
            ("self", rest) => Self::Itself(rest),
            ("var", [Name(name), rest @ ..]) => Self::Declared(Address::Variable(name.clone()), rest),
            ("local", [Name(name), rest @ ..]) => Self::Declared(Address::Local(name.clone()), rest),
            ("module", [Name(name), rest @ ..]) => Self::Declared(Address::Module(name.clone()), rest),
            ("count" | "each" | "path" | "terraform" | "tofu", [Name(name), rest @ ..]) => {
                Self::Provided(root, name, rest)
            }
            ("data", [Name(type_name), Name(name), rest @ ..]) => resource(Mode::Data, type_name, name, rest),
            ("ephemeral", [Name(type_name), Name(name), rest @ ..]) => resource(Mode::Ephemeral, type_name, name, rest),
            ("resource", [Name(type_name), Name(name), rest @ ..]) => resource(Mode::Managed, type_name, name, rest),
            ("data" | "ephemeral" | "resource", _) => Self::Incomplete,
            (type_name, [Name(name), rest @ ..]) => resource(Mode::Managed, type_name, name, rest),
            _ => Self::Incomplete,
        }
    }
}

impl Address {
    /// The error for a reference to the output `name` of a module that has only `outputs`.
    pub fn lacks_output<'a>(&self, name: &str, outputs: impl Iterator<Item = &'a str>, span: Span) -> Diagnostic {
        let message = format!("{self} has no output \"{name}\".");
        Diagnostic::error(Code::UnknownModuleOutput, span, message, "Declare it in an output block of the module.")
            .suggesting(closest(name, outputs))
    }
}

impl Expr {
    /// What this refers to, if it is a name that is not in `bound`.
    pub fn reference(&self, bound: &[&str]) -> Option<Reference<'_>> {
        match &self.kind {
            ExprKind::Name(root, steps) if !bound.contains(&root.as_str()) => Some(Reference::of(root, steps)),
            _ => None,
        }
    }

    /// Like [`Self::reference`], for a caller that needs only resources. It saves copying the most common other names.
    pub(crate) fn resource_reference(&self, bound: &[&str]) -> Option<Reference<'_>> {
        match &self.kind {
            ExprKind::Name(root, _) if matches!(root.as_str(), "var" | "local" | "module") => None,
            _ => self.reference(bound),
        }
    }
}

impl Declaration {
    /// Calls `visit` on every expression that can refer to something, with the names bound there.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Expr, &[&'a str])) {
        self.body.walk(&mut vec![self.keyword()], &mut Vec::new(), visit);
    }

    /// The addresses that it refers to, in source order.
    pub fn dependencies(&self) -> Vec<Address> {
        let mut addresses = Vec::new();
        self.walk(&mut |expr, bound| {
            if let Some(Reference::Declared(address, _)) = expr.reference(bound) {
                addresses.push(address);
            }
        });
        addresses
    }
}

impl Body {
    /// Like [`Declaration::walk`], for a body at `place`.
    pub fn walk<'a>(
        &'a self,
        place: &mut Vec<&'a str>,
        bound: &mut Vec<&'a str>,
        visit: &mut impl FnMut(&'a Expr, &[&'a str]),
    ) {
        self.walk_arguments(place, &mut Vec::new(), bound, &mut |_, expr, bound| visit(expr, bound));
    }

    /// Like [`Self::walk`], but `visit` first gets the names of the blocks and the argument around the expression.
    pub fn walk_arguments<'a>(
        &'a self,
        place: &mut Vec<&'a str>,
        names: &mut Vec<&'a str>,
        bound: &mut Vec<&'a str>,
        visit: &mut impl FnMut(&[&'a str], &'a Expr, &[&'a str]),
    ) {
        for item in &self.items {
            names.push(item.name());
            match item {
                Item::Attribute(Attribute { name, value, .. }) => {
                    if matches!(language::reading(place, name), Reading::Value | Reading::Literal | Reading::Dependency)
                    {
                        value.walk(bound, &mut |expr, bound| visit(names, expr, bound));
                    }
                }
                Item::Block(block) => {
                    place.push(&block.keyword);
                    if let Some(dynamic) = block.as_dynamic() {
                        dynamic.for_each.value.walk(bound, &mut |expr, bound| visit(names, expr, bound));
                        bound.push(dynamic.iterator);
                        if let Some(labels) = block.body.value("labels") {
                            labels.walk(bound, &mut |expr, bound| visit(names, expr, bound));
                        }
                        place.push("content");
                        dynamic.content.body.walk_arguments(place, names, bound, visit);
                        place.pop();
                        bound.pop();
                    } else if !block.is_dynamic() {
                        block.body.walk_arguments(place, names, bound, visit);
                    }
                    place.pop();
                }
            }
            names.pop();
        }
    }

    /// Whether the body of a resource, or a block in one, reads the name `root` from outside itself.
    pub fn reads(&self, root: &str) -> bool {
        let mut found = false;
        self.walk(&mut vec!["resource"], &mut Vec::new(), &mut |expr, bound| {
            found = found || matches!(&expr.kind, ExprKind::Name(name, _) if name == root && !bound.contains(&root));
        });
        found
    }
}
