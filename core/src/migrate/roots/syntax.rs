//! Small edits to the body of a block. New values are given as HCL text.

use crate::config::{Attribute, Block, Body, Element, Expr, ExprKind, Item};
use crate::hcl;
use crate::source::{FileId, Span};

/// The block to edit is missing, or the new text is not valid HCL. Either is a bug in Twinform.
pub struct EditError;

pub type EditResult<T = ()> = Result<T, EditError>;

pub fn items(text: &str) -> EditResult<Vec<Item>> {
    let mut errors = Vec::new();
    let items = hcl::read(FileId::default(), text, &mut errors).body.items;
    if errors.iter().any(|diagnostic| diagnostic.is_error()) { Err(EditError) } else { Ok(items) }
}

pub fn expression(text: &str) -> EditResult<Expr> {
    hcl::read_expression(text, Span::default()).map_err(|_| EditError)
}

/// Sets the argument at a path, whose blocks must exist. A new argument goes after the other arguments.
pub fn set(body: &mut Body, path: &str, value: &str) -> EditResult {
    if let Some((name, rest)) = path.split_once('.') {
        let inner = body.all_blocks_mut().find(|block| block.name() == name).and_then(Block::content_mut);
        return set(inner.ok_or(EditError)?, rest, value);
    }
    match body.items.iter_mut().find(|item| item.name() == path) {
        Some(Item::Attribute(attribute)) => attribute.value = expression(value)?,
        _ => {
            let position = body.items.iter().take_while(|item| matches!(item, Item::Attribute(_))).count();
            if let Some(first_block) = body.items.get_mut(position) {
                first_block.comments_mut().blank_line_before = true;
            }
            body.items.insert(position, Item::Attribute(Attribute::new(path, expression(value)?)));
        }
    }
    Ok(())
}

pub fn remove(body: &mut Body, names: &[&str]) {
    body.items.retain(|item| !names.contains(&item.name()));
}

pub fn append(body: &mut Body, text: &str) -> EditResult {
    for mut item in items(text)? {
        item.comments_mut().blank_line_before = !body.items.is_empty();
        body.items.push(item);
    }
    Ok(())
}

/// Adds an element to an argument that is a literal list, or is not set. Any other value, such as `all`, stays.
pub fn extend(body: &mut Body, name: &str, element: &str) -> EditResult {
    match body.items.iter_mut().find(|item| item.name() == name) {
        Some(Item::Attribute(Attribute { value: Expr { kind: ExprKind::Tuple(elements), .. }, .. })) => {
            elements.push(Element::new(expression(element)?));
            Ok(())
        }
        Some(_) => Ok(()),
        None => append(body, &format!("{name} = [{element}]")),
    }
}

/// The path of an argument in the form that `ignore_changes` takes. A nested block needs an index, and only the blocks
/// of Kubernetes are known to be lists. So any other path is cut after its first step.
pub fn reference(body: &Body, path: &str) -> String {
    let (name, rest) = path.split_once('.').unwrap_or((path, ""));
    match body.blocks(name).next().filter(|_| matches!(name, "metadata" | "spec") && !rest.is_empty()) {
        Some(inner) => format!("{name}[0].{}", reference(&inner.body, rest)),
        None => name.to_owned(),
    }
}

/// The nested block of this type. It is added if there is none.
pub fn block<'a>(body: &'a mut Body, keyword: &str) -> EditResult<&'a mut Body> {
    if body.blocks(keyword).next().is_none() {
        append(body, &format!("{keyword} {{}}"))?;
    }
    body.block_mut(keyword).map(|block| &mut block.body).ok_or(EditError)
}
