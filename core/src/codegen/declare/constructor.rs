//! A constructor under way: its statements, and the symbols that they declare.

use crate::cdk::Library;
use crate::codegen::body::Overrides;
use crate::codegen::candidates;
use crate::codegen::emitter::Emitter;
use crate::codegen::express::Expressions;
use crate::codegen::names::{Names, Role};
use crate::codegen::program::{Symbol, Value, Variable};
use crate::codegen::symbols::{Construct, Getters, Owner, Symbols};
use crate::config::{Address, Config, Declaration};
use crate::source::{Comments, FileId};

pub struct Constructor<'a> {
    pub symbols: Symbols<'a>,
    pub emitter: Emitter,
    /// Whether the previous declaration was a local value.
    follows_local: bool,
}

/// A declaration that is lowered, but not yet added to a constructor.
pub struct NewConstruct {
    pub class: Symbol,
    /// The argument after the scope and the ID.
    pub argument: Option<Value>,
    pub overrides: Overrides,
    /// `None` if nothing can refer to the construct.
    pub getters: Option<Getters>,
}

impl<'a> Constructor<'a> {
    pub fn new(config: &'a Config, owner: Owner, library: Library, names: Names) -> Self {
        Self { symbols: Symbols::new(config, owner, library), emitter: Emitter::new(names), follows_local: false }
    }

    /// Starts to lower the expressions of a declaration, in a new scope.
    pub fn expressions<'s>(&'s mut self, address: Option<&'s Address>) -> Expressions<'s> {
        Expressions::new(&self.symbols, &mut self.emitter, address)
    }

    /// Runs `declare`, and puts the declaration's comments around the statements that it adds.
    pub fn paragraph_of(&mut self, declaration: &Declaration, declare: impl FnOnce(&mut Self)) {
        // Local values keep the author's grouping, and every other declaration follows an empty line.
        // In a reusable class, the variables are local values too, and form one group.
        let is_option = self.symbols.is_in_class() && matches!(declaration.address(), Some(Address::Variable(_)));
        let is_local = is_option || matches!(declaration.address(), Some(Address::Local(_)));
        let continues_group = is_local && self.follows_local && (is_option || !declaration.comments.blank_line_before);
        self.paragraph(Some(declaration.span.file), &declaration.comments, !continues_group, declare);
        self.follows_local = is_local;
    }

    pub(super) fn paragraph(
        &mut self,
        origin: Option<FileId>,
        comments: &Comments,
        blank_line_before: bool,
        declare: impl FnOnce(&mut Self),
    ) {
        self.emitter.origin = origin;
        let start = self.emitter.open_paragraph(comments);
        declare(self);
        self.emitter.close_paragraph(start, comments, blank_line_before);
    }

    /// Creates the construct for an address, gives it its Terraform name, and applies its overrides.
    pub(super) fn add(&mut self, address: &'a Address, id: &str, construct: NewConstruct) -> Variable {
        let NewConstruct { class, argument, overrides, getters } = construct;
        let value = Value::construct(class, id, argument);
        let variable = self.emitter.declare(construct_role(address), candidates::for_address(address), value);
        if id != address.name() && !self.symbols.is_in_class() {
            self.emitter.run(Value::Variable(variable).call("overrideLogicalId", [Value::text(address.name())]));
        }
        overrides.apply(&Value::Variable(variable), &mut self.emitter);
        if let Some(getters) = getters {
            self.symbols.add_construct(address, Construct { variable, getters });
        }
        variable
    }
}

fn construct_role(address: &Address) -> Role {
    if matches!(address, Address::Variable(_)) { Role::Input } else { Role::Construct }
}
