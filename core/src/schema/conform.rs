//! Finds the blocks among what was read from JSON, which spells them as it does objects.

use super::{Fields, Form, ModuleSchemas};
use crate::config::{Attribute, Block, Body, Config, Entry, Expr, ExprKind, Item};
use crate::source::{CommentLine, Comments};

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
        fields.get(name).is_some_and(|field| field.form == Form::Block && !matches!(field.value, super::Type::Map(_)))
    };
    if body.attributes().any(|attribute| attribute.may_be_block) {
        let expand = |item: Item| match &item {
            Item::Attribute(attribute) if attribute.may_be_block && is_block(&attribute.name) => {
                as_blocks(attribute).unwrap_or_else(|| vec![item])
            }
            _ => vec![item],
        };
        body.items = std::mem::take(&mut body.items).into_iter().flat_map(expand).collect();
        body.items.shrink_to_fit();
    }
    for block in body.all_blocks_mut() {
        if let (Some(field), Some(content)) = (fields.get(block.name()), block.content_mut()) {
            conform_body(content, &field.fields);
        }
    }
}

/// The blocks that an attribute from JSON would be.
pub fn as_blocks(attribute: &Attribute) -> Option<Vec<Item>> {
    let block = |object: &Expr| {
        let mut block = Block::new(&attribute.name, Vec::new(), Vec::new(), attribute.span);
        for item in as_body(object)?.items {
            match item {
                Item::Attribute(comment) if comment.name == "//" => {
                    let lines = comment.value.as_text().unwrap_or_default().lines();
                    block.comments.above.extend(lines.map(|line| CommentLine::Text(line.to_owned())));
                }
                Item::Attribute(inner) => {
                    block.body.items.push(Item::Attribute(Attribute { may_be_block: true, ..inner }))
                }
                other => block.body.items.push(other),
            }
        }
        block.body.items.shrink_to_fit();
        Some(Item::Block(block))
    };
    match &attribute.value.kind {
        ExprKind::Null => Some(Vec::new()),
        ExprKind::Tuple(elements) => {
            elements.iter().filter(|element| !element.value.is_null()).map(|element| block(&element.value)).collect()
        }
        _ => Some(vec![block(&attribute.value)?]),
    }
}

/// An object with literal keys, as a body of arguments.
pub fn as_body(object: &Expr) -> Option<Body> {
    let attribute = |Entry { key, value, comments }: &Entry| {
        let (name, comments): (_, Comments) = (key.as_text()?, comments.clone());
        Some(Item::Attribute(Attribute { span: key.span, comments, ..Attribute::new(name, value.clone()) }))
    };
    Some(Body { items: object.as_entries()?.iter().map(attribute).collect::<Option<_>>()? })
}
