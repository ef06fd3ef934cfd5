//! The fields of a reusable class: one for each output.

use std::collections::BTreeMap;

use super::options::description_of;
use crate::codegen::express::{Context, Expressions, Token, TokenKind};
use crate::codegen::names::Names;
use crate::codegen::program::{Field, StatementKind, Symbol, Type, Value};
use crate::config::{Address, Body, Config, Declaration, Expr, ExprKind};
use crate::schema::{self, naming::snake_case};
use crate::source::Comments;

/// The members that every construct has.
const INHERITED: [&str; 5] = ["constructor", "is_construct", "node", "to_string", "with"];

/// The name of each output's field, by the name of the output.
pub type FieldNames = BTreeMap<String, String>;

pub struct ClassFields {
    pub fields: Vec<Field>,
    pub names: FieldNames,
}

/// An output that becomes a field.
pub struct FieldOutput<'a> {
    field_name: String,
    body: &'a Body,
    value: &'a Expr,
}

impl ClassFields {
    pub fn new(config: &Config, names: &mut Names) -> Self {
        let outputs: Vec<&str> = config.declarations.iter().filter_map(name_of_field_output).collect();
        let field_names = names.distinct(outputs.iter().map(|name| field_candidates(name)));
        Self { fields: Vec::new(), names: outputs.into_iter().map(str::to_owned).zip(field_names).collect() }
    }

    /// `None` for the output that only holds the conditions, which stays an output.
    pub fn output<'a>(&self, name: &str, body: &'a Body) -> Option<FieldOutput<'a>> {
        Some(FieldOutput { field_name: self.names.get(name)?.clone(), body, value: body.value("value")? })
    }

    /// `id` is the ID of the local value that holds the output's value, if it needs one.
    pub fn add(&mut self, mut expressions: Expressions<'_>, output: FieldOutput<'_>, id: &str) {
        let FieldOutput { field_name: name, body, value } = output;
        for attribute in body.attributes() {
            expressions.emitter.defer_comments(&attribute.comments);
        }
        let mut token = field_token(&mut expressions, value, id);
        if body.flag("sensitive") {
            let kind = if token.kind == TokenKind::String { TokenKind::String } else { TokenKind::AnyString };
            token = Token::new(Value::library("Fn", "sensitive", [token.value]), kind);
        }
        expressions.emitter.push(StatementKind::SetField(name.clone(), token.value), Comments::default());
        self.fields.push(Field { name, description: description_of(body), value: field_type(token.kind) });
    }
}

fn name_of_field_output(declaration: &Declaration) -> Option<&str> {
    match declaration.address()? {
        Address::Output(name) if !declaration.body.sets("precondition") => Some(name),
        _ => None,
    }
}

fn field_candidates(output: &str) -> Vec<String> {
    let plain = (!INHERITED.contains(&snake_case(output).as_str())).then(|| output.to_owned());
    plain.into_iter().chain([format!("{output}_output")]).collect()
}

/// The caller may put a field into any expression. Only a reference or a call is safe everywhere, so any other value
/// goes into a local value.
fn field_token(expressions: &mut Expressions<'_>, value: &Expr, id: &str) -> Token {
    if matches!(value.kind, ExprKind::Name(..) | ExprKind::Call(_))
        && let Ok(token) = expressions.token(value, &schema::Type::Any)
    {
        return token;
    }
    let lowered = expressions.value(value, &schema::Type::Any, Context::Json);
    let local = Value::construct(Symbol::library("TerraformLocal"), id, Some(lowered));
    match value.kind {
        ExprKind::Text(_) | ExprKind::Template(_) => Token::new(local.member("asString"), TokenKind::String),
        _ => Token::new(local.member("expression"), TokenKind::AnyResolvable),
    }
}

fn field_type(kind: TokenKind) -> Type {
    match kind {
        TokenKind::String => Type::String,
        TokenKind::Number => Type::Number,
        TokenKind::Resolvable => Type::Resolvable,
        TokenKind::StringList => Type::List(Box::new(Type::String)),
        TokenKind::NumberList => Type::List(Box::new(Type::Number)),
        TokenKind::StringMap => Type::Map(Box::new(Type::String)),
        TokenKind::NumberMap => Type::Map(Box::new(Type::Number)),
        TokenKind::BoolMap
        | TokenKind::AnyMap
        | TokenKind::AnyString
        | TokenKind::AnyResolvable
        | TokenKind::Literal => Type::Any,
    }
}
