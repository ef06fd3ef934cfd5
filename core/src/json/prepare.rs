//! Rewrites what would mean something else in JSON with sorted keys, which is all that the library can write.

use super::policies::unordered_documents;
use crate::cdk::surface;
use crate::config::{Attribute, Block, Body, Config, Element, Entry, Expr, ExprKind, Item};
use crate::schema::{Field, Fields, Form, ModuleSchemas, Type};
use crate::source::{CommentLine, Comments};

pub const ONCE: &str = "only_once";
pub const ONCE_COMMENT: &str = "Runs once. A plain block would lose its place among the dynamic ones.";

pub fn prepare(config: &mut Config, schemas: &ModuleSchemas<'_>) {
    let unordered = unordered_documents(config);
    for declaration in &mut config.declarations {
        let is_ordered = declaration.address().is_none_or(|address| !unordered.contains(address));
        let fields = schemas.declaration(declaration).map(|binding| &binding.fields);
        prepare_body(&mut declaration.body, fields, is_ordered);
        for block in declaration.body.all_blocks_mut() {
            if let Some(binding) = block.data_address().and_then(|address| schemas.resource(&address, &block.body)) {
                prepare_body(&mut block.body, Some(&binding.fields), true);
            }
        }
    }
}

/// `is_ordered` says whether the order of its blocks can show in a plan.
fn prepare_body(body: &mut Body, fields: Option<&Fields>, is_ordered: bool) {
    let field = |name: &str| fields.and_then(|fields| fields.get(name));
    for item in &mut body.items {
        match (field(item.name()), item) {
            (Some(field), Item::Attribute(attribute)) => coerce(&mut attribute.value, &field.value, &field.fields),
            (None, Item::Attribute(_)) => {}
            (field, Item::Block(block)) => {
                let built_in = if field.is_none() { surface::block_fields(block) } else { None };
                if let Some(content) = block.content_mut() {
                    prepare_body(content, field.map(|field| &field.fields).or(built_in.as_ref()), true);
                }
            }
        }
    }
    if !body.has_blocks() {
        return;
    }
    let groups = body.groups();
    let with_blocks = groups.iter().filter(|(_, group)| !group.blocks.is_empty() && group.attribute.is_none());
    let names: Vec<(String, bool)> =
        with_blocks.map(|(name, group)| ((*name).to_owned(), !group.dynamics.is_empty())).collect();
    for (name, has_dynamic) in names {
        match field(&name) {
            Some(field) if field.form != Form::Block && !has_dynamic && make_attribute(body, field) => {}
            // In JSON, the attribute would hide the dynamic blocks of the same name.
            Some(field) if field.is_attribute_as_blocks() => make_dynamic(body, &name),
            Some(Field { value: Type::Set(_), .. }) => {}
            _ if has_dynamic && is_ordered && !survives_sorting(body, &name) => make_dynamic(body, &name),
            _ => {}
        }
    }
}

/// Gives literals the type that the provider converts them to, since a typed property takes no other.
fn coerce(value: &mut Expr, wanted: &Type, fields: &Fields) {
    match (&mut value.kind, wanted) {
        (ExprKind::Tuple(elements), Type::List(element) | Type::Set(element)) => {
            elements.iter_mut().for_each(|inner| coerce(&mut inner.value, element, fields))
        }
        (ExprKind::Object(entries), Type::Map(element)) => {
            entries.iter_mut().for_each(|entry| coerce(&mut entry.value, element, fields))
        }
        (ExprKind::Object(entries), Type::Object) => {
            for entry in entries {
                if let Some(field) = entry.key.as_text().and_then(|key| fields.get(key)) {
                    coerce(&mut entry.value, &field.value, &field.fields);
                }
            }
        }
        (_, Type::String) => value.coerce_to_string(),
        (_, Type::Number) => value.coerce_to_number(),
        (_, Type::Bool) => value.coerce_to_bool(),
        _ => {}
    }
}

/// Whether the blocks of one type keep their order in JSON. There they are sorted by key, which is their name for plain
/// blocks and "dynamic" for the others.
fn survives_sorting(body: &Body, name: &str) -> bool {
    body.all_blocks().filter(|block| block.name() == name).is_sorted_by_key(|block| &block.keyword)
}

/// Turns each plain block into a dynamic one that runs once, so that all are in one list.
fn make_dynamic(body: &mut Body, name: &str) {
    for block in body.all_blocks_mut().filter(|block| block.keyword == name) {
        let span = block.span;
        let once = Expr::new(ExprKind::Tuple(vec![Element::new(Expr::new(ExprKind::Number(1.into()), span))]), span);
        // The iterator has a name of its own, so that it hides none that the block reads.
        let iterator = Expr::new(ExprKind::Name(ONCE.to_owned(), Vec::new()), span);
        let mut items = vec![
            Item::Attribute(Attribute::new("for_each", once)),
            Item::Attribute(Attribute::new("iterator", iterator)),
        ];
        let mut comments = std::mem::take(&mut block.comments);
        comments.above.push(CommentLine::Text(ONCE_COMMENT.to_owned()));
        items.push(Item::Block(Block::new("content", Vec::new(), std::mem::take(&mut block.body.items), span)));
        *block = Block { comments, ..Block::new("dynamic", vec![name.to_owned()], items, span) };
    }
}

/// Turns the blocks that set an attribute into its value, with `null` for each field left out, because JSON has no
/// blocks for an attribute. Returns whether that was possible.
fn make_attribute(body: &mut Body, field: &Field) -> bool {
    let Some(mut objects) = body.blocks(&field.name).map(|block| as_object(block, field)).collect::<Option<Vec<_>>>()
    else {
        return false;
    };
    let (Some(position), Some(first)) =
        (body.items.iter().position(|item| item.name() == field.name), objects.first_mut())
    else {
        return false;
    };
    let (span, mut comments) = (first.value.span, std::mem::take(&mut first.comments));
    let value = match objects.as_mut_slice() {
        [only] if field.value == Type::Object => {
            Expr::new(std::mem::replace(&mut only.value.kind, ExprKind::Null), span)
        }
        [first, ..] if field.value.is_sequence_of_objects() => {
            let blank_line_before = comments.blank_line_before;
            first.comments = std::mem::replace(&mut comments, Comments { blank_line_before, ..Comments::default() });
            Expr::new(ExprKind::Tuple(objects), span)
        }
        _ => return false,
    };
    body.items.retain(|item| item.name() != field.name);
    body.items.insert(position, Item::Attribute(Attribute { comments, ..Attribute::new(&field.name, value) }));
    body.items.shrink_to_fit();
    true
}

fn as_object(block: &Block, field: &Field) -> Option<Element> {
    if block.body.has_blocks() {
        return None;
    }
    let entry = |name: &str, span, value, comments| Entry { key: Expr::text(name, span), value, comments };
    let written = block
        .body
        .attributes()
        .map(|inner| entry(&inner.name, inner.span, inner.value.clone(), inner.comments.clone()));
    let omitted = field.fields.iter().filter(|inner| field.form == Form::Attribute && !block.body.sets(&inner.name));
    let nulls =
        omitted.map(|inner| entry(&inner.name, block.span, Expr::new(ExprKind::Null, block.span), Comments::default()));
    let mut entries: Vec<Entry> = written.chain(nulls).collect();
    entries.shrink_to_fit();
    Some(Element { value: Expr::new(ExprKind::Object(entries), block.span), comments: block.comments.clone() })
}
