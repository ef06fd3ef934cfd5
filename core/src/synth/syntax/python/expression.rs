//! Expressions.

use ruff_python_ast as ast;

use super::lowering::Lowering;
use crate::source::Span;
use crate::synth::syntax::tree::{
    Argument, Binary, Clause, Collection, Comprehension, Entry, Expr, Kind, Level, Pattern, Piece, Statement, Unary,
};

pub const NO_OPERATOR: Kind = Kind::unsupported("this operator");

impl Lowering {
    pub(super) fn expression(&mut self, expression: &ast::Expr) -> Expr {
        use ast::Expr as Source;
        let span = self.span(expression);
        let kind = match expression {
            Source::NoneLiteral(_) => Kind::Undefined,
            Source::EllipsisLiteral(_) => Kind::standard("Ellipsis"),
            Source::BooleanLiteral(it) => Kind::Bool(it.value),
            Source::NumberLiteral(it) => match &it.value {
                ast::Number::Int(it) => {
                    it.as_i64().map_or(Kind::unsupported("an integer of over 63 bits"), Kind::Integer)
                }
                ast::Number::Float(it) => Kind::Number(*it),
                ast::Number::Complex { .. } => Kind::unsupported("a complex number"),
            },
            Source::StringLiteral(it) => Kind::Text(it.value.to_str().to_owned()),
            Source::BytesLiteral(it) => Kind::Bytes(it.value.bytes().collect()),
            Source::FString(it) => {
                let part = |part: &ast::FStringPart| match part {
                    ast::FStringPart::Literal(text) => vec![Piece::Text(text.value.to_string())],
                    ast::FStringPart::FString(it) => self.pieces(&it.elements),
                };
                Kind::Template(it.value.iter().flat_map(part).collect())
            }
            Source::Name(it) => Kind::Name(self.spelled(&it.id)),
            Source::Attribute(it) => Kind::Member(self.boxed(&it.value), self.spelled(&it.attr)),
            Source::Subscript(it) => match &*it.slice {
                Source::Slice(range) => {
                    let parts =
                        [Some(&*it.value), range.lower.as_deref(), range.upper.as_deref(), range.step.as_deref()];
                    Kind::Slice(Box::new(parts.map(|part| self.or_none(part, span))))
                }
                index => Kind::Index(self.boxed(&it.value), self.boxed(index)),
            },
            Source::Call(it) if it.func.as_name_expr().is_some_and(|name| name.id == "super") => {
                match it
                    .arguments
                    .args
                    .first()
                    .map(|class| class.as_name_expr().map(|name| name.id.trim_start_matches('_')))
                {
                    Some(named) if named != Some(&self.class) => Kind::unsupported("super() of another class"),
                    _ => Kind::Super,
                }
            }
            Source::Call(it) => Kind::Call(self.boxed(&it.func), self.arguments(&it.arguments)),
            Source::List(it) => Kind::Collection(Collection::List, self.items(&it.elts)),
            Source::Tuple(it) => Kind::Collection(Collection::Tuple, self.items(&it.elts)),
            Source::Set(it) => Kind::Collection(Collection::Set, self.items(&it.elts)),
            Source::Dict(it) => {
                let entry = |item: &ast::DictItem| match &item.key {
                    Some(key) => Entry::Pair(self.expression(key), self.expression(&item.value)),
                    None => Entry::Spread(self.expression(&item.value)),
                };
                Kind::Map(it.items.iter().map(entry).collect())
            }
            Source::ListComp(it) => self.comprehension(Collection::List, None, &it.elt, &it.generators),
            Source::SetComp(it) => self.comprehension(Collection::Set, None, &it.elt, &it.generators),
            Source::Generator(it) => self.comprehension(Collection::Iterator, None, &it.elt, &it.generators),
            Source::DictComp(it) if it.key.is_some() => {
                self.comprehension(Collection::List, it.key.as_deref(), &it.value, &it.generators)
            }
            Source::Lambda(it) => self.function("<lambda>", it.parameters.as_deref(), |this| {
                vec![Statement::Return(this.expression(&it.body))]
            }),
            Source::If(it) => {
                Kind::Conditional(Box::new([&it.test, &it.body, &it.orelse].map(|it| self.expression(it))))
            }
            Source::Named(it) => {
                // `:=` sets a variable outside the comprehension that it is in.
                let target = match self.target(&it.target) {
                    Pattern::Variable(name, Level::Innermost) => Pattern::Variable(name, Level::Function),
                    other => other,
                };
                Kind::Assign(target, self.boxed(&it.value))
            }
            Source::BoolOp(it) => {
                let operator = if it.op.is_and() { Binary::And } else { Binary::Or };
                let join = |left, right| Kind::Binary(operator, Box::new(left), Box::new(right)).at(span);
                it.values.iter().map(|it| self.expression(it)).reduce(join).map_or(Kind::Undefined, |it| it.kind)
            }
            Source::BinOp(it) => {
                let (left, right) = (self.boxed(&it.left), self.boxed(&it.right));
                operator(it.op.as_str()).map_or(NO_OPERATOR, |operator| Kind::Binary(operator, left, right))
            }
            Source::UnaryOp(it) => {
                let operator = match it.op {
                    ast::UnaryOp::Not => Unary::Not,
                    ast::UnaryOp::USub => Unary::Negate,
                    ast::UnaryOp::UAdd => Unary::Plus,
                    ast::UnaryOp::Invert => Unary::Invert,
                };
                Kind::Unary(operator, self.boxed(&it.operand))
            }
            Source::Compare(it) => {
                let first = self.boxed(&it.left);
                let steps = it.ops.iter().zip(&it.comparators);
                let steps = steps.map(|(op, right)| Some((operator(op.as_str())?, self.expression(right))));
                steps.collect::<Option<_>>().map_or(NO_OPERATOR, |steps| Kind::Comparisons(first, steps))
            }
            Source::Await(it) => Kind::Await(self.boxed(&it.value)),
            Source::Yield(it) => {
                self.function.yields = true;
                Kind::Yield(Box::new(Argument::Plain(self.or_none(it.value.as_deref(), span))))
            }
            Source::YieldFrom(it) => {
                self.function.yields = true;
                Kind::Yield(Box::new(Argument::Spread(self.expression(&it.value))))
            }
            _ => Kind::unsupported("this syntax"),
        };
        kind.at(span)
    }

