//! Evaluates constant expressions, for the places where JSON allows only a literal value.

use super::{BinaryOperator, Element, Entry, Expr, ExprKind, Number, Part, UnaryOperator};

impl Expr {
    /// The same value as a literal, if it can be evaluated exactly.
    pub fn constant(&self) -> Option<Self> {
        let kind = match &self.kind {
            ExprKind::Null | ExprKind::Bool(_) | ExprKind::Number(_) | ExprKind::Text(_) => self.kind.clone(),
            ExprKind::Tuple(elements) => ExprKind::Tuple(elements.iter().map(element).collect::<Option<_>>()?),
            ExprKind::Object(entries) => ExprKind::Object(entries.iter().map(entry).collect::<Option<_>>()?),
            ExprKind::Template(parts) => ExprKind::Text(parts.iter().map(part).collect::<Option<_>>()?),
            ExprKind::Unary(UnaryOperator::Not, operand) => ExprKind::Bool(!truth(operand)?),
            ExprKind::Unary(UnaryOperator::Negate, operand) => {
                ExprKind::Number(integer(operand)?.checked_neg()?.into())
            }
            ExprKind::Binary(left, BinaryOperator::And, right) => ExprKind::Bool(truth(left)? & truth(right)?),
            ExprKind::Binary(left, BinaryOperator::Or, right) => ExprKind::Bool(truth(left)? | truth(right)?),
            ExprKind::Binary(left, operator, right) => arithmetic(integer(left)?, *operator, integer(right)?)?,
            _ => return None,
        };
        Some(Self::new(kind, self.span))
    }

    /// Converts a literal to a string, as Terraform does where it expects one.
    pub fn coerce_to_string(&mut self) {
        if self.as_text().is_none()
            && let Some(text) = self.literal_as_string()
        {
            self.kind = ExprKind::Text(text);
        }
    }

    /// Converts a string that spells a number exactly as Terraform would write it.
    pub fn coerce_to_number(&mut self) {
        if let Some(number) = self
            .as_text()
            .and_then(|text| Number::parse(text).filter(|number| number.as_str() == text && number.fits_double()))
        {
            self.kind = ExprKind::Number(number);
        }
    }

    pub fn coerce_to_bool(&mut self) {
        if let Some(flag) = self.as_text().and_then(|text| text.parse().ok()) {
            self.kind = ExprKind::Bool(flag);
        }
    }

    /// The string that Terraform converts a literal to.
    pub fn literal_as_string(&self) -> Option<String> {
        match &self.kind {
            ExprKind::Text(text) => Some(text.clone()),
            ExprKind::Number(number) => Some(number.to_string()),
            ExprKind::Bool(value) => Some(value.to_string()),
            _ => None,
        }
    }
}

fn element(element: &Element) -> Option<Element> {
    Some(Element { value: element.value.constant()?, comments: element.comments.clone() })
}

fn entry(entry: &Entry) -> Option<Entry> {
    let key = Expr::text(entry.key.constant()?.literal_as_string()?, entry.key.span);
    Some(Entry { key, value: entry.value.constant()?, comments: entry.comments.clone() })
}

fn part(part: &Part) -> Option<String> {
    match part {
        Part::Text(text) => Some(text.clone()),
        Part::Value(value) => value.constant()?.literal_as_string(),
        Part::If { .. } | Part::For { .. } => None,
    }
}

fn truth(expr: &Expr) -> Option<bool> {
    match expr.constant()?.kind {
        ExprKind::Bool(value) => Some(value),
        _ => None,
    }
}

fn integer(expr: &Expr) -> Option<i128> {
    match expr.constant()?.kind {
        ExprKind::Number(number) => number.as_str().parse().ok(),
        _ => None,
    }
}

fn arithmetic(left: i128, operator: BinaryOperator, right: i128) -> Option<ExprKind> {
    let result = match operator {
        BinaryOperator::Plus => left.checked_add(right),
        BinaryOperator::Minus => left.checked_sub(right),
        BinaryOperator::Mul => left.checked_mul(right),
        BinaryOperator::Div => left.checked_div(right).filter(|_| left.checked_rem(right) == Some(0)),
        BinaryOperator::Mod => left.checked_rem(right),
        _ => None,
    };
    Some(ExprKind::Number(result?.into()))
}
