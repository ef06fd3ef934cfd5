//! Statements.

use ruff_python_ast as ast;

use super::expression;
use super::lowering::Lowering;
use crate::source::{Span, limits};
use crate::synth::syntax::tree::{Arm, Expr, Handler, Kind, Level, Loop, LoopKind, Pattern, Statement, Try, Unary};

impl Lowering {
    pub(super) fn statements(&mut self, statements: &[ast::Stmt]) -> Vec<Statement> {
        let mut lowered = Vec::new();
        statements.iter().for_each(|statement| self.statement(statement, &mut lowered));
        lowered
    }

    fn statement(&mut self, statement: &ast::Stmt, into: &mut Vec<Statement>) {
        use ast::Stmt as Source;
        let span = self.span(statement);
        let lowered = match statement {
            Source::Expr(it) => Statement::Evaluate(self.expression(&it.value)),
            Source::Assign(it) => {
                let value = self.expression(&it.value);
                let assign = |value, target| Kind::Assign(self.target(target), Box::new(value)).at(span);
                Statement::Evaluate(it.targets.iter().fold(value, assign))
            }
            Source::AnnAssign(it) => match &it.value {
                Some(value) => self.expression(value).assigned_to(self.target(&it.target)),
                None => return,
            },
            Source::AugAssign(it) => {
                let (target, operand) = (self.target(&it.target), self.boxed(&it.value));
                let update = |operator| Kind::Update { target, operator, operand, gives_old: false };
                Statement::Evaluate(
                    expression::operator(it.op.as_str()).map_or(expression::NO_OPERATOR, update).at(span),
                )
            }
            Source::FunctionDef(it) => {
                let function = self.function(&it.name, Some(&it.parameters), |this| this.statements(&it.body));
                self.decorated(function.at(span), &it.decorator_list).assigned_to(self.variable(&it.name))
            }
            Source::ClassDef(it) => {
                let class = self.class(it).at(span);
                self.decorated(class, &it.decorator_list).assigned_to(self.variable(&it.name))
            }
            Source::Return(it) => Statement::Return(self.or_none(it.value.as_deref(), span)),
            Source::Delete(it) => {
                let deletions = it.targets.iter().map(|target| Kind::Delete(self.boxed(target)).at(span));
                Statement::Evaluate(Kind::Series(deletions.collect()).at(span))
            }
            Source::If(it) => self.conditional(it),
            Source::For(it) => {
                let kind = LoopKind::Items(self.target(&it.target), self.expression(&it.iter));
                self.repetition(kind, &it.body, &it.orelse)
            }
            Source::While(it) => {
                let kind = LoopKind::While { test: self.expression(&it.test), update: None, runs_once_first: false };
                self.repetition(kind, &it.body, &it.orelse)
            }
            Source::Break(_) => Statement::Break(None),
            Source::Continue(_) => Statement::Continue(None),
            Source::With(it) if it.items.len() > limits::NESTING => {
                Statement::Evaluate(Kind::unsupported("so many context managers in one statement").at(span))
            }
            Source::With(it) => {
                let body = self.statements(&it.body);
                let wrap = |body, item: &ast::WithItem| {
                    let binding = item.optional_vars.as_ref().map_or(Pattern::Nowhere, |target| self.target(target));
                    vec![Statement::With(self.expression(&item.context_expr), binding, body)]
                };
                return into.extend(it.items.iter().rev().fold(body, wrap));
            }
            Source::Match(it) => {
                let subject = self.expression(&it.subject);
                let arm = |arm: &ast::MatchCase| Arm {
                    case: self.case(&arm.pattern),
                    guard: arm.guard.as_ref().map(|guard| self.expression(guard)),
                    body: self.statements(&arm.body),
                };
                Statement::Match(subject, it.cases.iter().map(arm).collect())
            }
            Source::Raise(it) => Statement::Throw(it.exc.as_ref().map(|error| self.expression(error)), span),
            Source::Assert(it) => {
                let message = it.msg.as_ref().map(|message| self.expression(message));
                let throw =
                    Statement::Throw(Some(Kind::standard("AssertionError").at(span).called_with(message)), span);
                Statement::If(vec![(Kind::Unary(Unary::Not, self.boxed(&it.test)).at(span), vec![throw])], Vec::new())
            }
            Source::Try(it) => self.attempt(it),
            Source::Import(it) => return it.names.iter().for_each(|alias| self.import_module(alias, into)),
            Source::ImportFrom(it) => return self.import_members(it, into),
            Source::Global(it) => return self.declare_outer(&it.names, Level::Module),
            Source::Nonlocal(it) => return self.declare_outer(&it.names, Level::Existing),
            Source::TypeAlias(_) | Source::Pass(_) | Source::IpyEscapeCommand(_) => return,
        };
        into.push(lowered);
    }

