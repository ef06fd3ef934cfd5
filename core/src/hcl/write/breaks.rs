//! Decides where an expression takes several lines.

use super::expression::{Layout, Writer, expression, json_template};
use super::heredoc::heredoc;
use crate::config::{BinaryOperator, Call, Element, Expr, ExprKind};

/// In a string of code, a bracket whose contents are wider than this is spread over several lines.
const BRACKET_WIDTH: usize = 60;
/// In a file, lines end here if they can.
const LINE_WIDTH: usize = 100;

impl<'a> Writer<'a> {
    /// Writes a value that follows an equals sign and ends its line.
    pub(super) fn assigned(&mut self, value: &'a Expr) {
        let is_filled_object = |expr: &Expr| expr.as_entries().is_some_and(|entries| !entries.is_empty());
        match &value.kind {
            _ if self.layout != Layout::File => self.expr(value),
            ExprKind::Object(entries) => self.entries(entries, !entries.is_empty()),
            ExprKind::Tuple(elements)
                if elements.len() > 1 && elements.iter().any(|it| is_filled_object(&it.value)) =>
            {
                self.elements(["[", "]"], elements, ",", true)
            }
            _ => match heredoc(value, || json_template(value, Layout::Flat).text) {
                Some(heredoc) => self.push(&heredoc),
                None => self.expr(value),
            },
        }
    }

    pub(super) fn needs_spreading(&self, expr: &Expr) -> bool {
        match self.layout {
            Layout::Flat => false,
            Layout::Spread => width(expr) > BRACKET_WIDTH || expr.contains(has_comments),
            Layout::File => !is_empty(expr) && (takes_lines(expr) || !self.fits(width(expr))),
        }
    }

    /// Whether the call stays on one line, and only its last argument is spread, as in `merge(var.tags, {`.
    pub(super) fn hugs(&self, call: &Call) -> bool {
        let Some((last, others)) = call.arguments.split_last() else { return false };
        let is_plain = |argument: &Element| !argument.comments.has_text() && !takes_lines(&argument.value);
        match (&last.value.kind, others) {
            _ if last.comments.has_text() => false,
            (_, []) => true,
            (ExprKind::Object(entries), _) if self.layout == Layout::File && !entries.is_empty() => {
                others.iter().all(is_plain) && self.fits(others.iter().map(|other| width(&other.value) + 2).sum())
            }
            _ => false,
        }
    }

    /// Whether a conditional, or a chain of `&&` or `||`, is too long and has no object to break at.
    pub(super) fn needs_operator_breaks(&self, expr: &Expr) -> bool {
        let is_breakable = matches!(
            expr.kind,
            ExprKind::Conditional { .. } | ExprKind::Binary(_, BinaryOperator::And | BinaryOperator::Or, _)
        );
        self.layout == Layout::File && is_breakable && !takes_lines(expr) && !self.fits(width(expr))
    }

    /// Each operator starts a line, which HCL allows only inside parentheses.
    pub(super) fn operator_lines(&mut self, expr: &'a Expr) {
        self.push("(");
        self.indent += 1;
        self.gap(true, "");
        self.operands(expr);
        self.indent -= 1;
        self.gap(true, "");
        self.push(")");
    }

    fn operands(&mut self, expr: &'a Expr) {
        match &expr.kind {
            ExprKind::Conditional { condition, then, otherwise } => {
                self.operand(condition, 1);
                self.gap(true, "");
                self.push("? ");
                self.operand(then, 1);
                self.gap(true, "");
                self.push(": ");
                self.expr(otherwise);
            }
            ExprKind::Binary(left, operator, right) => {
                match &left.kind {
                    ExprKind::Binary(_, same, _) if same == operator => self.operands(left),
                    _ => self.operand(left, operator.precedence()),
                }
                self.gap(true, "");
                self.push(&format!("{operator} "));
                self.operand(right, operator.precedence() + 1);
            }
            _ => self.expr(expr),
        }
    }

    fn fits(&self, width: usize) -> bool {
        let line = self.out.text.bytes().rev().take(LINE_WIDTH + 1).take_while(|&byte| byte != b'\n');
        line.count() + width <= LINE_WIDTH
    }
}

fn width(expr: &Expr) -> usize {
    expression(expr, Layout::Flat).text.len()
}

/// Whether it reads badly on one line, however short.
fn takes_lines(expr: &Expr) -> bool {
    expr.contains(|inner| has_comments(inner) || inner.as_entries().is_some_and(|entries| entries.len() > 1))
}

fn is_empty(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Object(entries) => entries.is_empty(),
        ExprKind::Tuple(elements) | ExprKind::Call(Call { arguments: elements, .. }) => elements.is_empty(),
        _ => false,
    }
}

fn has_comments(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Object(entries) => entries.iter().any(|entry| entry.comments.has_text()),
        ExprKind::Tuple(elements) | ExprKind::Call(Call { arguments: elements, .. }) => {
            elements.iter().any(|element| element.comments.has_text())
        }
        _ => false,
    }
}
