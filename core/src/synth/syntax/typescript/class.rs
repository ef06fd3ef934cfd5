//! Functions and classes.

use oxc_ast::ast;

use super::annotation::annotation;
use super::lowering::Lowering;
use crate::synth::syntax::tree::{Class, Function, Kind, Level, Member, Parameter, Passing, Role, Statement};

impl Lowering {
    pub(super) fn function(&mut self, function: &ast::Function) -> Kind {
        Kind::Function(Box::new(Function {
            name: function.id.as_ref().map(|id| id.name.to_string()).unwrap_or_default(),
            parameters: self.parameters(&function.params),
            body: function.body.as_ref().map(|body| self.statements(&body.statements)).unwrap_or_default(),
            is_arrow: false,
            is_generator: function.generator,
            is_async: function.r#async,
        }))
    }

    pub(super) fn arrow(&mut self, arrow: &ast::ArrowFunctionExpression) -> Kind {
        let body = match &arrow.body {
            ast::ArrowFunctionBody::FunctionBody(body) => self.statements(&body.statements),
            other => vec![Statement::Return(self.or_undefined(other.as_expression(), self.span(arrow)))],
        };
        let parameters = self.parameters(&arrow.params);
        Kind::Function(Box::new(Function {
            parameters,
            body,
            is_arrow: true,
            is_async: arrow.r#async,
            ..Function::default()
        }))
    }

    fn parameters(&mut self, parameters: &ast::FormalParameters) -> Vec<Parameter> {
        let rest = parameters.rest.as_ref().map(|it| Parameter {
            binding: self.binding(&it.rest.argument, Level::Innermost),
            passing: Passing::OtherPositions,
            default: None,
            annotation: annotation(None, false),
            is_field: false,
        });
        let parameter = |it: &ast::FormalParameter| Parameter {
            binding: self.binding(&it.pattern, Level::Innermost),
            passing: Passing::Position,
            default: it.initializer.as_ref().map(|default| self.expression(default)),
            annotation: annotation(it.type_annotation.as_deref(), it.optional),
            is_field: it.accessibility.is_some() || it.readonly || it.r#override,
        };
        parameters.items.iter().map(parameter).chain(rest).collect()
    }

    pub(super) fn class(&mut self, class: &ast::Class) -> Kind {
        if !class.decorators.is_empty() || class.body.body.iter().any(ast::ClassElement::has_decorator) {
            return Kind::unsupported("a decorator");
        }
        Kind::Class(Box::new(Class {
            name: class.id.as_ref().map(|id| id.name.to_string()).unwrap_or_default(),
            bases: class.heritage.iter().map(|base| self.expression(&base.expression)).collect(),
            members: class.body.body.iter().filter_map(|element| self.class_member(element)).collect(),
            ..Class::default()
        }))
    }

    /// A field without a value declares only a type, as it does for the compiler with the library's usual settings.
    fn class_member(&mut self, element: &ast::ClassElement) -> Option<Member> {
        use ast::ClassElement as Source;
        let span = self.span(element);
        let (role, value) = match element {
            Source::PropertyDefinition(it) => (Role::Field, self.expression(it.value.as_ref()?)),
            Source::AccessorProperty(it) => (Role::Field, self.expression(it.value.as_ref()?)),
            Source::MethodDefinition(it) if it.value.body.is_some() => {
                let role = match it.kind {
                    ast::MethodDefinitionKind::Get => Role::Getter,
                    ast::MethodDefinitionKind::Set => Role::Setter,
                    ast::MethodDefinitionKind::Constructor | ast::MethodDefinitionKind::Method => Role::Method,
                };
                (role, self.function(&it.value).at(span))
            }
            Source::StaticBlock(it) => {
                let (name, body) = (Kind::Text("<block>".to_owned()).at(span), self.statements(&it.body));
                return Some(Member {
                    name,
                    role: Role::Field,
                    is_static: true,
                    value: Kind::Namespace(body).at(span),
                });
            }
            _ => return None,
        };
        Some(Member { name: self.key(element.property_key()?), role, is_static: element.r#static(), value })
    }
}
