//! Functions and operators: `Fn` and `Op`.

use super::context::{Context, Unfaithful};
use super::token::{Token, TokenKind};
use super::value::Expressions;
use crate::cdk::{Library, surface};
use crate::codegen::program::Value;
use crate::config::{BinaryOperator, Call, Element, Expr, ExprKind, UnaryOperator};
use crate::schema::Type;

impl Expressions<'_> {
    pub(super) fn call(&mut self, call: &Call) -> Result<Token, Unfaithful> {
        if call.expands {
            return Err(Unfaithful);
        }
        let library = self.symbols.library;
        if let Some((provider, name)) = provider_function(&call.name)
            && surface::has(library, "TerraformProviderFunction")
        {
            let arguments = Value::List(self.list(&call.arguments, &Type::Any, Context::Source)?);
            let arguments = [Value::text(provider), Value::text(name), arguments];
            return Ok(Token::new(
                Value::library("TerraformProviderFunction", "invoke", arguments),
                TokenKind::Resolvable,
            ));
        }

        let function = surface::function(library, &call.name, call.arguments.len()).ok_or(Unfaithful)?;
        let fixed_count = function.parameters.len() - usize::from(function.is_variadic);
        let (fixed, rest) = call.arguments.split_at_checked(fixed_count).ok_or(Unfaithful)?;
        let mut arguments = Vec::with_capacity(function.parameters.len());
        for (Element { value, comments }, parameter) in fixed.iter().zip(&function.parameters) {
            self.emitter.defer_comments(comments);
            let lowered = self.item(value, parameter, Context::Source)?;
            let is_default_of_lookup = call.name == "lookup" && arguments.len() == 2;
            arguments.push(if is_default_of_lookup { truthy(value, lowered) } else { lowered });
        }
        if let (true, Some(Type::List(element))) = (function.is_variadic, function.parameters.last()) {
            arguments.push(Value::List(self.list(rest, element, Context::Source)?));
        }
        let kind = TokenKind::for_type(&function.returns).unwrap_or(TokenKind::AnyString);
        Ok(Token::new(Value::library("Fn", function.method.as_str(), arguments), kind))
    }

    pub(super) fn unary(&mut self, operator: UnaryOperator, operand: &Expr) -> Result<Token, Unfaithful> {
        let (method, kind) =
            if operator == UnaryOperator::Not { ("not", TokenKind::Resolvable) } else { ("negate", TokenKind::Number) };
        Ok(Token::new(Value::library("Op", method, [self.operand(operand)?]), kind))
    }

    pub(super) fn binary(&mut self, left: &Expr, operator: BinaryOperator, right: &Expr) -> Result<Token, Unfaithful> {
        let (method, kind) = match operator {
            BinaryOperator::Plus => ("add", TokenKind::Number),
            BinaryOperator::Minus => ("sub", TokenKind::Number),
            BinaryOperator::Mul => ("mul", TokenKind::Number),
            BinaryOperator::Div => ("div", TokenKind::Number),
            BinaryOperator::Mod => ("mod", TokenKind::Number),
            BinaryOperator::Eq => ("eq", TokenKind::Resolvable),
            BinaryOperator::NotEq => ("neq", TokenKind::Resolvable),
            BinaryOperator::Less => ("lt", TokenKind::Resolvable),
            BinaryOperator::LessEq => ("lte", TokenKind::Resolvable),
            BinaryOperator::Greater => ("gt", TokenKind::Resolvable),
            BinaryOperator::GreaterEq => ("gte", TokenKind::Resolvable),
            BinaryOperator::And => ("and", TokenKind::Resolvable),
            BinaryOperator::Or => ("or", TokenKind::Resolvable),
        };
        let is_cdktf = self.symbols.library == Library::Cdktf;
        // cdktf takes a subtraction of zero for a negation, however the zero is wrapped.
        if is_cdktf && operator == BinaryOperator::Minus && is_zero(right) {
            return Err(Unfaithful);
        }
        let (first, second) = (self.operand(left)?, self.operand(right)?);
        let second = if is_cdktf { truthy(right, second) } else { second };
        Ok(Token::new(Value::library("Op", method, [first, second]), kind))
    }
}

/// The provider and the function in `provider::aws::arn_parse`.
fn provider_function(name: &str) -> Option<(&str, &str)> {
    name.strip_prefix("provider::")?.split_once("::").filter(|(_, function)| !function.contains("::"))
}

/// Wraps a value that JavaScript counts as false, which the library would take for a missing argument.
fn truthy(expr: &Expr, lowered: Value) -> Value {
    match &expr.kind {
        ExprKind::Text(text) if text.is_empty() => Value::library("Fn", "rawString", [lowered]),
        ExprKind::Bool(false) => lowered.into_any_token(),
        _ if is_zero(expr) => lowered.into_any_token(),
        _ => lowered,
    }
}

fn is_zero(expr: &Expr) -> bool {
    matches!(&expr.kind, ExprKind::Number(number) if number.as_str() == "0")
}
