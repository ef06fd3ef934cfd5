//! What the annotations say about a constructor's arguments.

use ruff_python_ast as ast;

use crate::synth::syntax::tree::{ANNOTATION_DEPTH, Annotation, Shape};

pub fn annotation(written: Option<&ast::Expr>) -> Annotation {
    let is_optional = match written {
        Some(ast::Expr::BinOp(union)) => union.left.is_none_literal_expr() || union.right.is_none_literal_expr(),
        other => other.is_some_and(|it| matches!(last_name(it), "Optional" | "NotRequired")),
    };
    Annotation { shape: written.map(|it| shape(it, 0)).unwrap_or_default(), is_optional }
}

/// The shape of a class that has annotated fields and no constructor, such as a dataclass. Fields with a default are
/// left out.
pub fn declared(statement: &ast::Stmt) -> Option<(String, Shape)> {
    let class = statement.as_class_def_stmt()?;
    let has_constructor =
        class.body.iter().filter_map(ast::Stmt::as_function_def_stmt).any(|it| it.name.as_str() == "__init__");
    let annotated: Vec<_> = class.body.iter().filter_map(ast::Stmt::as_ann_assign_stmt).collect();
    let fields = annotated
        .iter()
        .filter(|it| it.value.is_none())
        .filter_map(|it| Some((it.target.as_name_expr()?.id.to_string(), annotation(Some(&it.annotation)))));
    let bases = class.bases().iter().map(|base| Shape::Named(last_name(base).to_owned())).collect();
    (!has_constructor && !annotated.is_empty())
        .then(|| (class.name.to_string(), Shape::Fields(fields.collect(), bases)))
}

fn shape(written: &ast::Expr, depth: usize) -> Shape {
    let inner = |written| shape(written, depth + 1);
    let last = || match written.as_subscript_expr().map(|it| &*it.slice) {
        Some(ast::Expr::Tuple(parts)) => parts.elts.last().map(inner).unwrap_or_default(),
        other => other.map(inner).unwrap_or_default(),
    };
    match written {
        _ if depth > ANNOTATION_DEPTH => Shape::Any,
        ast::Expr::BinOp(union) => {
            Shape::common([&*union.left, &*union.right].into_iter().filter(|it| !it.is_none_literal_expr()).map(inner))
        }
        ast::Expr::StringLiteral(quoted) => Shape::Named(quoted.value.to_str().to_owned()),
        _ => match last_name(written) {
            "str" => Shape::Text,
            "int" | "float" => Shape::Number,
            "bool" => Shape::Bool,
            "list" | "List" | "Sequence" => Shape::List(last().into()),
            "dict" | "Dict" | "Mapping" => Shape::Map(last().into()),
            "Optional" | "NotRequired" => last(),
            name => Shape::Named(name.to_owned()),
        },
    }
}

/// The last name of a type, such as `ClassVar` for `typing.ClassVar[int]`.
pub fn last_name(expression: &ast::Expr) -> &str {
    match expression {
        ast::Expr::Subscript(it) => last_name(&it.value),
        ast::Expr::Attribute(it) => it.attr.as_str(),
        ast::Expr::Name(it) => it.id.as_str(),
        _ => "",
    }
}
