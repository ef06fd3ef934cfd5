//! Functions and classes.

use ruff_python_ast as ast;

use super::annotation::{annotation, last_name};
use super::lowering::Lowering;
use crate::source::limits;
use crate::synth::syntax::tree::{Class, Expr, Function, Kind, Level, Parameter, Passing, Pattern, Statement};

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
            binding: Pattern::Variable(self.spelled(&parameter.name), Level::Innermost),
            passing,
            default: default.map(|default| self.expression(default)),
            annotation: annotation(parameter.annotation()),
            is_field: false,
        });
        lowered.collect()
    }

    pub(super) fn class(&mut self, class: &ast::StmtClassDef) -> Kind {
        if !class.keywords().iter().all(changes_no_value) {
            return Kind::unsupported("a metaclass or another keyword of a class");
        }
        let annotated = class.body.iter().filter_map(|statement| {
            let annotated = statement.as_ann_assign_stmt().filter(|it| last_name(&it.annotation) != "ClassVar")?;
            if matches!(last_name(&annotated.annotation), "InitVar" | "KW_ONLY") {
                return Some(format!("{}: {}", annotated.target.as_name_expr()?.id, last_name(&annotated.annotation)));
            }
            Some(annotated.target.as_name_expr()?.id.to_string())
        });
        let bases = class.bases().iter().map(|base| self.expression(base)).collect();
        let around = std::mem::replace(&mut self.class, class.name.trim_start_matches('_').to_owned());
        let body = self.documented(&class.body);
        self.class = around;
        Kind::Class(Box::new(Class {
            name: class.name.to_string(),
            bases,
            members: Vec::new(),
            body,
            annotated: annotated.collect(),
        }))
    }

    /// The body of a module or a class, with its docstring in `__doc__`.
    pub(super) fn documented(&mut self, body: &[ast::Stmt]) -> Vec<Statement> {
        let first = body.first().and_then(ast::Stmt::as_expr_stmt).map(|first| &*first.value);
        let docstring = first.filter(|first| first.is_string_literal_expr());
        let value = docstring.map_or(Kind::Undefined.at(Default::default()), |text| self.expression(text));
        let assignment = value.assigned_to(Pattern::Variable("__doc__".to_owned(), Level::Innermost));
        std::iter::once(assignment).chain(self.statements(body)).collect()
    }

    pub(super) fn decorated(&mut self, definition: Expr, decorators: &[ast::Decorator]) -> Expr {
        if decorators.len() > limits::NESTING {
            return Kind::unsupported("so many decorators").at(definition.span);
        }
        decorators
            .iter()
            .rev()
            .fold(definition, |inner, decorator| self.expression(&decorator.expression).called_with([inner]))
    }
}

fn changes_no_value(keyword: &ast::Keyword) -> bool {
    keyword.arg.as_ref().is_some_and(|name| name.as_str() == "total")
        || matches!(last_name(&keyword.value), "ABCMeta" | "JSIIMeta" | "JSIIAbstractClass")
}
