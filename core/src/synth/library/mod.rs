//! The CDK library and its bindings, as a program sees them.
//!
//! This follows the real library, including its bugs, because a state holds what the real library wrote. Where the real
//! output is not a valid configuration, this gives what the program meant.

mod address;
mod arguments;
mod asset;
mod attribute;
mod backend;
mod bindings;
mod construct;
mod context;
mod cross_stack;
mod element;
mod exports;
mod expression;
mod functions;
mod interop;
mod iterator;
mod merge;
mod module;
mod naming;
mod outside_values;
mod parameters;
mod paths;
mod private;
mod provider;
mod references;
mod requirement;
mod resolve;
mod resource;
mod setter;
mod snippet;
mod stack;
mod synthesize;
mod token;
mod values;
mod variables;

pub use snippet::finish;

use super::machine::{ConstructLibrary, Found, Machine, Module, Node, Result, Token, Value};

/// The construct library, as the machine calls it.
pub struct Constructs;

impl ConstructLibrary for Constructs {
    fn package<'a>(&self, m: &Machine<'a>, name: &str) -> Option<Value<'a>> {
        exports::package(m, name)
    }

    fn generated_bindings<'a>(&self, m: &Machine<'a>, place: &str, exists: bool) -> Option<Value<'a>> {
        bindings::generated(m, place, exists)
    }

    fn request_schemas<'a>(&self, m: &Machine<'a>, imports: &[String]) -> Result<'a, ()> {
        bindings::request_schemas(m, imports)
    }

    fn may_export<'a>(&self, m: &Machine<'a>, module: &'a Module<'a>, name: &str) -> bool {
        bindings::may_have(m, module, name)
    }

    fn implied_name<'a>(&self, m: &Machine<'a>, name: &'a str) -> Found<'a> {
        snippet::implied(m, name)
    }

    fn member_of_other_version<'a>(&self, m: &Machine<'a>, owner: Value<'a>, name: &'a str) -> Found<'a> {
        attribute::member_of_other_version(m, owner, name)
    }

    fn member_of_argument<'a>(&self, m: &Machine<'a>, owner: Value<'a>, name: &'a str) -> Found<'a> {
        parameters::member_of_argument(m, owner, name)
    }

    fn set_member<'a>(&self, m: &Machine<'a>, node: &'a Node<'a>, name: &'a str, value: Value<'a>) -> Result<'a, bool> {
        setter::set_member(m, node, name, value)
    }

    fn has_private_field<'a>(&self, m: &Machine<'a>, owner: Value<'a>, name: &'a str) -> Result<'a, bool> {
        private::has_private_field(m, owner, name)
    }

    fn token_member<'a>(&self, m: &Machine<'a>, token: &'a Token<'a>, name: &'a str) -> Found<'a> {
        attribute::token_member(m, token, name)
    }

    fn set_token_member<'a>(
        &self,
        m: &Machine<'a>,
        token: &'a Token<'a>,
        name: &'a str,
        value: Value<'a>,
    ) -> Result<'a, ()> {
        attribute::set_token_member(m, token, name, value)
    }

    fn token_has<'a>(&self, m: &Machine<'a>, token: &'a Token<'a>, name: &'a str) -> Result<'a, bool> {
        attribute::token_has(m, token, name)
    }
}
