//! Expressions.

use oxc_ast::ast;

use super::lowering::{self, Lowering};
use crate::synth::syntax::tree::{
    Argument, Binary, Collection, Entry, Expr, Kind, Member, Piece, Role, Statement, Unary,
};

impl Lowering {
    pub(super) fn expression(&mut self, expression: &ast::Expression) -> Expr {
        use ast::Expression as Source;
        let expression = expression.get_inner_expression();
        let span = self.span(expression);
        let kind = match expression {
            Source::BooleanLiteral(it) => Kind::Bool(it.value),
            Source::NullLiteral(_) => Kind::Null,
            Source::NumericLiteral(it) => Kind::Number(it.value),
            Source::StringLiteral(it) if it.lone_surrogates => Kind::unsupported("half of a surrogate pair"),
            Source::StringLiteral(it) => Kind::Text(it.value.to_string()),
            Source::TemplateLiteral(it) => self.template(it, false),
            Source::TaggedTemplateExpression(it) => self.tagged(it),
            Source::RegExpLiteral(it) => {
                let parts = [it.regex.pattern.text.to_string(), it.regex.flags.to_string()];
                Kind::standard("RegExp").at(span).called_with(parts.map(|part| Kind::Text(part).at(span))).kind
            }
            Source::Identifier(it) if it.name == "undefined" => Kind::Undefined,
            Source::Identifier(it) => {
                self.used.insert(it.name.to_string());
                Kind::Name(it.name.to_string())
            }
            Source::ThisExpression(_) => Kind::Name("this".to_owned()),
            Source::Super(_) => Kind::Super,
            Source::ImportMeta(_) => Kind::Name("import.meta".to_owned()),
            Source::ArrayExpression(it) => {
                let item = |item: &ast::ArrayExpressionElement| match item {
                    ast::ArrayExpressionElement::SpreadElement(it) => Argument::Spread(self.expression(&it.argument)),
                    _ => Argument::Plain(self.or_undefined(item.as_expression(), span)),
                };
                Kind::Collection(Collection::List, it.elements.iter().map(item).collect())
            }
            Source::ObjectExpression(it) => Kind::Map(it.properties.iter().map(|entry| self.entry(entry)).collect()),
            Source::FunctionExpression(it) => match (self.function(it).at(span), &it.id) {
                // A named function expression can call itself by that name, which is not visible outside it.
                (function, Some(id)) => {
                    let named = Kind::Assign(lowering::local(&id.name), Box::new(function)).at(span);
                    lowering::called_at_once(vec![Statement::Return(named)], span)
                }
                (function, None) => function.kind,
            },
            Source::ArrowFunctionExpression(it) => self.arrow(it),
            Source::ClassExpression(it) => self.class(it),
            Source::CallExpression(it) => self.call(it),
            Source::NewExpression(it) => Kind::New(self.boxed(&it.callee), self.arguments(&it.arguments)),
            Source::ChainExpression(it) => Kind::Chain(Box::new(match &it.expression {
                ast::ChainElement::CallExpression(call) => self.call(call).at(span),
                ast::ChainElement::TSNonNullExpression(it) => self.expression(&it.expression),
                other => other.as_member_expression().map_or(Kind::Undefined.at(span), |member| self.member(member)),
            })),
            Source::ConditionalExpression(it) => {
                Kind::Conditional(Box::new([&it.test, &it.consequent, &it.alternate].map(|it| self.expression(it))))
            }
            Source::BinaryExpression(it) => self.binary(it.operator.as_str(), &it.left, &it.right),
            Source::LogicalExpression(it) => self.binary(it.operator.as_str(), &it.left, &it.right),
            Source::UnaryExpression(it) => self.unary(it),
            Source::AssignmentExpression(it) => {
                let (target, operand) = (self.target(&it.left), self.boxed(&it.right));
                match it.operator.as_str().strip_suffix('=').and_then(operator) {
                    Some(operator) => Kind::Update { target, operator, operand, gives_old: false },
                    None => Kind::Assign(target, operand),
                }
            }
            // `++` converts a string to a number. Subtracting -1 does that too, but adding 1 would not.
            Source::UpdateExpression(it) => Kind::Update {
                target: self.simple_target(&it.argument),
                operator: Binary::Subtract,
                operand: Box::new(Kind::Number(if it.operator.as_str() == "++" { -1.0 } else { 1.0 }).at(span)),
                gives_old: !it.prefix,
            },
            Source::SequenceExpression(it) => {
                Kind::Series(it.expressions.iter().map(|it| self.expression(it)).collect())
            }
            Source::AwaitExpression(it) => Kind::Await(self.boxed(&it.argument)),
            Source::YieldExpression(it) => {
                let value = self.or_undefined(it.argument.as_ref(), span);
                Kind::Yield(Box::new(if it.delegate { Argument::Spread(value) } else { Argument::Plain(value) }))
            }
            Source::ImportExpression(it) => {
                let module = self.import_of(&it.source).at(span);
                Kind::standard("Promise").at(span).member("resolve").called_with([module]).kind
            }
            Source::BigIntLiteral(_) => Kind::unsupported("a BigInt"),
            _ => expression.as_member_expression().map_or(Kind::unsupported("this syntax"), |it| self.member(it).kind),
        };
        kind.at(span)
    }

