//! Writes expressions. [`super::breaks`] is the part of the same walk that decides where lines break.

use super::escape::{comment, comment_line, escape_quoted, escape_template};
use super::heredoc;
use crate::config::language::is_identifier;
use crate::config::{Call, Element, Entry, Expr, ExprKind, ForExpr, Loop, Part, Step, UnaryOperator};
use crate::source::{CommentLine, Comments};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    /// One line, without comments.
    Flat,
    /// As many lines as are needed to read well, with comments.
    Spread,
    /// As in a `.tf` file, once [`super::format`] has indented and aligned it.
    File,
}

/// Source text, with the offset of each name in it that is not bound by one of its loops.
#[derive(Debug, Default)]
pub struct Written<'a> {
    pub text: String,
    pub names: Vec<(usize, &'a Expr)>,
}

pub fn expression(expr: &Expr, layout: Layout) -> Written<'_> {
    let mut writer = Writer::new(layout);
    writer.expr(expr);
    writer.out
}

/// The string that stands for `expr` in JSON: a template, without quotes or backslash escapes.
pub fn json_template(expr: &Expr, layout: Layout) -> Written<'_> {
    let mut writer = Writer::new(layout);
    match &expr.kind {
        ExprKind::Text(text) => writer.push(&escape_template(text)),
        ExprKind::Template(parts) => writer.template(parts, escape_template),
        _ => writer.interpolation(expr),
    }
    writer.out
}

/// How tightly an expression binds. One that binds less than its place needs gets parentheses.
fn precedence(expr: &Expr) -> u8 {
    match &expr.kind {
        ExprKind::Conditional { .. } => 0,
        ExprKind::Binary(_, operator, _) => operator.precedence(),
        ExprKind::Unary(..) | ExprKind::Number(_) => UNARY,
        _ => UNARY + 1,
    }
}

const UNARY: u8 = 10;

/// No expression has this precedence.
const ALWAYS_PARENTHESES: u8 = u8::MAX;

fn ends_in_splat(expr: &Expr) -> bool {
    matches!(&expr.kind, ExprKind::Traversal(_, steps) if matches!(steps.last(), Some(Step::Splat(_))))
}

pub(super) struct Writer<'a> {
    pub(super) out: Written<'a>,
    pub(super) layout: Layout,
    pub(super) indent: usize,
    bound: Vec<&'a str>,
    /// Whether Terraform reads the keys of objects as names here, and not as values.
    pub(super) has_bare_keys: bool,
}

impl<'a> Writer<'a> {
    pub(super) fn new(layout: Layout) -> Self {
        Self { out: Written::default(), layout, indent: 0, bound: Vec::new(), has_bare_keys: false }
    }

    pub(super) fn push(&mut self, text: &str) {
        self.out.text.push_str(text);
    }

    /// Writes a line break if `spread` is set, and otherwise the text `flat`.
    pub(super) fn gap(&mut self, spread: bool, flat: &str) {
        if spread {
            self.push("\n");
            (0..self.indent).for_each(|_| self.push("  "));
        } else {
            self.push(flat);
        }
    }

    pub(super) fn expr(&mut self, expr: &'a Expr) {
        match &expr.kind {
            _ if self.needs_operator_breaks(expr) => self.operator_lines(expr),
            ExprKind::Null => self.push("null"),
            ExprKind::Bool(value) => self.push(if *value { "true" } else { "false" }),
            ExprKind::Number(number) => self.push(number.as_str()),
            ExprKind::Text(text) => self.out.text.extend(["\"", &escape_quoted(text), "\""]),
            ExprKind::Template(parts) => {
                self.push("\"");
                self.template(parts, escape_quoted);
                self.push("\"");
            }
            ExprKind::Tuple(elements) => self.elements(["[", "]"], elements, ",", self.needs_spreading(expr)),
            ExprKind::Object(entries) => self.entries(entries, self.needs_spreading(expr)),
            ExprKind::Name(root, steps) => self.traversal(steps, &mut |this| {
                if !this.bound.contains(&root.as_str()) {
                    this.out.names.push((this.out.text.len(), expr));
                }
                this.push(root);
            }),
            ExprKind::Traversal(source, steps) => self.traversal(steps, &mut |this| {
                this.operand(source, if ends_in_splat(source) { ALWAYS_PARENTHESES } else { UNARY + 1 });
            }),
            ExprKind::Call(call) => self.call(call, expr),
            ExprKind::Unary(operator, operand) => {
                self.push(if *operator == UnaryOperator::Not { "!" } else { "-" });
                self.operand(operand, UNARY);
            }
            ExprKind::Binary(left, operator, right) => {
                self.operand(left, operator.precedence());
                self.out.text.extend([" ", operator.as_str(), " "]);
                self.operand(right, operator.precedence() + 1);
            }
            ExprKind::Conditional { condition, then, otherwise } => {
                self.operand(condition, 1);
                self.push(" ? ");
                self.operand(then, 1);
                self.push(" : ");
                self.expr(otherwise);
            }
            ExprKind::For(each) => self.for_expr(each, self.needs_spreading(expr)),
        }
    }

