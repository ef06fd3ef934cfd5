//! Small edits to a block, given as HCL text.

use crate::config::{Attribute, Block, Body, Element, Expr, ExprKind, Item};
use crate::hcl;
use crate::source::{FileId, Span};

pub fn items(text: &str) -> Vec<Item> {
    hcl::read(FileId::default(), text, &mut Vec::new()).body.items
}

pub fn expression(text: &str) -> Expr {
    hcl::read_expression(text, Span::default()).unwrap_or_else(|_| Expr::text(text, Span::default()))
}

/// Sets an argument, in the blocks that `path` leads through. A new one goes after the other arguments.
pub fn set(body: &mut Body, path: &str, value: &str) {
    if let Some((name, rest)) = path.split_once('.') {
        let inner = body.all_blocks_mut().find(|block| block.name() == name).and_then(Block::content_mut);
        return inner.into_iter().for_each(|inner| set(inner, rest, value));
    }
    match body.items.iter_mut().find(|item| item.name() == path) {
        Some(Item::Attribute(attribute)) => attribute.value = expression(value),
        _ => {
            let at = body.items.iter().take_while(|item| matches!(item, Item::Attribute(_))).count();
            body.items.insert(at, Item::Attribute(Attribute::new(path, expression(value))));
            body.items.get_mut(at + 1).into_iter().for_each(|block| block.comments_mut().blank_line_before = true);
        }
    }
}

pub fn remove(body: &mut Body, names: &[&str]) {
    body.items.retain(|item| !names.contains(&item.name()));
}

pub fn append(body: &mut Body, text: &str) {
    for mut item in items(text) {
        item.comments_mut().blank_line_before = !body.items.is_empty();
        body.items.push(item);
    }
}

/// Adds to an argument that is a written list. Any other, such as `all`, stays.
pub fn extend(body: &mut Body, name: &str, element: &str) {
    match body.items.iter_mut().find(|item| item.name() == name) {
        Some(Item::Attribute(Attribute { value: Expr { kind: ExprKind::Tuple(elements), .. }, .. })) => {
            elements.push(Element::new(expression(element)));
        }
        Some(_) => {}
        None => append(body, &format!("{name} = [{element}]")),
    }
}

/// An argument's path as `ignore_changes` takes it. Only Kubernetes' blocks are known to be lists, which have an index.
pub fn reference(body: &Body, path: &str) -> String {
    let (name, rest) = path.split_once('.').unwrap_or((path, ""));
    match body.blocks(name).next().filter(|_| matches!(name, "metadata" | "spec") && !rest.is_empty()) {
        Some(inner) => format!("{name}[0].{}", reference(&inner.body, rest)),
        None => name.to_owned(),
    }
}

/// The nested block of this type, which is added if there is none.
pub fn block<'a>(body: &'a mut Body, keyword: &str) -> Option<&'a mut Body> {
    if body.blocks(keyword).next().is_none() {
        append(body, &format!("{keyword} {{}}"));
    }
    body.block_mut(keyword).map(|block| &mut block.body)
}
