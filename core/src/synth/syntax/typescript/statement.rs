//! Statements and declarations.

use std::collections::BTreeSet;

use oxc_ast::ast;

use super::lowering::{Lowering, called_at_once, local};
use crate::source::Span;
use crate::synth::syntax::tree::{Binary, Entry, Expr, Handler, Kind, Level, Loop, LoopKind, Pattern, Statement, Try};

impl Lowering {
    /// Functions come first, since they can be called from above their place.
    pub(super) fn statements(&mut self, statements: &[ast::Statement]) -> Vec<Statement> {
        let (functions, others): (Vec<_>, Vec<_>) = statements.iter().partition(|it| declares_function(it));
        let mut lowered = Vec::new();
        functions.into_iter().chain(others).for_each(|statement| self.statement(statement, &mut lowered));
        lowered
    }

    fn body(&mut self, statement: &ast::Statement) -> Vec<Statement> {
        self.statements(std::slice::from_ref(statement))
    }

    fn statement(&mut self, statement: &ast::Statement, into: &mut Vec<Statement>) {
        use ast::Statement as Source;
        let span = self.span(statement);
        let label = |label: &Option<ast::LabelIdentifier>| label.as_ref().map(|label| label.name.to_string());
        let lowered = match statement {
            Source::ExpressionStatement(it) => Statement::Evaluate(self.expression(&it.expression)),
            Source::BlockStatement(it) => Statement::Block(self.statements(&it.body)),
            Source::IfStatement(it) => self.conditional(it),
            Source::BreakStatement(it) => Statement::Break(label(&it.label)),
            Source::ContinueStatement(it) => Statement::Continue(label(&it.label)),
            Source::ReturnStatement(it) => Statement::Return(self.or_undefined(it.argument.as_ref(), span)),
            Source::ThrowStatement(it) => Statement::Throw(Some(self.expression(&it.argument)), span),
            Source::TryStatement(it) => self.attempt(it),
            Source::SwitchStatement(it) => {
                let subject = self.expression(&it.discriminant);
                let case = |case: &ast::SwitchCase| {
                    (case.test.as_ref().map(|test| self.expression(test)), self.statements(&case.consequent))
                };
                Statement::Block(vec![Statement::Switch(subject, it.cases.iter().map(case).collect())])
            }
            Source::LabeledStatement(it) => {
                let name = it.label.name.to_string();
                let body = self.repetition(&it.body, Some(&name)).map_or_else(|| self.body(&it.body), |it| vec![it]);
                Statement::Labelled(name, body)
            }
            Source::WithStatement(_) => Statement::Evaluate(Kind::unsupported("a with statement").at(span)),
            _ => {
                if let Some(declaration) = statement.as_declaration() {
                    self.declaration(declaration, into);
                } else if let Some(declaration) = statement.as_module_declaration() {
                    self.export(declaration, into);
                }
                return into.extend(self.repetition(statement, None));
            }
        };
        into.push(lowered);
    }

    fn conditional(&mut self, mut statement: &ast::IfStatement) -> Statement {
        let mut branches = Vec::new();
        loop {
            branches.push((self.expression(&statement.test), self.body(&statement.consequent)));
            match &statement.alternate {
                Some(ast::Statement::IfStatement(next)) => statement = next,
                other => return Statement::If(branches, other.as_ref().map(|it| self.body(it)).unwrap_or_default()),
            }
        }
    }

    fn attempt(&mut self, statement: &ast::TryStatement) -> Statement {
        let handler = statement.handler.as_ref().map(|handler| Handler {
            class: None,
            binding: handler.param.as_ref().map_or(Pattern::Nowhere, |it| self.binding(&it.pattern, Level::Innermost)),
            body: self.statements(&handler.body.body),
        });
        let mut block = |block: &ast::BlockStatement| Statement::Block(self.statements(&block.body));
        Statement::Block(vec![Statement::Try(Box::new(Try {
            body: vec![block(&statement.block)],
            handlers: handler.into_iter().collect(),
            otherwise: Vec::new(),
            finally: statement.finalizer.iter().map(|it| block(it)).collect(),
        }))])
    }