    fn call(&mut self, call: &'a Call, whole: &Expr) {
        self.push(&call.name);
        let spread = !self.hugs(call) && self.needs_spreading(whole);
        let close = if call.expands && !spread { "...)" } else { ")" };
        self.elements(["(", close], &call.arguments, if call.expands { "..." } else { "," }, spread);
    }

    /// Writes an expression, in parentheses if its precedence is lower than `needed`.
    pub(super) fn operand(&mut self, expr: &'a Expr, needed: u8) {
        if precedence(expr) >= needed || self.needs_operator_breaks(expr) {
            return self.expr(expr);
        }
        self.push("(");
        self.expr(expr);
        self.push(")");
    }

    /// A splat takes all the steps after it. So if other steps follow a splat, a parenthesis closes it first.
    fn traversal(&mut self, steps: &'a [Step], source: &mut dyn FnMut(&mut Self)) {
        let closed = steps.iter().rev().skip(1).filter(|step| matches!(step, Step::Splat(_))).count();
        self.push(&"(".repeat(closed));
        source(self);
        for (index, step) in steps.iter().enumerate() {
            self.step(step, false);
            if matches!(step, Step::Splat(_)) && index + 1 < steps.len() {
                self.push(")");
            }
        }
    }

    /// Parentheses cannot be used inside a splat. So an inner splat that other steps follow is written in its dotted
    /// form.
    fn step(&mut self, step: &'a Step, is_dotted: bool) {
        match (step, step.as_position()) {
            (Step::Attribute(name), _) => self.out.text.extend([".", name]),
            (Step::Index(_), Some(position)) if is_dotted => self.push(&format!(".{position}")),
            (Step::Index(key), _) => {
                self.push("[");
                self.expr(key);
                self.push("]");
            }
            (Step::Splat(each), _) => {
                self.push(if is_dotted { ".*" } else { "[*]" });
                for (index, inner) in each.iter().enumerate() {
                    self.step(inner, is_dotted || matches!(inner, Step::Splat(_)) && index + 1 < each.len());
                }
            }
        }
    }

    pub(super) fn elements(
        &mut self,
        [open, close]: [&str; 2],
        elements: &'a [Element],
        last_mark: &str,
        spread: bool,
    ) {
        self.push(open);
        self.indent += usize::from(spread);
        for (index, element) in elements.iter().enumerate() {
            self.gap(spread, if index == 0 { "" } else { " " });
            self.commented(&element.comments, spread, &mut |this| {
                // After an opening bracket, a name `for` would start a loop.
                let is_for = matches!(&element.value.kind, ExprKind::Name(root, _) if root == "for");
                this.operand(&element.value, if is_for { ALWAYS_PARENTHESES } else { 0 });
                this.push(if index + 1 < elements.len() {
                    ","
                } else if spread {
                    last_mark
                } else {
                    ""
                });
            });
        }
        self.indent -= usize::from(spread);
        self.gap(spread, "");
        self.push(close);
    }

    pub(super) fn entries(&mut self, entries: &'a [Entry], spread: bool) {
        self.push("{");
        self.indent += usize::from(spread);
        for (index, entry) in entries.iter().enumerate() {
            self.gap(spread, if index == 0 { " " } else { ", " });
            self.commented(&entry.comments, spread, &mut |this| {
                match &entry.key.kind {
                    ExprKind::Text(key) if this.has_bare_keys && key.split('.').all(is_identifier) => this.push(key),
                    ExprKind::Name(..) if this.has_bare_keys => this.expr(&entry.key),
                    ExprKind::Text(key)
                        if is_identifier(key) && !matches!(key.as_str(), "for" | "null" | "true" | "false") =>
                    {
                        this.push(key)
                    }
                    ExprKind::Text(_) | ExprKind::Template(_) => this.expr(&entry.key),
                    _ => this.operand(&entry.key, ALWAYS_PARENTHESES),
                }
                this.push(" = ");
                if spread { this.assigned(&entry.value) } else { this.expr(&entry.value) }
            });
        }
        self.indent -= usize::from(spread);
        self.gap(spread, if entries.is_empty() { "" } else { " " });
        self.push("}");
    }

