//! Classes, and the objects that they make.

use std::cell::Cell;

use super::builtin;
use super::object::{
    Builtin, Call, Class, Function, FunctionBody, HOME_CLASS, Lookup, Object, Property, Scope, ScopeKind, THIS,
};
use super::state::Machine;
use super::table::Table;
use super::value::{Outcome, Result, Value};
use crate::synth::syntax::{self, Expr, Member, Pattern, Role};

/// Python would call these methods in places where the machine does not.
const UNSUPPORTED_HOOKS: [&str; 9] = [
    "__class_getitem__",
    "__get__",
    "__getattribute__",
    "__iadd__",
    "__ior__",
    "__isub__",
    "__reversed__",
    "__set__",
    "__set_name__",
];

impl<'a> Machine<'a> {
    /// A built-in class. There is one for each name.
    pub fn class(&self, name: &'a str, base: Option<&'a Class<'a>>, builtin: Builtin<'a>) -> &'a Class<'a> {
        let make = || self.new_class(name, base, builtin);
        self.singleton(&format!("class {name}"), || make().into()).as_class().unwrap_or_else(make)
    }

    pub fn new_class(&self, name: &'a str, base: Option<&'a Class<'a>>, builtin: Builtin<'a>) -> &'a Class<'a> {
        self.store(Class {
            name,
            ancestors: base.into_iter().flat_map(Class::lineage).collect(),
            builtin,
            ..Class::default()
        })
    }

    pub fn object(
        &self,
        class: &'a Class<'a>,
        fields: impl IntoIterator<Item = (&'a str, Value<'a>)>,
    ) -> &'a Object<'a> {
        let object = self.store(Object {
            class,
            fields: Table::default(),
            primitive: Cell::default(),
            node: Cell::default(),
            as_key: Cell::default(),
        });
        self.extend(&object.fields, fields.into_iter().map(|(name, value)| (name.into(), value)));
        object
    }

