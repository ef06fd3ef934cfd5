//! Declarations as statements.

mod backend;
mod meta;
mod module;
mod providers;
mod resource;
mod stack;
mod typed;
mod untyped;
mod values;

use super::generator::{Generator, Override};
use super::names;
use super::order::declaration_order;
use super::program::{Property, StatementKind, Symbol, Value, Variable};
use super::scope::Scope;
use crate::config::{Address, Body, Declaration, Kind};
use crate::source::{CommentLine, Comments};

impl<'a> Generator<'a> {
    pub(super) fn declare_all(&mut self) {
        let config = self.config;
        // A reusable class leaves the providers to its stack.
        let mut needs_providers = self.interface.is_none();
        if needs_providers && config.settings().is_none() {
            self.requirements(&Body::default());
            self.apply_overrides(&Value::This);
        }

        let mut follows_local = false;
        for position in declaration_order(config, &self.index) {
            let Some(declaration) = config.declarations.get(position) else { continue };
            self.origin = Some(declaration.span.file);
            let is_early = matches!(declaration.kind, Kind::Settings | Kind::Named(Address::Variable(_)));
            if !is_early && std::mem::take(&mut needs_providers) {
                self.implied_providers();
            }
            // Local values keep the author's grouping. Everything else stands apart.
            let is_option = self.interface.is_some() && declaration.keyword() == "variable";
            let is_local = is_option || declaration.keyword() == "locals";
            let stands_apart = !(is_local && follows_local) || declaration.comments.blank_line_before && !is_option;
            self.paragraph(&declaration.comments, stands_apart, |this| this.declare(declaration));
            follows_local = is_local;
        }
    }

    /// Adds what has been gathered along the way.
    pub(super) fn declare_rest(&mut self) {
        self.origin = None;
        self.paragraph(&Comments::default(), true, Self::flush_stack_lists);

        let left = std::mem::take(&mut self.floating);
        if let (true, Some(last)) = (left.has_text(), self.statements.last_mut()) {
            last.comments.below.push(CommentLine::Blank);
            last.comments.below.extend(left.above);
        }
    }

    /// Puts comments around the statements that `declare` adds. If it adds none, they wait for the next.
    fn paragraph(&mut self, comments: &Comments, stands_apart: bool, declare: impl FnOnce(&mut Self)) {
        let start = self.statements.len();
        self.floating.above.extend(comments.above.iter().cloned());
        self.scope = Scope::default();
        declare(self);

        let Some(added @ [_, ..]) = self.statements.get_mut(start..) else {
            return self.floating.absorb(&Comments { above: Vec::new(), ..comments.clone() });
        };
        if let Some(first) = added.first_mut() {
            first.comments.blank_line_before = stands_apart;
            first.comments.above.splice(..0, std::mem::take(&mut self.floating).above);
        }
        if let Some(last) = added.last_mut() {
            last.comments.above.extend(
                comments.beside.clone().and_then(|beside| last.comments.beside.replace(beside)).map(CommentLine::Text),
            );
            last.comments.below.extend(comments.below.iter().cloned());
        }
    }

    fn declare(&mut self, declaration: &'a Declaration) {
        self.scope.owner = declaration.address().map(names::candidates).unwrap_or_default();
        match &declaration.kind {
            Kind::Settings => self.settings(declaration),
            Kind::Provider(name) => self.provider(name, declaration),
            Kind::Named(address @ Address::Variable(_)) if self.interface.is_some() => {
                self.option(address, declaration)
            }
            Kind::Named(address @ Address::Variable(_)) => self.variable(address, declaration),
            Kind::Named(address @ Address::Local(_)) => self.local(address, declaration),
            Kind::Named(address @ Address::Output(_)) => {
                if !self.field(address, declaration) {
                    self.output(address, declaration);
                }
            }
            Kind::Named(address @ Address::Module(_)) => self.module(address, declaration),
            Kind::Named(address @ Address::Resource(resource)) => self.resource(address, resource, declaration),
            Kind::Moved => self.moved(declaration),
            Kind::Import => self.import(declaration),
            Kind::Removed => self.append_to_stack("removed", declaration),
            Kind::Named(Address::Check(_)) | Kind::Other { .. } => self.set_on_stack(declaration),
        }
    }

    /// Declares the construct for an address, under its Terraform name, with the overrides gathered for it.
    fn construct(&mut self, address: &'a Address, class: Symbol, argument: Option<Value>) -> Variable {
        let id = self.construct_id(address);
        let variable = self.names.construct(address);
        let arguments = [Value::This, Value::text(&id)].into_iter().chain(argument).collect();
        self.push(StatementKind::Let(variable, Value::New(class, arguments)), Comments::default());
        if id != address.name() && self.interface.is_none() {
            self.call_on(
                Value::Variable(variable),
                "overrideLogicalId",
                [Value::text(address.name())],
                Comments::default(),
            );
        }
        self.apply_overrides(&Value::Variable(variable));
        self.constructs.insert(address, variable);
        variable
    }

    pub(super) fn construct_id(&self, address: &Address) -> String {
        self.index.get(address).and_then(|&position| self.ids.get(position)).cloned().unwrap_or_default()
    }

    fn call_on(
        &mut self,
        receiver: Value,
        method: &str,
        arguments: impl IntoIterator<Item = Value>,
        comments: Comments,
    ) {
        self.push(StatementKind::Run(receiver.call(method, arguments)), comments);
    }

    fn add_override(&mut self, path: String, value: Value, comments: Comments) {
        self.overrides.push(Override { path, value, comments });
    }

    fn apply_overrides(&mut self, receiver: &Value) {
        for Override { path, value, comments } in std::mem::take(&mut self.overrides) {
            self.call_on(
                receiver.clone(),
                "addOverride",
                [Value::text(&path), value],
                Comments { blank_line_before: false, ..comments },
            );
        }
    }
}

/// The last argument of a constructor, unless it would be empty and may be left out.
fn optional_properties(properties: Vec<Property>, is_needed: bool) -> Option<Value> {
    (is_needed || !properties.is_empty()).then(|| Value::properties(properties))
}
