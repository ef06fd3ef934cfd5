//! What the types say about a constructor's arguments.

use oxc_ast::ast;

use crate::synth::syntax::tree::{ANNOTATION_DEPTH, Annotation, Shape};

pub fn annotation(written: Option<&ast::TSTypeAnnotation>, is_optional: bool) -> Annotation {
    annotated(written, is_optional, 0)
}

/// The interface or the alias that a statement declares.
pub fn declared(statement: &ast::Statement) -> Option<(String, Shape)> {
    let declaration = match statement {
        ast::Statement::ExportDeclaration(export) => &export.declaration,
        other => other.as_declaration()?,
    };
    match declaration {
        ast::Declaration::TSTypeAliasDeclaration(it) => Some((it.id.name.to_string(), shape(&it.type_annotation, 0))),
        ast::Declaration::TSInterfaceDeclaration(it) => {
            let bases = it.extends.iter().map(|base| Shape::Named(base.type_name.to_string())).collect();
            Some((it.id.name.to_string(), members(&it.body.body, bases, 0)))
        }
        _ => None,
    }
}

fn annotated(written: Option<&ast::TSTypeAnnotation>, is_optional: bool, depth: usize) -> Annotation {
    let written = written.map(|it| &it.type_annotation);
    let may_be_missing = matches!(written, Some(ast::TSType::TSUnionType(union)) if union.types.iter().any(is_nothing));
    Annotation {
        shape: written.map(|it| shape(it, depth)).unwrap_or_default(),
        is_optional: is_optional || may_be_missing,
    }
}

fn is_nothing(written: &ast::TSType) -> bool {
    matches!(written, ast::TSType::TSUndefinedKeyword(_) | ast::TSType::TSNullKeyword(_))
}

fn shape(written: &ast::TSType, depth: usize) -> Shape {
    use ast::TSType as Source;
    let inner = |written| shape(written, depth + 1);
    match written {
        _ if depth > ANNOTATION_DEPTH => Shape::Any,
        Source::TSStringKeyword(_) => Shape::Text,
        Source::TSLiteralType(it) if matches!(it.literal, ast::TSLiteral::StringLiteral(_)) => Shape::Text,
        Source::TSNumberKeyword(_) => Shape::Number,
        Source::TSBooleanKeyword(_) => Shape::Bool,
        Source::TSArrayType(it) => Shape::List(inner(&it.element_type).into()),
        Source::TSTypeLiteral(it) => members(&it.members, Vec::new(), depth),
        Source::TSIntersectionType(it) => Shape::Fields(Vec::new(), it.types.iter().map(inner).collect()),
        Source::TSUnionType(it) => Shape::common(it.types.iter().filter(|it| !is_nothing(it)).map(inner)),
        Source::TSTypeReference(it) => {
            let last = || it.type_arguments.as_ref().and_then(|it| it.params.last()).map(inner).unwrap_or_default();
            match it.type_name.to_string().as_str() {
                "Array" | "ReadonlyArray" => Shape::List(last().into()),
                "Record" => Shape::Map(last().into()),
                "Readonly" => last(),
                name => Shape::Named(name.to_owned()),
            }
        }
        _ => Shape::Any,
    }
}

fn members(members: &[ast::TSSignature], bases: Vec<Shape>, depth: usize) -> Shape {
    if let [ast::TSSignature::TSIndexSignature(only)] = members {
        return Shape::Map(shape(&only.type_annotation.type_annotation, depth + 1).into());
    }
    let fields = members.iter().filter_map(|member| {
        let ast::TSSignature::TSPropertySignature(it) = member else { return None };
        Some((it.key.static_name()?.into_owned(), annotated(it.type_annotation.as_deref(), it.optional, depth + 1)))
    });
    Shape::Fields(fields.collect(), bases)
}
