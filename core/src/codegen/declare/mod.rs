//! Lowers declarations to statements.

mod backend;
mod binding;
mod constructor;
mod module;
mod providers;
mod refactoring;
mod resource;
mod settings;
mod stack_blocks;
mod values;

pub use constructor::Constructor;

use super::draft::Draft;
use super::names::Names;
use super::order::in_declaration_order;
use crate::cdk::Providers;
use crate::config::{Address, Config, Declaration, Kind};
use crate::schema::Fields;
use crate::source::Comments;
use refactoring::Refactorings;
use stack_blocks::StackLists;

/// Sends each declaration of a configuration to the code for its kind.
pub struct Declarations<'a> {
    config: &'a Config,
    /// The construct ID of each declaration.
    ids: &'a [String],
    providers: &'a Providers<'a>,
    refactorings: Refactorings<'a>,
    stack_lists: StackLists,
}

impl<'a> Declarations<'a> {
    pub fn new(config: &'a Config, ids: &'a [String], providers: &'a Providers<'a>) -> Self {
        Self { config, ids, providers, refactorings: Refactorings::new(config), stack_lists: StackLists::default() }
    }

    /// The declarations with their IDs, in the order in which they must be declared.
    pub fn ordered(&self) -> Vec<(&'a Declaration, &'a str)> {
        in_declaration_order(self.config, self.config.declarations.iter().zip(self.ids.iter().map(String::as_str)))
    }

    /// Declares everything in a stack, and also the providers that have no block.
    pub fn declare_stack(&mut self, constructor: &mut Constructor<'a>) {
        if self.config.settings().is_none() {
            settings::declare_defaults(constructor.expressions(None), self.providers);
        }
        let mut lacks_providers = true;
        for (declaration, id) in self.ordered() {
            let precedes_providers = matches!(declaration.kind, Kind::Settings | Kind::Named(Address::Variable(_)));
            if !precedes_providers && std::mem::take(&mut lacks_providers) {
                constructor.paragraph(Some(declaration.span.file), &Comments::default(), true, |constructor| {
                    providers::declare_implied(constructor, self.config, self.providers, self.ids);
                });
            }
            constructor.paragraph_of(declaration, |constructor| self.declare(constructor, declaration, id));
        }
    }

    pub fn declare(&mut self, constructor: &mut Constructor<'a>, declaration: &'a Declaration, id: &str) {
        match &declaration.kind {
            Kind::Settings => settings::declare(constructor.expressions(None), &declaration.body, self.providers),
            Kind::Provider(name) => self.declare_provider(constructor, declaration, name),
            Kind::Named(address) => self.declare_named(constructor, declaration, address, id),
            Kind::Moved | Kind::Import | Kind::Removed => {
                let mut expressions = constructor.expressions(None);
                match self.refactorings.method_call(&mut expressions, declaration) {
                    Some(call) => expressions.emitter.run(call),
                    None => self.stack_lists.add_block(expressions, declaration, self.fields_of(declaration)),
                }
            }
            Kind::Other { .. } => {
                stack_blocks::set(constructor.expressions(None), declaration, self.fields_of(declaration));
            }
        }
    }

    /// Adds the lists that the stack takes as a whole, and gives the finished statements.
    pub fn finish(self, mut constructor: Constructor<'_>) -> (Vec<Draft>, Names) {
        constructor.paragraph(None, &Comments::default(), true, |constructor| {
            self.stack_lists.finish(&mut constructor.emitter);
        });
        constructor.emitter.finish()
    }

    fn declare_named(
        &self,
        constructor: &mut Constructor<'a>,
        declaration: &Declaration,
        address: &'a Address,
        id: &str,
    ) {
        let (expressions, body) = (constructor.expressions(Some(address)), &declaration.body);
        let construct = match address {
            Address::Variable(_) => Some(values::variable(expressions, body)),
            Address::Local(_) => Some(values::local(expressions, body)),
            Address::Output(_) => Some(values::output(expressions, body)),
            Address::Module(_) => Some(module::lower(expressions, declaration)),
            Address::Resource(resource) => resource::lower(expressions, declaration, resource, self.providers),
            Address::Check(_) => None,
        };
        let Some(construct) = construct else {
            return stack_blocks::set(constructor.expressions(Some(address)), declaration, self.fields_of(declaration));
        };
        let variable = constructor.add(address, id, construct);
        if matches!(address, Address::Variable(_)) {
            values::add_validations(constructor.expressions(Some(address)), variable, body);
        }
    }

    fn declare_provider(&mut self, constructor: &mut Constructor<'a>, declaration: &Declaration, name: &str) {
        if let Some((provider, full_name)) = self.providers.bound.get(name).zip(declaration.provider_name()) {
            return providers::declare(constructor, provider, full_name, &declaration.body, self.ids);
        }
        let count = self.config.declarations.iter().filter(|other| other.kind == declaration.kind).count();
        let fields = self.fields_of(declaration);
        self.stack_lists.add_provider(constructor.expressions(None), name, &declaration.body, fields, count);
    }

    fn fields_of(&self, declaration: &Declaration) -> Option<&'a Fields> {
        self.providers.fields_of(declaration)
    }
}
