//! Strings, templates, and expressions that stay HCL.

use super::{Context, Unfaithful};
use crate::codegen::generator::Generator;
use crate::codegen::program::{Piece, Text, Value};
use crate::codegen::scope::Meaning;
use crate::config::{Expr, ExprKind, Part, Reference};
use crate::hcl::write::{Layout, Written, escape_template, expression, json_template};
use crate::schema::Type;

/// Text as it must be handed to the library for Terraform to read the same characters.
pub fn escape(text: &str, context: Context) -> String {
    match context {
        Context::Literal => text.to_owned(),
        Context::Json => escape_template(text),
        // The library escapes line breaks and `${` here, and nothing else.
        Context::Source => text.replace('\\', "\\\\").replace('"', "\\\"").replace('\r', "\\r").replace("%{", "%%{"),
    }
}

impl Generator<'_> {
    pub(super) fn template(&mut self, parts: &[Part], context: Context) -> Result<Text, Unfaithful> {
        // Alone, an interpolation would keep its type instead of becoming a string.
        let [_, _, ..] = parts else { return Err(Unfaithful) };
        let mut text = Text::default();
        for part in parts {
            match (part, text.pieces.last()) {
                (Part::Text(literal), _) => text.push_literal(&escape(literal, context)),
                (Part::Value(_), Some(Piece::Literal(before))) if before.ends_with('$') => return Err(Unfaithful),
                (Part::Value(value), _) => {
                    let option = self.as_option(value, &Type::String).filter(|_| context == Context::Json);
                    text.push_value(
                        option.map_or_else(|| Ok(self.token(value, &Type::String)?.cast(&Type::String)), Ok)?,
                    );
                }
                (Part::If { .. } | Part::For { .. }, _) => return Err(Unfaithful),
            }
        }
        if context == Context::Json && tokens_in_interpolation(&text).any(|is_inside| is_inside) {
            return Err(Unfaithful);
        }
        Ok(text)
    }

    /// An expression as HCL in a JSON string. What it refers to is interpolated as code, where the library gets that right.
    pub(super) fn raw(&self, expr: &Expr) -> Text {
        let is_template = matches!(expr.kind, ExprKind::Text(_) | ExprKind::Template(_));
        let written = json_template(expr, Layout::Spread);
        let with_tokens = Some(self.splice(&written, true))
            .filter(|text| !is_template && tokens_in_interpolation(text).all(|is_inside| is_inside));
        Text { indentable: !is_template, ..with_tokens.unwrap_or_else(|| self.splice(&written, false)) }
    }

    /// An expression as HCL, to be pasted into another's source.
    pub(super) fn raw_source(&self, expr: &Expr) -> Text {
        Text { indentable: true, ..self.splice(&expression(expr, Layout::Spread), true) }
    }

    /// An expression as HCL in a JSON string, with no token in it.
    pub(in crate::codegen) fn without_tokens(&self, expr: &Expr) -> Text {
        self.splice(&json_template(expr, Layout::Flat), false)
    }

    /// An address as a plain string.
    pub(in crate::codegen) fn address(&self, expr: &Expr) -> Text {
        self.splice(&expression(expr, Layout::Flat), false)
    }

    /// Replaces the names in HCL source with what they are called in the stack.
    fn splice(&self, written: &Written<'_>, as_tokens: bool) -> Text {
        let mut text = Text::default();
        let mut done = 0;
        for (offset, name) in &written.names {
            let ExprKind::Name(root, steps) = &name.kind else { continue };
            text.push_literal(written.text.get(done..*offset).unwrap_or_default());
            done = *offset;
            match (self.scope.meaning(root), Reference::of(root, steps)) {
                (Some(Meaning::Each(_)), _) => {
                    text.push_literal("each");
                    done += root.len();
                }
                (None, Reference::Declared(address, _)) if as_tokens || self.interface.is_some() => {
                    let Some(construct) = self.constructs.get(&address).copied().map(Value::Variable) else { continue };
                    let spelled = address.to_string();
                    if !as_tokens {
                        // In a reusable class, a variable is a local value.
                        let prefix = spelled.strip_suffix(address.name()).filter(|_| root != "var");
                        text.push_literal(prefix.unwrap_or("local."));
                    }
                    text.push_value(construct.member(if as_tokens { "fqn" } else { "friendlyUniqueId" }));
                    done += spelled.len() + if root == "resource" { "resource.".len() } else { 0 };
                }
                _ => {}
            }
        }
        text.push_literal(written.text.get(done..).unwrap_or_default());
        text
    }
}

/// Whether the library takes each token to be inside `${ }`, and so leaves out its own. It does not count brackets.
fn tokens_in_interpolation(text: &Text) -> impl Iterator<Item = bool> {
    let mut is_inside = false;
    text.pieces.iter().filter_map(move |piece| match piece {
        Piece::Value(_) => Some(is_inside),
        Piece::Literal(literal) => {
            let (opened, closed) = (literal.rfind("${"), literal.rfind('}'));
            is_inside = if opened == closed { is_inside } else { opened > closed };
            None
        }
    })
}
