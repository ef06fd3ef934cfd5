//! Finds the arguments that hold the path of a folder which will be another after the conversion.

use std::collections::{BTreeMap, BTreeSet};

use super::mentions::{file_call, takes_path};
use super::modules::{Position, Tree};
use super::pattern::is_relative;
use crate::config::{Address, Body, Expr, ExprKind, Item, Mode, Reference, Step};
use crate::project::deployment::{Deployment, Harm};
use crate::source::{Code, Diagnostic, Span};

/// An argument, by its declaration and its name. A variable's is `value`.
type Argument<'a> = (Position, &'a str);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Folder {
    Working,
    Module,
}

/// `moved` has the modules whose `path.module` changes.
pub fn find(tree: &Tree<'_>, moved: &BTreeSet<usize>, deployment: Deployment) -> Vec<Diagnostic> {
    let mut flow = Flow { tree, moved, starts: Vec::new(), readers: BTreeMap::new(), harms: BTreeMap::new() };
    for (at, declaration) in tree.declarations() {
        flow.add_body(at, &declaration.body);
    }
    let (mut worst, mut seen) = (BTreeMap::new(), BTreeSet::new());
    for (start, folder, span) in flow.starts {
        let mut pending = vec![start];
        while let Some(argument) = pending.pop() {
            if seen.insert((argument, folder)) {
                let known = worst.entry((span, folder)).or_insert(None);
                *known = flow.harms.get(&argument).map(|harm| (*harm, argument)).max(*known);
                pending.extend(flow.readers.get(&argument).into_iter().flatten());
            }
        }
    }
    let report = |((span, folder), found): ((Span, Folder), Option<(Harm, Argument<'_>)>)| {
        let (harm, (at, name)) = found?;
        let owner = tree.declaration(at)?.labels().join(".");
        let message = match folder {
            Folder::Working => "the path of the folder that Terraform runs in",
            Folder::Module => "path.module",
        };
        let remedy = "The plan would change or replace what holds it. Write out the value that it has now.";
        Some(deployment.risk(
            Code::StoredPathChanges,
            harm,
            span,
            format!("The value of {owner}.{name} is made of {message}, and that will be another."),
            remedy,
        ))
    };
    worst.into_iter().filter_map(report).collect()
}

struct Flow<'a> {
    tree: &'a Tree<'a>,
    moved: &'a BTreeSet<usize>,
    starts: Vec<(Argument<'a>, Folder, Span)>,
    readers: BTreeMap<Argument<'a>, Vec<Argument<'a>>>,
    /// What a new value does, for each argument that shows in a plan.
    harms: BTreeMap<Argument<'a>, Harm>,
}

impl<'a> Flow<'a> {
    fn add_body(&mut self, at: Position, body: &'a Body) {
        for item in body.items.iter().filter(|it| !matches!(it.name(), "provisioner" | "connection" | "lifecycle")) {
            match item {
                Item::Block(block) => self.add_body(at, &block.body),
                Item::Attribute(attribute) => self.add_argument((at, &attribute.name), &attribute.value),
            }
        }
    }

    fn add_argument(&mut self, argument @ (at, name): Argument<'a>, value: &'a Expr) {
        let Some(declaration) = self.tree.declaration(at) else { return };
        let called = self.tree.calls.get(&at);
        let inputs =
            called.into_iter().flatten().filter_map(|it| self.tree.find(*it, &Address::Variable(name.to_owned())));
        let inputs: Vec<Argument<'a>> = inputs.map(|input| (input, "value")).collect();
        let is_stored = match declaration.address() {
            Some(Address::Resource(resource)) => resource.mode == Mode::Managed,
            Some(Address::Module(_)) => inputs.is_empty(),
            _ => false,
        };
        let mut is_made_of_more = false;
        let mut paths = BTreeSet::new();
        value.walk(&mut Vec::new(), &mut |expr, bound| {
            if paths.contains(&std::ptr::from_ref(expr)) {
                return;
            }
            // Where a folder only leads to a file that is read, it makes no difference.
            if let Some(path) = file_call(expr).and_then(|(_, call)| call.arguments.first()) {
                path.value.walk(&mut Vec::new(), &mut |inner, _| _ = paths.insert(std::ptr::from_ref(inner)));
            } else if let Some(folder) = self.folder(expr, at.module) {
                self.starts.push((argument, folder, self.tree.span(at.module, expr.span)));
                is_made_of_more = true;
            } else if let Some(Reference::Declared(address, steps)) = expr.reference(bound) {
                for read in self.read(at.module, &address, steps) {
                    self.readers.entry(read).or_default().push(argument);
                    is_made_of_more = true;
                }
            }
        });
        if !is_made_of_more {
            return;
        }
        self.readers.entry(argument).or_default().extend(inputs);
        if is_stored {
            // With a new path to the same file, a plan at most uploads that file again.
            self.harms.insert(argument, if takes_path(name) { Harm::Visible } else { Harm::Silent });
        } else if at.module == 0 && declaration.keyword() == "output" || name == "tags" {
            self.harms.insert(argument, Harm::Visible);
        }
    }

    fn folder(&self, expr: &Expr, module: usize) -> Option<Folder> {
        match (&expr.kind, expr.reference(&[])) {
            (ExprKind::Call(call), _) if call.name == "abspath" => {
                let is_absolute = |it: &Expr| it.as_text().is_some_and(|text| !is_relative(text));
                (!call.arguments.iter().any(|it| is_absolute(&it.value))).then_some(Folder::Working)
            }
            (_, Some(Reference::Provided("path", "cwd", _))) => Some(Folder::Working),
            (_, Some(Reference::Provided("path", "module", _))) => {
                self.moved.contains(&module).then_some(Folder::Module)
            }
            _ => None,
        }
    }

    /// The arguments whose values a reference has.
    fn read(&self, module: usize, address: &Address, steps: &'a [Step]) -> Vec<Argument<'a>> {
        let Some(at) = self.tree.find(module, address) else { return Vec::new() };
        match (address, steps.iter().find_map(Step::as_attribute)) {
            (Address::Variable(_) | Address::Local(_), _) => vec![(at, "value")],
            (Address::Resource(resource), Some(name)) if resource.mode != Mode::Managed => vec![(at, name)],
            (Address::Module(_), Some(name)) => {
                let called = self.tree.calls.get(&at).into_iter().flatten();
                let outputs = called.filter_map(|it| self.tree.find(*it, &Address::Output(name.to_owned())));
                outputs.map(|output| (output, "value")).collect()
            }
            _ => Vec::new(),
        }
    }
}
