//! Finds the arguments whose values contain the path of a folder that the conversion changes.

use std::collections::{BTreeMap, BTreeSet};

use super::file_calls::file_call;
use super::mentions::takes_path;
use super::pattern::is_relative;
use super::tree::{Position, ROOT, Tree};
use crate::config::{Address, Body, Declaration, Expr, ExprKind, Item, Mode, Reference, Step};
use crate::project::deployment::{Deployment, Harm};
use crate::source::{Code, Diagnostic, Span};

/// An argument, by its declaration and its name. For a variable, the name is `value`.
type Argument<'a> = (Position, &'a str);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Folder {
    /// The folder that Terraform runs in.
    Working,
    Module,
}

/// `moved` has the modules whose `path.module` changes.
pub fn find(tree: &Tree<'_>, moved: &BTreeSet<usize>, deployment: Deployment) -> Vec<Diagnostic> {
    let mut flow = Flow { tree, moved, starts: Vec::new(), readers: BTreeMap::new(), harms: BTreeMap::new() };
    // Most modules use no such folder, and then the flow of their values does not matter.
    if !tree.declarations().any(|(at, declaration)| flow.uses_folder(&declaration.body, at.module)) {
        return Vec::new();
    }
    for (at, declaration) in tree.declarations() {
        flow.add_body(at, declaration, &declaration.body);
    }
    // For each use of a folder, this finds the worst harm among the arguments that its value flows into.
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
        let Some(owner) = tree.declaration(at) else { return Some(Diagnostic::internal("an argument has no block")) };
        let path = match folder {
            Folder::Working => "the path of the folder that Terraform runs in",
            Folder::Module => "path.module",
        };
        let owner = owner.labels().join(".");
        let message =
            format!("The value of {owner}.{name} is made from {path}, which will be different after the conversion.");
        let remedy =
            "The plan would change or replace the resource that stores it. Write out the value that it has now.";
        Some(deployment.risk(Code::StoredPathChanges, harm, span, message, remedy))
    };
    worst.into_iter().filter_map(report).collect()
}

/// How values flow from argument to argument.
struct Flow<'a> {
    tree: &'a Tree<'a>,
    moved: &'a BTreeSet<usize>,
    /// The arguments that use a changing folder directly.
    starts: Vec<(Argument<'a>, Folder, Span)>,
    /// For each argument, the arguments that use its value.
    readers: BTreeMap<Argument<'a>, Vec<Argument<'a>>>,
    /// What a new value does, for each argument that shows in a plan.
    harms: BTreeMap<Argument<'a>, Harm>,
}

impl<'a> Flow<'a> {
    fn uses_folder(&self, body: &Body, module: usize) -> bool {
        body.items.iter().any(|item| match item {
            Item::Block(block) => self.uses_folder(&block.body, module),
            Item::Attribute(attribute) => attribute.value.contains(|expr| self.folder(expr, module).is_some()),
        })
    }

    fn add_body(&mut self, at: Position, declaration: &Declaration, body: &'a Body) {
        for item in body.items.iter().filter(|item| !matches!(item.name(), "provisioner" | "connection" | "lifecycle"))
        {
            match item {
                Item::Block(block) => self.add_body(at, declaration, &block.body),
                Item::Attribute(attribute) => self.add_argument((at, &attribute.name), declaration, &attribute.value),
            }
        }
    }

    fn add_argument(&mut self, argument @ (at, name): Argument<'a>, declaration: &Declaration, value: &'a Expr) {
        let called = self.tree.called_at(at).iter();
        let inputs = called.filter_map(|module| self.tree.find(*module, &Address::Variable(name.to_owned())));
        let inputs: Vec<Argument<'a>> = inputs.map(|input| (input, "value")).collect();
        let is_stored = match declaration.address() {
            Some(Address::Resource(resource)) => resource.mode == Mode::Managed,
            Some(Address::Module(_)) => inputs.is_empty(),
            _ => false,
        };
        let mut has_inputs = false;
        let mut paths = BTreeSet::new();
        value.walk(&mut Vec::new(), &mut |expr, bound| {
            if paths.contains(&std::ptr::from_ref(expr)) {
                return;
            }
            // A folder in the path of a file function does not change the function's result.
            if let Some(path) = file_call(expr).and_then(|(_, call)| call.arguments.first()) {
                path.value.walk(&mut Vec::new(), &mut |inner, _| _ = paths.insert(std::ptr::from_ref(inner)));
            } else if let Some(folder) = self.folder(expr, at.module) {
                self.starts.push((argument, folder, self.tree.span(at.module, expr.span)));
                has_inputs = true;
            } else if let Some(Reference::Declared(address, steps)) = expr.reference(bound) {
                for read in self.read(at.module, &address, steps) {
                    self.readers.entry(read).or_default().push(argument);
                    has_inputs = true;
                }
            }
        });
        if !has_inputs {
            return;
        }
        self.readers.entry(argument).or_default().extend(inputs);
        if is_stored {
            // With a new path to the same file, a plan at most uploads that file again.
            self.harms.insert(argument, if takes_path(name) { Harm::Visible } else { Harm::Silent });
        } else if at.module == ROOT && declaration.keyword() == "output" || name == "tags" {
            self.harms.insert(argument, Harm::Visible);
        }
    }

    fn folder(&self, expr: &Expr, module: usize) -> Option<Folder> {
        match &expr.kind {
            ExprKind::Call(call) if call.name == "abspath" => {
                let is_absolute = |path: &Expr| path.as_text().is_some_and(|text| !is_relative(text));
                (!call.arguments.iter().any(|argument| is_absolute(&argument.value))).then_some(Folder::Working)
            }
            ExprKind::Name(root, steps) if root == "path" => match steps.first()?.as_attribute()? {
                "cwd" => Some(Folder::Working),
                "module" => self.moved.contains(&module).then_some(Folder::Module),
                _ => None,
            },
            _ => None,
        }
    }

    /// The arguments whose values a reference reads.
    fn read(&self, module: usize, address: &Address, steps: &'a [Step]) -> Vec<Argument<'a>> {
        let Some(at) = self.tree.find(module, address) else { return Vec::new() };
        match (address, steps.iter().find_map(Step::as_attribute)) {
            (Address::Variable(_) | Address::Local(_), _) => vec![(at, "value")],
            (Address::Resource(resource), Some(name)) if resource.mode != Mode::Managed => vec![(at, name)],
            (Address::Module(_), Some(name)) => {
                let called = self.tree.called_at(at).iter();
                let outputs = called.filter_map(|called| self.tree.find(*called, &Address::Output(name.to_owned())));
                outputs.map(|output| (output, "value")).collect()
            }
            _ => Vec::new(),
        }
    }
}
