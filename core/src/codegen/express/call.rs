//! Functions and operators: `Fn` and `Op`.

use super::{Context, Kind, Token, Unfaithful};
use crate::cdk::{Library, surface};
use crate::codegen::generator::Generator;
use crate::codegen::program::Value;
use crate::config::{BinaryOperator, Call, Element, Expr, ExprKind, UnaryOperator};
use crate::schema::Type;

impl Generator<'_> {
    pub(super) fn call(&mut self, call: &Call) -> Result<Token, Unfaithful> {
        if call.expands {
            return Err(Unfaithful);
        }
        if let ["provider", provider, name] = call.name.split("::").collect::<Vec<_>>().as_slice()
            && surface::has(self.library, "TerraformProviderFunction")
        {
            let arguments = [
                Value::text(provider),
                Value::text(name),
                Value::List(self.list(&call.arguments, &Type::Any, Context::Source)?),
            ];
            return Ok(Token::new(Value::library("TerraformProviderFunction", "invoke", arguments), Kind::Resolvable));
        }

        let function = surface::function(self.library, &call.name, call.arguments.len()).ok_or(Unfaithful)?;
        let fixed = function.parameters.len() - usize::from(function.is_variadic);
        let (named, rest) = call.arguments.split_at_checked(fixed).ok_or(Unfaithful)?;
        let mut arguments = Vec::with_capacity(function.parameters.len());
        for (Element { value, comments }, parameter) in named.iter().zip(&function.parameters) {
            self.floating.absorb(comments);
            let lowered = self.item(value, parameter, Context::Source)?;
            arguments.push(if call.name == "lookup" && arguments.len() == 2 {
                self.truthy(value, lowered)
            } else {
                lowered
            });
        }
        if let (true, Some(Type::List(element))) = (function.is_variadic, function.parameters.last()) {
            arguments.push(Value::List(self.list(rest, element, Context::Source)?));
        }
        let kind = Kind::standing_for(&function.returns).unwrap_or(Kind::AnyString);
        Ok(Token::new(Value::library("Fn", &function.method, arguments), kind))
    }

    pub(super) fn unary(&mut self, operator: UnaryOperator, operand: &Expr) -> Result<Token, Unfaithful> {
        let (method, kind) =
            if operator == UnaryOperator::Not { ("not", Kind::Resolvable) } else { ("negate", Kind::Number) };
        Ok(Token::new(Value::library("Op", method, [self.operand(operand)?]), kind))
    }

    pub(super) fn binary(&mut self, left: &Expr, operator: BinaryOperator, right: &Expr) -> Result<Token, Unfaithful> {
        let (method, kind) = match operator {
            BinaryOperator::Plus => ("add", Kind::Number),
            BinaryOperator::Minus => ("sub", Kind::Number),
            BinaryOperator::Mul => ("mul", Kind::Number),
            BinaryOperator::Div => ("div", Kind::Number),
            BinaryOperator::Mod => ("mod", Kind::Number),
            BinaryOperator::Eq => ("eq", Kind::Resolvable),
            BinaryOperator::NotEq => ("neq", Kind::Resolvable),
            BinaryOperator::Less => ("lt", Kind::Resolvable),
            BinaryOperator::LessEq => ("lte", Kind::Resolvable),
            BinaryOperator::Greater => ("gt", Kind::Resolvable),
            BinaryOperator::GreaterEq => ("gte", Kind::Resolvable),
            BinaryOperator::And => ("and", Kind::Resolvable),
            BinaryOperator::Or => ("or", Kind::Resolvable),
        };
        // cdktf takes a subtraction of zero for a negation, however the zero is wrapped.
        let is_zero = matches!(&right.kind, ExprKind::Number(number) if number.as_str() == "0");
        if self.library == Library::Cdktf && operator == BinaryOperator::Minus && is_zero {
            return Err(Unfaithful);
        }
        let (first, second) = (self.operand(left)?, self.operand(right)?);
        let second = if self.library == Library::Cdktf { self.truthy(right, second) } else { second };
        Ok(Token::new(Value::library("Op", method, [first, second]), kind))
    }

    /// Wraps a value that JavaScript counts as false, where the library would take it for a missing argument.
    fn truthy(&self, expr: &Expr, lowered: Value) -> Value {
        match &expr.kind {
            ExprKind::Text(text) if text.is_empty() => Value::library("Fn", "rawString", [lowered]),
            ExprKind::Bool(false) => Value::library("Token", "asAny", [lowered]),
            ExprKind::Number(number) if number.as_str() == "0" => Value::library("Token", "asAny", [lowered]),
            _ => lowered,
        }
    }
}
