//! The targets of declarations and assignments.

use oxc_ast::ast;

use super::lowering::Lowering;
use crate::synth::syntax::tree::{Kind, Level, Pattern};

impl Lowering {
    pub(super) fn binding(&mut self, pattern: &ast::BindingPattern, level: Level) -> Pattern {
        use ast::BindingPattern as Source;
        match pattern {
            Source::BindingIdentifier(it) => Pattern::Variable(it.name.to_string(), level),
            Source::AssignmentPattern(it) => {
                let inner = self.binding(&it.left, level);
                self.defaulted(inner, Some(&it.right))
            }
            Source::ArrayPattern(it) => {
                let rest = it.rest.as_ref().map(|rest| Pattern::Rest(Box::new(self.binding(&rest.argument, level))));
                let items =
                    it.elements.iter().map(|it| it.as_ref().map_or(Pattern::Nowhere, |it| self.binding(it, level)));
                Pattern::Sequence(items.chain(rest).collect())
            }
            Source::ObjectPattern(it) => {
                let rest = it.rest.as_ref().map_or(Pattern::Nowhere, |rest| self.binding(&rest.argument, level));
                let fields =
                    it.properties.iter().map(|field| (self.key(&field.key), self.binding(&field.value, level)));
                Pattern::Fields(fields.collect(), Box::new(rest))
            }
        }
    }

    pub(super) fn target(&mut self, target: &ast::AssignmentTarget) -> Pattern {
        use ast::AssignmentTarget as Source;
        match target {
            Source::ArrayAssignmentTarget(it) => {
                let rest = it.rest.as_ref().map(|rest| Pattern::Rest(Box::new(self.target(&rest.target))));
                let items = it.elements.iter().map(|it| it.as_ref().map_or(Pattern::Nowhere, |it| self.element(it)));
                Pattern::Sequence(items.chain(rest).collect())
            }
            Source::ObjectAssignmentTarget(it) => {
                let rest = it.rest.as_ref().map_or(Pattern::Nowhere, |rest| self.target(&rest.target));
                let field = |field: &ast::AssignmentTargetProperty| match field {
                    ast::AssignmentTargetProperty::AssignmentTargetPropertyIdentifier(it) => {
                        let name = it.binding.name.to_string();
                        let key = Kind::Text(name.clone()).at(self.span(field));
                        (key, self.defaulted(Pattern::Variable(name, Level::Existing), it.init.as_ref()))
                    }
                    ast::AssignmentTargetProperty::AssignmentTargetPropertyProperty(it) => {
                        (self.key(&it.name), self.element(&it.binding))
                    }
                };
                Pattern::Fields(it.properties.iter().map(field).collect(), Box::new(rest))
            }
            _ => target.as_simple_assignment_target().map_or(Pattern::Nowhere, |it| self.simple_target(it)),
        }
    }

    pub(super) fn simple_target(&mut self, target: &ast::SimpleAssignmentTarget) -> Pattern {
        let place = match (target, target.as_member_expression()) {
            (ast::SimpleAssignmentTarget::AssignmentTargetIdentifier(it), _) => {
                Kind::Name(it.name.to_string()).at(self.span(target))
            }
            (_, Some(member)) => self.member(member),
            (_, None) => self.or_undefined(target.get_expression(), self.span(target)),
        };
        match place.kind {
            Kind::Name(name) => Pattern::Variable(name, Level::Existing),
            _ => Pattern::Place(Box::new(place)),
        }
    }

    fn element(&mut self, element: &ast::AssignmentTargetMaybeDefault) -> Pattern {
        match element {
            ast::AssignmentTargetMaybeDefault::AssignmentTargetWithDefault(it) => {
                let inner = self.target(&it.binding);
                self.defaulted(inner, Some(&it.init))
            }
            _ => element.as_assignment_target().map_or(Pattern::Nowhere, |target| self.target(target)),
        }
    }

    fn defaulted(&mut self, pattern: Pattern, default: Option<&ast::Expression>) -> Pattern {
        match default {
            Some(default) => Pattern::Defaulted(Box::new(pattern), Box::new(self.expression(default))),
            None => pattern,
        }
    }
}
