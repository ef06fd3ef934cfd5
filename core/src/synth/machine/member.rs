//! Reads and sets `owner.name`.

use super::builtin::typescript_name;
use super::builtin::{self, ENVIRONMENT};
use super::object::{Call, Class, Function, FunctionBody, Object};
use super::state::Machine;
use super::table::TableKind;
use super::value::{Outcome, Result, Value};

impl<'a> Machine<'a> {
    pub fn member(&self, owner: Value<'a>, name: &'a str) -> Outcome<'a> {
        if let Some(member) = self.find_member(owner, name)? {
            return Ok(member);
        }
        if let Some(member) = self.constructs().member_of_other_version(self, owner, name)? {
            return Ok(member);
        }
        let what = self.kind_of(owner);
        match owner {
            Value::Undefined | Value::Null => {
                let class = if self.is_python() { "AttributeError" } else { "TypeError" };
                Err(self.throw(class, format!("cannot read \"{name}\" of {what}")))
            }
            // This is not an error yet, because the member may be imported and never used.
            Value::Module(module) if module.is_built_in() && self.is_python() => {
                Ok(builtin::unsupported_builtin(self, &format!("{name} of {what}")))
            }
            Value::Object(object) if object.class.is_standard() && !name.starts_with('#') => {
                Err(self.unsupported(format!("{name} of {what}")))
            }
            Value::Class(class) if class.is_standard() => Err(self.unsupported(format!("{name} of {what}"))),
            Value::Module(module) if module.is_built_in() => Err(self.unsupported(format!("{name} of {what}"))),
            _ if !self.is_python() => Ok(Value::Undefined),
            // The real library would have converted this dictionary to a struct.
            Value::Table(table) if table.get(name).is_some() => Ok(table.field(name)),
            Value::Module(_) => Err(self.throw("ImportError", format!("{what} has no member \"{name}\""))),
            Value::Object(&Object { class, .. }) | Value::Class(class) if class.syntax.is_some() => {
                Err(self.throw("AttributeError", format!("{what} has no attribute \"{name}\"")))
            }
            _ => Err(self.unsupported(format!("{name} of {what}"))),
        }
    }

    pub fn find_member(&self, owner: Value<'a>, name: &'a str) -> Result<'a, Option<Value<'a>>> {
        self.spend(name.len() / 32)?;
        let own = match owner {
            Value::Object(object) if name == "constructor" && !self.is_python() => Some(object.class.into()),
            Value::List(list) => list.members.get().and_then(|members| members.get(name)),
            Value::Object(object) => match object.fields.get(name) {
                None => match self.class_member(object.class.lineage(), owner, name)? {
                    None if !name.starts_with("__") => self.try_method(owner, "__getattr__", [name.into()])?,
                    found => found,
                },
                found => found,
            },
            Value::Table(table) if table.kind == TableKind::Object => {
                table.get(name).map(|held| self.read_held(owner, held)).transpose()?
            }
            Value::Table(table) if table.kind == TableKind::Struct => Some(table.field(typescript_name(self, name))),
            Value::Class(class) => self.static_member(class.lineage(), owner, name)?,
            Value::Function(function) => match function.code {
                FunctionBody::Written(closure) => closure.members.get(name),
                FunctionBody::Native(_) => None,
            },
            Value::Module(module) => return self.nested(|| self.module_member(module, name)),
            Value::Token(_) if self.as_outside(owner).is_some() => return self.find_member(self.known(owner)?, name),
            Value::Token(token) => return self.constructs().token_member(self, token, name),
            Value::Unknown(unknown) => Some(self.unknown_member(unknown, name)),
            _ => None,
        };
        match own.map_or_else(|| self.standard().member(self, owner, name), |own| Ok(Some(own)))? {
            None => self.constructs().member_of_argument(self, owner, name),
            found => Ok(found),
        }
    }

    pub(super) fn class_member(
        &self,
        classes: impl Iterator<Item = &'a Class<'a>>,
        this: Value<'a>,
        name: &'a str,
    ) -> Result<'a, Option<Value<'a>>> {
        for class in classes {
            self.spend(1)?;
            let found = match (class.members.get(name), class.builtin.initialize, class.builtin.member) {
                (Some(Value::Property(property)), ..) => {
                    let subject =
                        this.as_object().filter(|_| property.is_of_class).map_or(this, |object| object.class.into());
                    Some(self.run_accessor(property.get, subject, None)?)
                }
                (Some(member), ..) => Some(if self.is_python() { self.bind(member, this) } else { member }),
                (_, Some(initialize), _) if name == "__init__" => Some(self.native(class.name, this, initialize)),
                (_, _, Some(lookup)) if name != "__init__" => lookup(self, this, name)?,
                _ => None,
            };
            if found.is_some() {
                return Ok(found);
            }
        }
        Ok(None)
    }

    pub(super) fn static_member(
        &self,
        classes: impl Iterator<Item = &'a Class<'a>>,
        this: Value<'a>,
        name: &'a str,
    ) -> Result<'a, Option<Value<'a>>> {
        for class in classes {
            let table = if self.is_python() { &class.members } else { &class.statics };
            let found = match (table.get(name), class.builtin.statics) {
                (Some(Value::Property(property)), _) if property.is_of_class => {
                    Some(self.run_accessor(property.get, this, None)?)
                }
                // `Base.__init__(self, ...)`
                (None, _) if name == "__init__" && class.builtin.initialize.is_some() => {
                    Some(self.native(class.name, class.into(), |m, call| {
                        let classes = call.this.as_class().into_iter().flat_map(Class::lineage);
                        m.call(
                            m.class_member(classes, call.at(0), "__init__")?.into(),
                            Call::new(call.from(1), call.other_keywords()),
                        )
                    }))
                }
                (None, Some(lookup)) => lookup(self, this, name)?,
                (member, _) => member,
            };
            if found.is_some() {
                return Ok(found);
            }
        }
        Ok(None)
    }

    /// Reads a member of an object literal, which may be a getter.
    pub(super) fn read_held(&self, owner: Value<'a>, held: Value<'a>) -> Outcome<'a> {
        match held {
            Value::Property(property) if !self.is_python() => self.run_accessor(property.get, owner, None),
            _ => Ok(held),
        }
    }

    fn run_accessor(&self, accessor: Value<'a>, this: Value<'a>, value: Option<Value<'a>>) -> Outcome<'a> {
        let arguments = self.is_python().then_some(this).into_iter().chain(value);
        self.call(accessor, Call::new(arguments, Vec::new()).on(this))
    }

    pub fn set_member(&self, owner: Value<'a>, name: &'a str, value: Value<'a>) -> Result<'a, ()> {
        match owner
            .as_object()
            .and_then(|object| object.class.lineage().find_map(|class| class.members.get("__setattr__")))
        {
            Some(hook) => self.apply(hook, [owner, name.into(), value]).map(drop),
            None => self.set_field(owner, name, value),
        }
    }

    /// Sets a member without asking `__setattr__`.
    pub fn set_field(&self, owner: Value<'a>, name: &'a str, value: Value<'a>) -> Result<'a, ()> {
        let table = match owner {
            Value::Object(object) => {
                if let Some(Value::Property(property)) =
                    object.class.lineage().find_map(|class| class.members.get(name))
                    && !property.is_of_class
                {
                    if property.set.is_undefined() {
                        let class = if self.is_python() { "AttributeError" } else { "TypeError" };
                        return Err(self.throw(class, format!("{name} of {} has no setter", object.class.name)));
                    }
                    return self.run_accessor(property.set, owner, Some(value)).map(drop);
                }
                self.spend(object.class.ancestors.len())?;
                if object.class.is_a(ENVIRONMENT) {
                    return self.assign_variable(name, self.to_text(value)?.into());
                }
                match object.node.get() {
                    Some(node) if self.constructs().set_member(self, node, name, value)? => return Ok(()),
                    _ => &object.fields,
                }
            }
            Value::Table(table) if table.kind == TableKind::Object => match table.get(name) {
                Some(Value::Property(property)) => {
                    return self.run_accessor(property.set, owner, Some(value)).map(drop);
                }
                _ => table,
            },
            Value::Class(class) if self.is_python() => &class.members,
            Value::Class(class) => match class.lineage().find_map(|class| class.statics.get(name)) {
                Some(Value::Property(property)) => {
                    return self.run_accessor(property.set, owner, Some(value)).map(drop);
                }
                _ => &class.statics,
            },
            Value::Function(&Function { code: FunctionBody::Written(closure), .. }) => closure.members,
            Value::Module(module) => &module.scope.variables,
            Value::Token(token) => return self.constructs().set_token_member(self, token, name, value),
            Value::List(list) if name == "length" => {
                let length = self.count(value)?;
                self.heap.count(length.saturating_sub(list.len()).saturating_mul(size_of::<Value>()));
                self.spend(length)?;
                list.replace((0..length).map(|index| list.get(index).into()).collect());
                return Ok(());
            }
            Value::List(_) | Value::Function(_) | Value::Table(_) if !self.is_python() => {
                return Err(self.unsupported(format!("setting \"{name}\" of {}", self.kind_of(owner))));
            }
            // This changes a setting of a package that is not run, so it has no effect.
            Value::Unknown(_) => return Ok(()),
            _ => return Err(self.throw("TypeError", format!("cannot set \"{name}\" of {}", self.kind_of(owner)))),
        };
        self.extend(table, [(name.into(), value)]);
        Ok(())
    }
}
