//! Changes the settings of a local backend.

use crate::config::{Attribute, Block, Body, Config, Declaration, Expr, Item, Kind, Part};
use crate::source::{Comments, Span};

/// A value of `None` takes a setting out. `prefix` goes before the path that is there. With `drops_empty`, a backend that
/// has no setting left is taken out too. `true` if anything has changed.
pub fn set_local_backend(
    config: &mut Config,
    settings: &[(&str, Option<String>)],
    prefix: Option<&str>,
    drops_empty: bool,
) -> bool {
    let has_backend = super::backend(config).is_some();
    if prefix.is_none() && settings.iter().all(|(_, value)| value.is_none() && !has_backend) {
        return false;
    }
    if config.settings().is_none() {
        let span = config.declarations.first().map_or_else(Span::default, |it| it.span);
        let settings = Declaration { kind: Kind::Settings, body: Body::default(), span, comments: Comments::default() };
        config.declarations.insert(0, settings);
    }
    config.declarations.retain_mut(|declaration| {
        if declaration.kind != Kind::Settings {
            return true;
        }
        let items = &mut declaration.body.items;
        items.extend(
            (!has_backend)
                .then(|| Item::Block(Block::new("backend", vec!["local".to_owned()], Vec::new(), declaration.span))),
        );
        items.retain_mut(|item| match item {
            Item::Block(block) if block.keyword == "backend" => {
                set(block, settings, prefix);
                !drops_empty || !block.body.items.is_empty()
            }
            _ => true,
        });
        !items.is_empty()
    });
    true
}

fn set(backend: &mut Block, settings: &[(&str, Option<String>)], prefix: Option<&str>) {
    let items = &mut backend.body.items;
    for (name, value) in settings {
        let value = value.as_ref().map(|value| Expr::text(value, backend.span));
        match (items.iter_mut().find(|item| item.name() == *name), value) {
            (Some(Item::Attribute(attribute)), Some(value)) => attribute.value.kind = value.kind,
            (_, Some(value)) => items.push(Item::Attribute(Attribute::new(name, value))),
            (_, None) => items.retain(|item| item.name() != *name),
        }
    }
    if let (Some(prefix), Some(Item::Attribute(path))) = (prefix, items.iter_mut().find(|item| item.name() == "path")) {
        path.value =
            Expr::template(vec![Part::Text(prefix.to_owned()), Part::Value(path.value.clone())], path.value.span);
    }
}
