//! Changes the settings of a local backend.

use super::paths::backend;
use crate::config::{Attribute, Block, Body, Config, Declaration, Expr, Item, Kind, Part};
use crate::source::{Comments, Span};

#[derive(Debug, Default, Clone)]
pub struct BackendEdit {
    /// The new value of each setting that changes. `None` removes the setting.
    pub settings: Vec<(&'static str, Option<String>)>,
    /// Text to put before the backend's computed path.
    pub path_prefix: Option<&'static str>,
    /// Remove the backend if it has no setting left.
    pub removes_empty_backend: bool,
}

impl BackendEdit {
    /// Returns whether there was anything to change.
    pub fn apply(&self, config: &mut Config) -> bool {
        let has_backend = backend(config).is_some();
        if self.path_prefix.is_none() && self.settings.iter().all(|(_, value)| value.is_none() && !has_backend) {
            return false;
        }
        if config.settings().is_none() {
            let span = config.declarations.first().map_or_else(Span::default, |first| first.span);
            let settings =
                Declaration { kind: Kind::Settings, body: Body::default(), span, comments: Comments::default() };
            config.declarations.insert(0, settings);
        }
        config.declarations.retain_mut(|declaration| {
            if declaration.kind != Kind::Settings {
                return true;
            }
            let items = &mut declaration.body.items;
            if !has_backend {
                items.push(Item::Block(Block::new("backend", vec!["local".to_owned()], Vec::new(), declaration.span)));
            }
            items.retain_mut(|item| match item {
                Item::Block(block) if block.keyword == "backend" => {
                    self.apply_to_block(block);
                    !self.removes_empty_backend || !block.body.items.is_empty()
                }
                _ => true,
            });
            !items.is_empty()
        });
        true
    }

    fn apply_to_block(&self, backend: &mut Block) {
        let items = &mut backend.body.items;
        for (name, value) in &self.settings {
            let value = value.as_ref().map(|value| Expr::text(value, backend.span));
            match (items.iter_mut().find(|item| item.name() == *name), value) {
                (Some(Item::Attribute(attribute)), Some(value)) => attribute.value.kind = value.kind,
                (_, Some(value)) => items.push(Item::Attribute(Attribute::new(name, value))),
                (_, None) => items.retain(|item| item.name() != *name),
            }
        }
        if let Some(prefix) = self.path_prefix
            && let Some(Item::Attribute(path)) = items.iter_mut().find(|item| item.name() == "path")
        {
            let parts = vec![Part::Text(prefix.to_owned()), Part::Value(path.value.clone())];
            path.value = Expr::template(parts, path.value.span);
        }
    }
}