    /// An object of a built-in class that has only these members.
    pub fn builtin_object(
        &self,
        class: &'a str,
        member: Lookup<'a>,
        fields: impl IntoIterator<Item = (&'a str, Value<'a>)>,
    ) -> Value<'a> {
        self.object(self.class(class, None, Builtin { member: Some(member), ..Builtin::default() }), fields).into()
    }

    pub(super) fn define_class(&self, syntax: &'a syntax::Class, outer: &'a Scope<'a>) -> Result<'a, &'a Class<'a>> {
        let (ancestors, scope) = (self.ancestors(&syntax.bases, outer)?, self.block(outer.for_closure()));
        let class =
            Class { name: &syntax.name, ancestors, syntax: Some(syntax), scope: Some(scope), ..Class::default() };
        let class = self.store(class);
        scope.variables.set(HOME_CLASS, class);
        if self.is_python() {
            let body = self.scope(ScopeKind::ClassBody, Some(scope));
            self.run(&syntax.body, body)?;
            self.extend(&class.members, body.variables.entries());
            if let Some(hook) = UNSUPPORTED_HOOKS.iter().find(|hook| class.members.get(hook).is_some()) {
                return Err(self.unsupported(format!("{hook} of {}", class.name)));
            }
        } else {
            scope.variables.set(&syntax.name, class);
            scope.variables.set(THIS, class);
            let (fields, methods): (Vec<_>, Vec<_>) =
                syntax.members.iter().partition(|member| member.role == Role::Field);
            for member in methods.into_iter().chain(fields.into_iter().filter(|field| field.is_static)) {
                self.define_member(if member.is_static { &class.statics } else { &class.members }, member, scope)?;
            }
        }
        match class.lineage().find_map(|ancestor| ancestor.builtin.derived) {
            Some(finish) => finish(self, class)?,
            None if class
                .ancestors
                .iter()
                .any(|ancestor| ancestor.builtin.make.is_some() && ancestor.builtin.initialize.is_none()) =>
            {
                return Err(self.unsupported(format!("{}, which extends a built-in type", class.name)));
            }
            None => {}
        }
        if let Some(hook) = class.ancestors.iter().find_map(|ancestor| ancestor.members.get("__init_subclass__")) {
            self.apply(hook, [class.into()])?;
        }
        Ok(class)
    }

    /// A class that several bases share comes after all of them.
    fn ancestors(&self, bases: &'a [Expr], scope: &'a Scope<'a>) -> Result<'a, Vec<&'a Class<'a>>> {
        let mut ancestors: Vec<&Class> = Vec::new();
        for base in bases {
            let base = match self.operand(base, base, scope)? {
                Value::Class(class) => class,
                other => return Err(self.type_error("a class", other)),
            };
            self.spend((ancestors.len() + 8) * base.ancestors.len())?;
            ancestors.retain(|earlier| !base.descends_from(earlier));
            ancestors.extend(base.lineage());
        }
        Ok(ancestors)
    }

    pub(super) fn define_member(&self, table: &Table<'a>, member: &'a Member, scope: &'a Scope<'a>) -> Result<'a, ()> {
        let (name, value) = (self.to_text(self.evaluate(&member.name, scope)?)?, self.evaluate(&member.value, scope)?);
        let other_half =
            if let Some(Value::Property(property)) = table.get(name) { *property } else { Property::default() };
        let property = |property| Value::Property(self.store(Property { is_of_class: member.is_static, ..property }));
        let value = match member.role {
            Role::Getter => property(Property { get: value, ..other_half }),
            Role::Setter => property(Property { set: value, ..other_half }),
            Role::Field | Role::Method => value,
        };
        table.set(name, value);
        Ok(())
    }

    pub(super) fn instantiate(&self, class: &'a Class<'a>, call: Call<'a>) -> Outcome<'a> {
        let makes = |ancestor: &&Class<'a>| std::ptr::eq(*ancestor, class) || ancestor.builtin.derived.is_some();
        match class.lineage().filter(makes).find_map(|ancestor| ancestor.builtin.make) {
            Some(make) => self.run_native(make, class.name, call.on(class.into())),
            None => self.construct(class, call),
        }
    }

    /// Makes an object, and runs its constructor.
    pub fn construct(&self, class: &'a Class<'a>, call: Call<'a>) -> Outcome<'a> {
        self.spend(class.ancestors.len())?;
        let this = match class.lineage().find_map(|class| class.members.get("__new__")) {
            Some(_) => return Err(self.unsupported("__new__")),
            None => self.object(class, []).into(),
        };
        if self.is_python() {
            self.call(self.class_member(class.lineage(), this, "__init__")?.unwrap_or(builtin::no_op(self)), call)?;
        } else {
            self.initialize(class, call.on(this))?;
        }
        Ok(this)
    }

    fn initialize(&self, class: &'a Class<'a>, call: Call<'a>) -> Result<'a, ()> {
        let (this, base) = (call.this, class.ancestors.first());
        match (class.builtin.initialize, class.members.get("constructor")) {
            (Some(initialize), _) => self.run_native(initialize, class.name, call).map(drop),
            (_, Some(Value::Function(&Function { code: FunctionBody::Written(closure), .. }))) => {
                match self.run_closure(closure, None, call, base.is_none().then_some(class))? {
                    other if other.address().is_some() && !other.is(this) => {
                        Err(self.unsupported("a constructor that returns another object"))
                    }
                    _ => Ok(()),
                }
            }
            _ => {
                base.map_or(Ok(()), |base| self.nested(|| self.initialize(base, call)))?;
                self.initialize_fields(class, this, None)
            }
        }
    }

    /// `super(...)`
    pub(super) fn call_base(&self, call: Call<'a>, scope: &'a Scope<'a>) -> Outcome<'a> {
        let (class, this) = self.home(scope)?;
        class.ancestors.first().map_or(Ok(()), |base| self.initialize(base, call.on(this)))?;
        self.initialize_fields(class, this, Some(scope)).map(|()| this)
    }

    /// `constructor` is the scope that has the constructor's parameters.
    pub(super) fn initialize_fields(
        &self,
        class: &'a Class<'a>,
        this: Value<'a>,
        constructor: Option<&'a Scope<'a>>,
    ) -> Result<'a, ()> {
        if let Some((Value::Function(function), scope)) = class.members.get("constructor").zip(constructor)
            && let FunctionBody::Written(closure) = function.code
        {
            for parameter in closure.syntax.parameters.iter().filter(|parameter| parameter.is_field) {
                if let Pattern::Variable(name, _) = &parameter.binding {
                    self.set_member(this, name, scope.find(name).into())?;
                }
            }
        }
        let scope = self.scope(ScopeKind::Function, class.scope);
        scope.variables.set(THIS, this);
        let members = class.syntax.iter().flat_map(|syntax| &syntax.members);
        for field in members.filter(|member| member.role == Role::Field && !member.is_static) {
            self.set_member(
                this,
                self.to_text(self.evaluate(&field.name, scope)?)?,
                self.evaluate(&field.value, scope)?,
            )?;
        }
        Ok(())
    }

    /// `super.name`
    pub(super) fn inherited(&self, name: &'a str, scope: &'a Scope<'a>) -> Outcome<'a> {
        let (home, this) = self.home(scope)?;
        let class = this.as_object().map(|object| object.class).or(this.as_class()).unwrap_or(home);
        let later = class.lineage().skip_while(|class| !std::ptr::eq(*class, home)).skip(1);
        let found = match this {
            Value::Class(_) => self.static_member(later, this, name)?,
            _ => self.class_member(later, this, name)?,
        };
        if found.is_none() && name == "__setattr__" {
            return Ok(self.native(name, this, |m, call| {
                m.set_field(call.this, m.known_text(call.at(0))?, call.at(1)).map(|()| Value::Undefined)
            }));
        }
        let is_optional = matches!(name, "__init__" | "__init_subclass__");
        found
            .or(is_optional.then(|| builtin::no_op(self)))
            .ok_or_else(|| self.unsupported(format!("the inherited {name}")))
    }

    fn home(&self, scope: &'a Scope<'a>) -> Result<'a, (&'a Class<'a>, Value<'a>)> {
        let home = scope.find(HOME_CLASS).and_then(Value::as_class).zip(scope.find(THIS));
        home.ok_or_else(|| self.unsupported("super outside a class"))
    }

    pub fn is_instance(&self, value: Value<'a>, class: Value<'a>) -> Result<'a, bool> {
        match class {
            Value::Class(class) => Ok(match value {
                Value::Object(object) if object.class.descends_from(class) => true,
                Value::Unknown(unknown) => return Err(self.cannot_follow(unknown)),
                _ => class.syntax.is_none() && self.standard().is_of_type(self, value, class.name),
            }),
            Value::List(classes) => classes
                .to_vec()
                .into_iter()
                .try_fold(false, |found, it| Ok(found || self.nested(|| self.is_instance(value, it))?)),
            Value::Undefined => Ok(value.is_undefined()),
            // No value that the machine has made is an instance of an unknown class.
            Value::Unknown(_) if !matches!(value, Value::Unknown(_)) => Ok(false),
            other => Err(self.type_error("a class", other)),
        }
    }
}
