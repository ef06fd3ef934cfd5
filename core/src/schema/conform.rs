//! Turns the objects that were read from JSON into blocks, wherever the schema has a block.

use super::{Fields, Form, ModuleSchemas, Type};
use crate::config::{Attribute, Block, Body, Config, Entry, Expr, ExprKind, Item};
use crate::source::{CommentLine, Comments, Span};

pub fn conform(config: &mut Config, schemas: &ModuleSchemas<'_>) {
    for declaration in &mut config.declarations {
        if let Some(binding) = schemas.declaration(declaration) {
            conform_body(&mut declaration.body, &binding.fields);
        }
        for block in declaration.body.all_blocks_mut() {
            if let Some(binding) = block.data_address().and_then(|address| schemas.resource(&address, &block.body)) {
                conform_body(&mut block.body, &binding.fields);
            }
        }
    }
}

fn conform_body(body: &mut Body, fields: &Fields) {
    let is_block = |name: &str| {
        fields.get(name).is_some_and(|field| field.form == Form::Block && !matches!(field.value, Type::Map(_)))
    };
    if body.attributes().any(|attribute| attribute.may_be_block && may_hold_blocks(&attribute.value)) {
        let items = std::mem::take(&mut body.items);
        body.items.reserve_exact(items.len());
        for mut item in items {
            if let Item::Attribute(attribute) = &mut item
                && attribute.may_be_block
                && may_hold_blocks(&attribute.value)
                && is_block(&attribute.name)
                && let Some(blocks) = take_blocks(attribute)
            {
                body.items.extend(blocks.into_iter().map(Item::Block));
            } else {
                body.items.push(item);
            }
        }
        body.items.shrink_to_fit();
    }
    for block in body.all_blocks_mut() {
        if let (Some(field), Some(content)) = (fields.get(block.name()), block.content_mut()) {
            conform_body(content, &field.fields);
        }
    }
}

fn may_hold_blocks(value: &Expr) -> bool {
    matches!(value.kind, ExprKind::Null | ExprKind::Tuple(_) | ExprKind::Object(_))
}

/// Moves the contents of an attribute from JSON into blocks. If it cannot be blocks, it is left as it is.
pub(super) fn take_blocks(attribute: &mut Attribute) -> Option<Vec<Block>> {
    let objects: Vec<&mut Expr> = match &mut attribute.value {
        Expr { kind: ExprKind::Tuple(elements), .. } => elements.iter_mut().map(|element| &mut element.value).collect(),
        single => vec![single],
    };
    // All objects are checked before anything is moved.
    let bodies: Vec<_> = objects.into_iter().filter(|object| !object.is_null()).map(members).collect::<Option<_>>()?;
    let block = |members: Vec<Member<'_>>| {
        let mut block = Block::new(&attribute.name, Vec::new(), Vec::with_capacity(members.len()), attribute.span);
        for Member { name, span, value, comments } in members {
            if name == "//" {
                let lines = value.as_text().into_iter().flat_map(str::lines);
                block.comments.above.extend(lines.map(|line| CommentLine::Text(line.to_owned())));
            } else {
                let (name, comments) = (std::mem::take(name), std::mem::take(comments));
                let value = Expr::new(std::mem::replace(&mut value.kind, ExprKind::Null), value.span);
                block.body.items.push(Item::Attribute(Attribute { name, value, span, comments, may_be_block: true }));
            }
        }
        block
    };
    Some(bodies.into_iter().map(block).collect())
}

/// An entry of an object whose key is a plain string.
struct Member<'a> {
    name: &'a mut String,
    span: Span,
    value: &'a mut Expr,
    comments: &'a mut Comments,
}

fn members(object: &mut Expr) -> Option<Vec<Member<'_>>> {
    let ExprKind::Object(entries) = &mut object.kind else { return None };
    let members = entries.iter_mut().map(|Entry { key, value, comments }| match &mut key.kind {
        ExprKind::Text(name) => Some(Member { name, span: key.span, value, comments }),
        _ => None,
    });
    members.collect()
}

/// An object with literal keys, as a body of arguments.
pub fn as_body(object: &Expr) -> Option<Body> {
    let attribute = |Entry { key, value, comments }: &Entry| {
        let (name, comments) = (key.as_text()?, comments.clone());
        Some(Item::Attribute(Attribute { span: key.span, comments, ..Attribute::new(name, value.clone()) }))
    };
    Some(Body { items: object.as_entries()?.iter().map(attribute).collect::<Option<_>>()? })
}