    fn conditional(&mut self, statement: &ast::StmtIf) -> Statement {
        let mut branches = vec![(self.expression(&statement.test), self.statements(&statement.body))];
        let mut otherwise = Vec::new();
        for clause in &statement.elif_else_clauses {
            match &clause.test {
                Some(test) => branches.push((self.expression(test), self.statements(&clause.body))),
                None => otherwise = self.statements(&clause.body),
            }
        }
        Statement::If(branches, otherwise)
    }

    fn repetition(&mut self, kind: LoopKind, body: &[ast::Stmt], otherwise: &[ast::Stmt]) -> Statement {
        let (body, otherwise) = (self.statements(body), self.statements(otherwise));
        Statement::Loop(Box::new(Loop { kind, label: None, body, otherwise }))
    }

    fn attempt(&mut self, statement: &ast::StmtTry) -> Statement {
        let body = self.statements(&statement.body);
        let handler = |ast::ExceptHandler::ExceptHandler(it): &ast::ExceptHandler| Handler {
            class: it.type_.as_ref().map(|class| self.expression(class)),
            binding: self.optional_variable(it.name.as_ref()),
            body: self.statements(&it.body),
        };
        let handlers = statement.handlers.iter().map(handler).collect();
        let (otherwise, finally) = (self.statements(&statement.orelse), self.statements(&statement.finalbody));
        Statement::Try(Box::new(Try { body, handlers, otherwise, finally }))
    }

    /// `import a.b` runs `a.b`, and binds `a`.
    fn import_module(&mut self, alias: &ast::Alias, into: &mut Vec<Statement>) {
        let span = self.span(alias);
        let module = self.import(&alias.name, span);
        let top = alias.name.split('.').next().unwrap_or_default();
        match &alias.asname {
            Some(name) => into.push(module.assigned_to(self.variable(name))),
            None => into.extend([Statement::Evaluate(module), self.import(top, span).assigned_to(self.variable(top))]),
        }
    }

    fn import_members(&mut self, statement: &ast::StmtImportFrom, into: &mut Vec<Statement>) {
        let module = ".".repeat(statement.level as usize) + statement.module.as_ref().map_or("", |name| name.as_str());
        for alias in &statement.names {
            let imported = self.import(&module, self.span(alias));
            if alias.name.as_str() == "*" {
                into.push(Statement::ImportAll(imported));
                continue;
            }
            // The member may be a module itself.
            self.imports.push(format!("{module}{}{}", if module.ends_with('.') { "" } else { "." }, alias.name));
            into.push(
                imported.member(&alias.name).assigned_to(self.variable(alias.asname.as_ref().unwrap_or(&alias.name))),
            );
        }
    }

    fn import(&mut self, name: &str, span: Span) -> Expr {
        self.imports.push(name.to_owned());
        Kind::Import(Box::new(Kind::Text(name.to_owned()).at(span))).at(span)
    }

    fn declare_outer(&mut self, names: &[ast::Identifier], level: Level) {
        self.function.outer_variables.extend(names.iter().map(|name| (name.to_string(), level)));
    }
}