    pub(super) fn member(&mut self, member: &ast::MemberExpression) -> Expr {
        use ast::MemberExpression as Source;
        let object = self.link(member.object(), member.optional());
        let kind = match member {
            Source::StaticMemberExpression(it) => Kind::Member(object, it.property.name.to_string()),
            Source::PrivateFieldExpression(it) => Kind::Member(object, format!("#{}", it.field.name)),
            Source::ComputedMemberExpression(it) => Kind::Index(object, self.boxed(&it.expression)),
        };
        kind.at(self.span(member))
    }

    pub(super) fn key(&mut self, key: &ast::PropertyKey) -> Expr {
        match key {
            ast::PropertyKey::StaticIdentifier(it) => Kind::Text(it.name.to_string()).at(self.span(key)),
            ast::PropertyKey::PrivateIdentifier(it) => Kind::Text(format!("#{}", it.name)).at(self.span(key)),
            _ => self.or_undefined(key.as_expression(), self.span(key)),
        }
    }

    fn boxed(&mut self, expression: &ast::Expression) -> Box<Expr> {
        Box::new(self.expression(expression))
    }

    fn link(&mut self, expression: &ast::Expression, is_optional: bool) -> Box<Expr> {
        let lowered = self.boxed(expression);
        if is_optional { Box::new(Kind::Optional(lowered).at(self.span(expression))) } else { lowered }
    }

    fn entry(&mut self, entry: &ast::ObjectPropertyKind) -> Entry {
        match entry {
            ast::ObjectPropertyKind::SpreadProperty(it) => Entry::Spread(self.expression(&it.argument)),
            ast::ObjectPropertyKind::ObjectProperty(it) if it.kind == ast::PropertyKind::Init => {
                Entry::Pair(self.key(&it.key), self.expression(&it.value))
            }
            ast::ObjectPropertyKind::ObjectProperty(it) => Entry::Accessor(Box::new(Member {
                name: self.key(&it.key),
                role: if it.kind == ast::PropertyKind::Get { Role::Getter } else { Role::Setter },
                is_static: false,
                value: self.expression(&it.value),
            })),
        }
    }

    fn call(&mut self, call: &ast::CallExpression) -> Kind {
        match call.arguments.first().and_then(ast::Argument::as_expression) {
            Some(source) if call.callee.is_specific_id("require") => self.import_of(source),
            _ => Kind::Call(self.link(&call.callee, call.optional), self.arguments(&call.arguments)),
        }
    }

    fn import_of(&mut self, source: &ast::Expression) -> Kind {
        match source {
            ast::Expression::StringLiteral(name) => self.import(name).kind,
            _ => Kind::Import(self.boxed(source)),
        }
    }

    fn arguments(&mut self, arguments: &[ast::Argument]) -> Vec<Argument> {
        let argument = |argument: &ast::Argument| match argument {
            ast::Argument::SpreadElement(it) => Argument::Spread(self.expression(&it.argument)),
            _ => Argument::Plain(self.or_undefined(argument.as_expression(), self.span(argument))),
        };
        arguments.iter().map(argument).collect()
    }

    fn template(&mut self, template: &ast::TemplateLiteral, is_raw: bool) -> Kind {
        let mut values = template.expressions.iter();
        let mut pieces = Vec::new();
        for element in &template.quasis {
            pieces.push(Piece::Text(text_of(element, is_raw)));
            let value = values.next().map(|value| self.expression(value));
            pieces.extend(value.map(|value| Piece::Value { value, format: Vec::new() }));
        }
        Kind::Template(pieces)
    }

    fn tagged(&mut self, tagged: &ast::TaggedTemplateExpression) -> Kind {
        if tagged.tag.is_specific_member_access("String", "raw") {
            return self.template(&tagged.quasi, true);
        }
        let span = self.span(tagged);
        let texts = tagged.quasi.quasis.iter().map(|it| Argument::Plain(Kind::Text(text_of(it, false)).at(span)));
        let texts = Kind::Collection(Collection::List, texts.collect()).at(span);
        let tag = self.expression(&tagged.tag);
        tag.called_with(std::iter::once(texts).chain(tagged.quasi.expressions.iter().map(|it| self.expression(it))))
            .kind
    }

    fn unary(&mut self, unary: &ast::UnaryExpression) -> Kind {
        let operand = self.boxed(&unary.argument);
        let operator = match unary.operator.as_str() {
            "!" => Unary::Not,
            "-" => Unary::Negate,
            "+" => Unary::Plus,
            "~" => Unary::Invert,
            "typeof" => Unary::TypeOf,
            "delete" => return Kind::Delete(operand),
            _ => return Kind::Series(vec![*operand, Kind::Undefined.at(self.span(unary))]),
        };
        Kind::Unary(operator, operand)
    }

    fn binary(&mut self, spelling: &str, left: &ast::Expression, right: &ast::Expression) -> Kind {
        let (left, right) = (self.boxed(left), self.boxed(right));
        operator(spelling).map_or(Kind::unsupported("this operator"), |operator| Kind::Binary(operator, left, right))
    }
}

fn text_of(element: &ast::TemplateElement, is_raw: bool) -> String {
    element.value.cooked.filter(|_| !is_raw).unwrap_or(element.value.raw).to_string()
}

fn operator(spelling: &str) -> Option<Binary> {
    Some(match spelling {
        "===" => Binary::Same,
        "!==" => Binary::NotSame,
        ">>>" => Binary::ShiftRightUnsigned,
        "instanceof" => Binary::InstanceOf,
        "&&" => Binary::And,
        "||" => Binary::Or,
        "??" => Binary::Coalesce,
        _ => return Binary::spelled(spelling),
    })
}
