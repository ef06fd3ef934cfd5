//! The targets of assignments and loops, and the patterns of `match`.

use ruff_python_ast as ast;

use super::lowering::Lowering;
use crate::synth::syntax::tree::{Case, Kind, Level, Pattern};

impl Lowering {
    pub(super) fn variable(&self, name: &str) -> Pattern {
        Pattern::Variable(
            self.spelled(name),
            self.function.outer_variables.get(name).copied().unwrap_or(Level::Innermost),
        )
    }

    /// Applies Python's name mangling: in a class, a name that starts with two underscores is private to that class.
    pub(super) fn spelled(&self, name: &str) -> String {
        let is_private = name.starts_with("__") && !name.ends_with("__") && !self.class.is_empty();
        if is_private { format!("_{}{name}", self.class) } else { name.to_owned() }
    }

    pub(super) fn optional_variable(&self, name: Option<&ast::Identifier>) -> Pattern {
        name.map_or(Pattern::Nowhere, |name| self.variable(name))
    }

    pub(super) fn target(&mut self, target: &ast::Expr) -> Pattern {
        match target {
            ast::Expr::Name(it) => self.variable(&it.id),
            ast::Expr::Tuple(ast::ExprTuple { elts, .. }) | ast::Expr::List(ast::ExprList { elts, .. }) => {
                Pattern::Sequence(elts.iter().map(|item| self.target(item)).collect())
            }
            ast::Expr::Starred(it) => Pattern::Rest(Box::new(self.target(&it.value))),
            _ => Pattern::Place(self.boxed(target)),
        }
    }

    pub(super) fn case(&mut self, pattern: &ast::Pattern) -> Case {
        use ast::Pattern as Source;
        match pattern {
            Source::MatchValue(it) => Case::Equal(self.expression(&it.value)),
            Source::MatchSingleton(it) => Case::Same(
                match it.value {
                    ast::Singleton::None => Kind::Undefined,
                    other => Kind::Bool(other == ast::Singleton::True),
                }
                .at(self.span(it)),
            ),
            Source::MatchSequence(it) => Case::Sequence(self.cases(&it.patterns)),
            Source::MatchOr(it) => Case::Any(self.cases(&it.patterns)),
            Source::MatchStar(it) => Case::Rest(self.optional_variable(it.name.as_ref())),
            Source::MatchAs(it) => {
                let inner = it.pattern.as_ref().map(|inner| Box::new(self.case(inner)));
                Case::Bind(inner, self.optional_variable(it.name.as_ref()))
            }
            Source::MatchMapping(it) => {
                let entries =
                    it.keys.iter().zip(&it.patterns).map(|(key, case)| (self.expression(key), self.case(case)));
                Case::Mapping(entries.collect(), self.optional_variable(it.rest.as_ref()))
            }
            Source::MatchClass(it) => {
                let named =
                    it.arguments.keywords.iter().map(|it| (it.attr.to_string(), self.case(&it.pattern))).collect();
                Case::Instance(self.expression(&it.cls), self.cases(&it.arguments.patterns), named)
            }
        }
    }

    fn cases(&mut self, patterns: &[ast::Pattern]) -> Vec<Case> {
        patterns.iter().map(|pattern| self.case(pattern)).collect()
    }
}
