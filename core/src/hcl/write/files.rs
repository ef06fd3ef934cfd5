//! Divides a module into the files that people expect.

use super::escape::comment_line;
use super::{body, format};
use crate::config::language::invalid_name;
use crate::config::{Address, Body, Config, Declaration, Item, Kind};
use crate::source::Diagnostic;

const MAIN: &str = "main.tf";
/// If they are joined into one text, they come in this order.
const FILES: [&str; 6] = ["versions.tf", "providers.tf", "variables.tf", MAIN, "moved.tf", "outputs.tf"];

/// The name and the text of each file, the main one first. Unless `is_split` is set, the main file holds everything.
pub fn files(config: &Config, is_split: bool) -> Vec<(String, String)> {
    let section = |file: &'static str| {
        let declarations: Vec<&Declaration> = config.declarations.iter().filter(|it| file_of(it) == file).collect();
        (file, body::declarations(&declarations))
    };
    let mut files: Vec<(&str, String)> = FILES.into_iter().map(section).filter(|(_, text)| !text.is_empty()).collect();
    if !is_split || files.is_empty() {
        files = vec![(MAIN, files.into_iter().map(|(_, text)| text).collect())];
    }
    files.sort_by_key(|(name, _)| *name != MAIN);
    if let Some((_, text)) = files.first_mut() {
        let header: String = config.header.iter().map(|line| comment_line(line) + "\n").collect();
        text.insert_str(0, &(header + "\n"));
    }
    files.into_iter().map(|(name, text)| (name.to_owned(), format::format(&text))).collect()
}

fn file_of(declaration: &Declaration) -> &'static str {
    match &declaration.kind {
        Kind::Settings => "versions.tf",
        Kind::Provider(_) => "providers.tf",
        Kind::Named(Address::Variable(_)) => "variables.tf",
        Kind::Named(Address::Output(_)) => "outputs.tf",
        Kind::Moved => "moved.tf",
        _ => MAIN,
    }
}

/// Reports the names that JSON can spell and HCL cannot.
pub fn check(config: &Config, diagnostics: &mut Vec<Diagnostic>) {
    for declaration in &config.declarations {
        diagnostics.extend(declaration.address().and_then(|address| invalid_name(address.name(), declaration.span)));
        check_body(&declaration.body, diagnostics);
        if matches!(declaration.address(), Some(Address::Local(_))) && declaration.body.value("value").is_none() {
            diagnostics.push(Diagnostic::internal("a local value has no value"));
        }
    }
}

fn check_body(body: &Body, diagnostics: &mut Vec<Diagnostic>) {
    for item in &body.items {
        diagnostics.extend(invalid_name(item.name(), item.span()));
        if let Item::Block(block) = item {
            check_body(&block.body, diagnostics);
        }
    }
}