    /// Returns `None` if the statement is not a loop.
    fn repetition(&mut self, statement: &ast::Statement, label: Option<&str>) -> Option<Statement> {
        use ast::Statement as Source;
        let mut start = Vec::new();
        let mut plain =
            |test, runs_once_first| LoopKind::While { test: self.expression(test), update: None, runs_once_first };
        let (kind, body) = match statement {
            Source::WhileStatement(it) => (plain(&it.test, false), &it.body),
            Source::DoWhileStatement(it) => (plain(&it.test, true), &it.body),
            Source::ForOfStatement(it) if it.r#await => {
                (LoopKind::Awaited(self.each(&it.left), self.expression(&it.right)), &it.body)
            }
            Source::ForOfStatement(it) => (LoopKind::Items(self.each(&it.left), self.expression(&it.right)), &it.body),
            Source::ForInStatement(it) => (LoopKind::Keys(self.each(&it.left), self.expression(&it.right)), &it.body),
            Source::ForStatement(it) => {
                match &it.init {
                    Some(ast::ForStatementInit::VariableDeclaration(variables)) => {
                        self.variables(variables, &mut start)
                    }
                    other => {
                        let expression = other.as_ref().and_then(|init| init.as_expression());
                        start.extend(expression.map(|it| Statement::Evaluate(self.expression(it))));
                    }
                }
                let always = Kind::Bool(true).at(self.span(statement));
                let test = it.test.as_ref().map_or(always, |test| self.expression(test));
                let update = it.update.as_ref().map(|update| self.expression(update));
                (LoopKind::While { test, update, runs_once_first: false }, &it.body)
            }
            _ => return None,
        };
        let (label, body) = (label.map(str::to_owned), self.body(body));
        start.push(Statement::Loop(Box::new(Loop { kind, label, body, otherwise: Vec::new() })));
        Some(Statement::Block(start))
    }

    fn each(&mut self, left: &ast::ForStatementLeft) -> Pattern {
        match left {
            ast::ForStatementLeft::VariableDeclaration(variables) => {
                variables.declarations.first().map_or(Pattern::Nowhere, |it| self.binding(&it.id, level(variables)))
            }
            _ => left.as_assignment_target().map_or(Pattern::Nowhere, |target| self.target(target)),
        }
    }

    pub(super) fn declaration(&mut self, declaration: &ast::Declaration, into: &mut Vec<Statement>) {
        use ast::Declaration as Source;
        let span = self.span(declaration);
        let value = match declaration {
            _ if declaration.declare() => return,
            Source::VariableDeclaration(variables) => return self.variables(variables, into),
            Source::FunctionDeclaration(it) if it.body.is_some() => self.function(it),
            Source::ClassDeclaration(it) => self.class(it),
            Source::TSEnumDeclaration(it) => self.enumeration(it),
            Source::TSNamespaceDeclaration(it) => match &it.body {
                ast::TSNamespaceDeclarationBody::TSModuleBlock(block) => Kind::Namespace(self.statements(&block.body)),
                ast::TSNamespaceDeclarationBody::TSNamespaceDeclaration(_) => Kind::unsupported("a dotted namespace"),
            },
            Source::TSImportEqualsDeclaration(it) => match &it.module_reference {
                ast::TSModuleReference::ExternalModuleReference(it) => self.import(&it.expression).kind,
                _ => Kind::unsupported("an import alias"),
            },
            _ => return,
        };
        into.extend(declaration.id().map(|id| value.at(span).assigned_to(local(&id.name))));
    }

    fn variables(&mut self, variables: &ast::VariableDeclaration, into: &mut Vec<Statement>) {
        for variable in &variables.declarations {
            let value = self.or_undefined(variable.init.as_ref(), self.span(variable));
            into.push(value.assigned_to(self.binding(&variable.id, level(variables))));
        }
    }

    /// Members are variables while the enum is made, so that later ones can name earlier ones.
    fn enumeration(&mut self, enumeration: &ast::TSEnumDeclaration) -> Kind {
        let span = self.span(enumeration);
        let (mut entries, mut texts, mut next) = (Vec::new(), BTreeSet::new(), Kind::Number(0.0).at(span));
        for member in &enumeration.body.members {
            let name = member.id.static_name().to_string();
            let value = member.initializer.as_ref().map_or(next, |value| self.expression(value));
            let (key, variable) = (Kind::Text(name.clone()).at(span), Kind::Name(name.clone()).at(span));
            let is_text = match &value.kind {
                Kind::Name(other) | Kind::Member(_, other) => texts.contains(other),
                kind => matches!(kind, Kind::Text(_) | Kind::Template(_)),
            };
            texts.extend(is_text.then(|| name.clone()));
            entries.push(Entry::Pair(key.clone(), Kind::Assign(local(&name), Box::new(value)).at(span)));
            entries.extend((!is_text).then(|| Entry::Pair(variable.clone(), key)));
            next = Kind::Binary(Binary::Add, Box::new(variable), Box::new(Kind::Number(1.0).at(span))).at(span);
        }
        called_at_once(vec![Statement::Return(Kind::Map(entries).at(span))], span)
    }

    pub(super) fn or_undefined(&mut self, expression: Option<&ast::Expression>, span: Span) -> Expr {
        expression.map_or(Kind::Undefined.at(span), |expression| self.expression(expression))
    }
}

fn level(variables: &ast::VariableDeclaration) -> Level {
    if variables.kind.is_var() { Level::Function } else { Level::Innermost }
}

fn declares_function(statement: &ast::Statement) -> bool {
    match statement {
        ast::Statement::ExportDeclaration(it) => matches!(it.declaration, ast::Declaration::FunctionDeclaration(_)),
        ast::Statement::ExportDefaultDeclaration(it) => {
            matches!(it.declaration, ast::ExportDefaultDeclarationKind::FunctionDeclaration(_))
        }
        other => matches!(other, ast::Statement::FunctionDeclaration(_)),
    }
}
