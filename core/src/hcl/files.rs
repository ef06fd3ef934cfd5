//! Writes a module's files.

use super::write::{Layout, expression};
use crate::config::{Address, Body, Config, Item};

/// Each file's name and text, the main one first.
pub fn files(config: &Config, _is_split: bool) -> Vec<(String, String)> {
    let mut text = String::new();
    for declaration in &config.declarations {
        match (declaration.address(), declaration.body.value("value")) {
            (Some(Address::Local(name)), Some(value)) => {
                text += &format!("locals {{\n{name} = {}\n}}\n", expression(value, Layout::Flat).text);
            }
            _ => block(declaration.keyword(), &declaration.labels(), &declaration.body, &mut text),
        }
    }
    vec![("main.tf".to_owned(), text)]
}

fn block(keyword: &str, labels: &[impl AsRef<str>], body: &Body, text: &mut String) {
    let labels: String = labels.iter().map(|label| format!(" {:?}", label.as_ref())).collect();
    *text += &format!("{keyword}{labels} {{\n");
    for item in &body.items {
        match item {
            Item::Attribute(it) => *text += &format!("{} = {}\n", it.name, expression(&it.value, Layout::Flat).text),
            Item::Block(it) => block(&it.keyword, &it.labels, &it.body, text),
        }
    }
    *text += "}\n";
}
