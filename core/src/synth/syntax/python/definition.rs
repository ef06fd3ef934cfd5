//! Functions and classes.

use ruff_python_ast as ast;

use super::Lowering;
use crate::synth::syntax::{Class, Expr, Function, Kind, Level, Parameter, Passing, Pattern, Statement};

impl Lowering {
    pub(super) fn function(
        &mut self,
        name: &str,
        parameters: Option<&ast::Parameters>,
        body: impl FnOnce(&mut Self) -> Vec<Statement>,
    ) -> Kind {
        let parameters = parameters.map(|parameters| self.parameters(parameters)).unwrap_or_default();
        let around = std::mem::take(&mut self.function);
        let body = body(self);
        let is_generator = std::mem::replace(&mut self.function, around).yields;
        Kind::Function(Box::new(Function {
            name: name.to_owned(),
            parameters,
            body,
            is_generator,
            ..Function::default()
        }))
    }

    fn parameters(&mut self, parameters: &ast::Parameters) -> Vec<Parameter> {
        fn named(
            list: &[ast::ParameterWithDefault],
            passing: Passing,
        ) -> impl Iterator<Item = (&ast::Parameter, Option<&ast::Expr>, Passing)> {
            list.iter().map(move |it| (&it.parameter, it.default.as_deref(), passing))
        }
        let all = named(&parameters.posonlyargs, Passing::Position)
            .chain(named(&parameters.args, Passing::Either))
            .chain(parameters.vararg.as_deref().map(|it| (it, None, Passing::OtherPositions)))
            .chain(named(&parameters.kwonlyargs, Passing::Keyword))
            .chain(parameters.kwarg.as_deref().map(|it| (it, None, Passing::OtherKeywords)));
        let lowered = all.map(|(parameter, default, passing)| Parameter {
            binding: Pattern::Variable(parameter.name.to_string(), Level::Innermost),
            passing,
            default: default.map(|default| self.expression(default)),
            is_field: false,
        });
        lowered.collect()
    }

    /// Keywords such as `metaclass` and `total` are left out: none in common use changes a value.
    pub(super) fn class(&mut self, class: &ast::StmtClassDef) -> Kind {
        let annotated = class.body.iter().filter_map(|statement| {
            let annotated = statement.as_ann_assign_stmt().filter(|it| !is_class_variable(&it.annotation))?;
            Some(annotated.target.as_name_expr()?.id.to_string())
        });
        Kind::Class(Box::new(Class {
            name: class.name.to_string(),
            bases: class.bases().iter().map(|base| self.expression(base)).collect(),
            members: Vec::new(),
            body: self.statements(&class.body),
            annotated: annotated.collect(),
        }))
    }

    pub(super) fn decorated(&mut self, definition: Expr, decorators: &[ast::Decorator]) -> Expr {
        decorators
            .iter()
            .rev()
            .fold(definition, |inner, decorator| self.expression(&decorator.expression).called_with([inner]))
    }
}

fn is_class_variable(annotation: &ast::Expr) -> bool {
    match annotation {
        ast::Expr::Subscript(it) => is_class_variable(&it.value),
        ast::Expr::Attribute(it) => it.attr.as_str() == "ClassVar",
        ast::Expr::Name(it) => it.id.as_str() == "ClassVar",
        _ => false,
    }
}
