//! `moved` and `import` blocks as method calls on their resources.

use std::collections::BTreeMap;

use crate::codegen::body::untyped;
use crate::codegen::express::{Context, Expressions};
use crate::codegen::program::{Value, Variable};
use crate::codegen::symbols::Symbols;
use crate::config::language::Reading;
use crate::config::{Body, Config, Declaration, Kind, Reference};
use crate::schema::Type;

pub struct Refactorings<'a> {
    config: &'a Config,
    /// For each keyword, whether its blocks become calls. This is decided at the first such block.
    become_calls: BTreeMap<&'static str, bool>,
}

impl<'a> Refactorings<'a> {
    pub fn new(config: &'a Config) -> Self {
        Self { config, become_calls: BTreeMap::new() }
    }

    /// The call that stands for a block, or `None` if the block must go into the stack's list.
    pub fn method_call(&mut self, expressions: &mut Expressions<'_>, declaration: &Declaration) -> Option<Value> {
        let (body, symbols) = (&declaration.body, expressions.symbols);
        if declaration.kind == Kind::Removed || !self.become_calls(declaration, symbols) {
            return None;
        }
        let resource = Value::Variable(target(body, symbols)?);
        for attribute in body.attributes() {
            expressions.emitter.defer_comments(&attribute.comments);
        }
        if declaration.kind == Kind::Moved {
            let from = untyped::value(expressions, body.value("from")?, Reading::Keyword);
            return Some(resource.call("moveFromId", [from]));
        }
        let id = expressions.value(body.value("id")?, &Type::String, Context::Json);
        Some(resource.call("importFrom", [id].into_iter().chain(provider(body, symbols))))
    }

    /// The blocks of a kind become calls only if each has a different target, and the targets are declared in the order
    /// of the blocks. Otherwise they all stay in one list, in the author's order.
    fn become_calls(&mut self, declaration: &Declaration, symbols: &Symbols<'_>) -> bool {
        *self.become_calls.entry(declaration.keyword()).or_insert_with(|| {
            let blocks = self.config.declarations.iter().filter(|other| other.kind == declaration.kind);
            let targets: Option<Vec<Variable>> = blocks.map(|block| target(&block.body, symbols)).collect();
            targets.is_some_and(|targets| targets.is_sorted_by(|earlier, later| earlier < later))
        })
    }
}

/// The whole resource that a block names in `to`, if the block says no more than a method call can.
fn target(body: &Body, symbols: &Symbols<'_>) -> Option<Variable> {
    let Reference::Declared(address, []) = body.value("to")?.reference(&[])? else { return None };
    let argument_count = 2 + usize::from(provider(body, symbols).is_some());
    let fits_call = body.items.len() == argument_count && (body.sets("from") || body.sets("id"));
    let construct = symbols.construct(&address).filter(|_| fits_call && address.keyword() == "resource")?;
    Some(construct.variable)
}

fn provider(body: &Body, symbols: &Symbols<'_>) -> Option<Value> {
    symbols.provider_for(body.value("provider")?)
}