    pub(super) fn boxed(&mut self, expression: &ast::Expr) -> Box<Expr> {
        Box::new(self.expression(expression))
    }

    pub(super) fn or_none(&mut self, expression: Option<&ast::Expr>, span: Span) -> Expr {
        expression.map_or(Kind::Undefined.at(span), |expression| self.expression(expression))
    }

    fn items(&mut self, items: &[ast::Expr]) -> Vec<Argument> {
        let item = |item: &ast::Expr| match item {
            ast::Expr::Starred(it) => Argument::Spread(self.expression(&it.value)),
            _ => Argument::Plain(self.expression(item)),
        };
        items.iter().map(item).collect()
    }

    fn arguments(&mut self, arguments: &ast::Arguments) -> Vec<Argument> {
        let mut lowered = self.items(&arguments.args);
        lowered.extend(arguments.keywords.iter().map(|keyword| match &keyword.arg {
            Some(name) => Argument::Keyword(name.to_string(), self.expression(&keyword.value)),
            None => Argument::SpreadKeywords(self.expression(&keyword.value)),
        }));
        lowered
    }

    fn pieces(&mut self, elements: &ast::InterpolatedStringElements) -> Vec<Piece> {
        let mut pieces = Vec::new();
        for element in elements {
            let it = match element {
                ast::InterpolatedStringElement::Interpolation(it) => it,
                ast::InterpolatedStringElement::Literal(text) => {
                    pieces.push(Piece::Text(text.value.to_string()));
                    continue;
                }
            };
            pieces.extend(it.debug_text.as_ref().map(|text| Piece::Text(text.as_str().to_owned())));
            let conversion = match it.conversion {
                ast::ConversionFlag::None => (it.debug_text.is_some() && it.format_spec.is_none()).then_some("repr"),
                ast::ConversionFlag::Str => Some("str"),
                ast::ConversionFlag::Repr => Some("repr"),
                ast::ConversionFlag::Ascii => Some("ascii"),
            };
            let value = self.expression(&it.expression);
            let value = match conversion {
                Some(function) => Kind::standard(function).at(value.span).called_with([value]),
                None => value,
            };
            let format = it.format_spec.as_ref().map(|format| self.pieces(&format.elements)).unwrap_or_default();
            pieces.push(Piece::Value { value, format });
        }
        pieces
    }

    fn comprehension(
        &mut self,
        collection: Collection,
        key: Option<&ast::Expr>,
        value: &ast::Expr,
        clauses: &[ast::Comprehension],
    ) -> Kind {
        let clause = |clause: &ast::Comprehension| Clause {
            binding: self.target(&clause.target),
            items: self.expression(&clause.iter),
            conditions: clause.ifs.iter().map(|condition| self.expression(condition)).collect(),
        };
        let clauses = clauses.iter().map(clause).collect();
        let (key, value) = (key.map(|key| self.expression(key)), self.expression(value));
        Kind::Comprehension(Box::new(Comprehension { collection, key, value, clauses }))
    }
}

pub fn operator(spelling: &str) -> Option<Binary> {
    Some(match spelling {
        "//" => Binary::FloorDivide,
        "is" => Binary::Same,
        "is not" => Binary::NotSame,
        "not in" => Binary::NotIn,
        _ => return Binary::spelled(spelling),
    })
}
