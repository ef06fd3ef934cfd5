//! Undoes the changes that blocks go through on their way into JSON, wherever that keeps their meaning in HCL.

use std::collections::BTreeSet;

use super::prepare::{ONCE, ONCE_COMMENT};
use crate::config::{Block, Body, Expr, ExprKind};
use crate::source::CommentLine;

pub fn restore(body: &mut Body) {
    restore_plain_blocks(body);
    restore_iterators(body);
}

/// Turns the dynamic blocks that [`super::prepare`] made to run once back into plain ones.
pub fn restore_plain_blocks(body: &mut Body) {
    for block in body.all_blocks_mut() {
        if let Some(written) = written_block(block) {
            *block = written;
        }
        restore_plain_blocks(&mut block.body);
    }
}

fn written_block(block: &Block) -> Option<Block> {
    let dynamic = block.as_dynamic().filter(|it| it.iterator == ONCE && !block.body.sets("labels"))?;
    let [only] = dynamic.for_each.value.as_elements()? else { return None };
    if only.value.literal_as_string().is_none() || dynamic.content.body.reads(ONCE) {
        return None;
    }
    let mut written = Block::new(block.name(), Vec::new(), dynamic.content.body.items.clone(), block.span);
    written.comments = block.comments.clone();
    written.comments.absorb(&dynamic.content.comments);
    written.comments.above.retain(|line| !matches!(line, CommentLine::Text(text) if text == ONCE_COMMENT));
    Some(written)
}

/// The library calls every iterator `each`, where HCL has the block's own name.
fn restore_iterators(body: &mut Body) {
    for block in body.all_blocks_mut() {
        if let Some(uses) = iterator_uses(block) {
            let name = block.name().to_owned();
            block.body.rewrite(&mut |expr| {
                if let (true, ExprKind::Name(root, _)) = (uses.contains(&std::ptr::from_ref(expr)), &mut expr.kind) {
                    root.clone_from(&name);
                }
            });
            block.body.items.retain(|item| item.name() != "iterator");
        }
        restore_iterators(&mut block.body);
    }
}

/// The references to the iterator. The result is `None` if the block's name means something else anywhere in it.
fn iterator_uses(block: &Block) -> Option<BTreeSet<*const Expr>> {
    let dynamic = block.as_dynamic().filter(|it| it.iterator == "each" && !block.body.sets("labels"))?;
    let (mut uses, mut is_taken) = (BTreeSet::new(), dynamic.content.body.reads(block.name()));
    dynamic.content.body.walk(&mut vec!["resource", "dynamic", "content"], &mut Vec::new(), &mut |expr, bound| {
        if matches!(&expr.kind, ExprKind::Name(root, _) if root == "each" && !bound.contains(&"each")) {
            is_taken |= bound.contains(&block.name());
            uses.insert(std::ptr::from_ref(expr));
        }
    });
    (!is_taken && !matches!(block.name(), "null" | "true" | "false" | "for")).then_some(uses)
}