    pub(super) fn commented(&mut self, comments: &Comments, spread: bool, item: &mut dyn FnMut(&mut Self)) {
        if !spread {
            return item(self);
        }
        let lines = |lines: &[CommentLine], layout| -> Vec<String> {
            let written = lines.iter().map(comment_line);
            written.filter(|line| !line.is_empty() || layout == Layout::File).collect()
        };
        let follows_item = || !self.out.text.trim_end().ends_with(['{', '[', '(']);
        if self.layout == Layout::File && comments.blank_line_before && follows_item() {
            self.gap(true, "");
        }
        for line in lines(&comments.above, self.layout) {
            self.push(&line);
            self.gap(true, "");
        }
        item(self);
        if let Some(text) = &comments.beside {
            // Nothing may follow the word that ends a heredoc.
            self.gap(self.layout == Layout::File && heredoc::is_at_end(&self.out.text), " ");
            self.push(&comment(text));
        }
        for line in lines(&comments.below, self.layout) {
            self.gap(true, "");
            self.push(&line);
        }
    }

    fn for_expr(&mut self, each: &'a ForExpr, spread: bool) {
        let (open, pad, close) = if each.key.is_some() { ("{", " ", "}") } else { ("[", "", "]") };
        self.push(open);
        self.indent += usize::from(spread);
        self.gap(spread, pad);
        let depth = self.loop_head(&each.head);
        self.push(" :");
        self.gap(spread && !matches!(each.value.kind, ExprKind::Object(_) | ExprKind::For(_)), " ");
        if let Some(key) = &each.key {
            self.expr(key);
            self.push(" => ");
        }
        self.operand(
            &each.value,
            if each.groups && matches!(each.value.kind, ExprKind::Number(_)) { ALWAYS_PARENTHESES } else { 0 },
        );
        self.push(if each.groups { "..." } else { "" });
        if let Some(condition) = &each.condition {
            self.gap(spread, " ");
            self.push("if ");
            self.expr(condition);
        }
        self.bound.truncate(depth);
        self.indent -= usize::from(spread);
        self.gap(spread, pad);
        self.push(close);
    }

    /// Binds the loop's names, and returns the length to cut `bound` back to.
    fn loop_head(&mut self, head: &'a Loop) -> usize {
        self.push(&format!("for {} in ", head.names().collect::<Vec<_>>().join(", ")));
        self.operand(&head.collection, 1);
        let depth = self.bound.len();
        self.bound.extend(head.names());
        depth
    }

    fn template(&mut self, parts: &'a [Part], escape: fn(&str) -> String) {
        let layout = std::mem::replace(&mut self.layout, Layout::Flat);
        self.parts(parts, escape, false);
        if let [Part::Value(_)] = parts {
            // A lone interpolation would keep its type instead of becoming a string.
            self.push("${\"\"}");
        }
        self.layout = layout;
    }

    fn parts(&mut self, parts: &'a [Part], escape: fn(&str) -> String, is_followed: bool) {
        for (index, part) in parts.iter().enumerate() {
            match part {
                Part::Text(text) => {
                    // A `$` or `%` just before a sequence that starts with the same character would escape it.
                    let sign = match parts.get(index + 1) {
                        Some(Part::Value(_)) => Some('$'),
                        next => (is_followed || next.is_some()).then_some('%'),
                    };
                    let safe = text.trim_end_matches(|character| Some(character) == sign);
                    self.push(&escape(safe));
                    if let Some(signs) = text.get(safe.len()..).filter(|signs| !signs.is_empty()) {
                        self.push(&format!("${{\"{signs}\"}}"));
                    }
                }
                Part::Value(value) => self.interpolation(value),
                Part::If { condition, then, otherwise } => {
                    self.push("%{if ");
                    self.expr(condition);
                    self.push("}");
                    self.parts(then, escape, true);
                    if !otherwise.is_empty() {
                        self.push("%{else}");
                        self.parts(otherwise, escape, true);
                    }
                    self.push("%{endif}");
                }
                Part::For { head, body } => {
                    self.push("%{");
                    let depth = self.loop_head(head);
                    self.push("}");
                    self.parts(body, escape, true);
                    self.bound.truncate(depth);
                    self.push("%{endfor}");
                }
            }
        }
    }

    fn interpolation(&mut self, expr: &'a Expr) {
        self.push("${");
        self.expr(expr);
        self.push("}");
    }
}
