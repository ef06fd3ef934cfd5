//! Checks that blocks and arguments have the names, labels and forms that the language requires.

use std::collections::BTreeSet;

use super::language::{self, Reading};
use super::{Attribute, Block, Body, Config, Declaration, Expr, ExprKind, Item, Kind};
use crate::source::{Code, Diagnostic, Span, closest};

pub struct StructureCheck {
    /// The provider configurations that the module declares or expects from its caller. It is `None` if a block that
    /// could not be read may declare more.
    providers: Option<BTreeSet<String>>,
}

impl StructureCheck {
    pub fn new(config: &Config) -> Self {
        let mut unreadable = config.unreadable.iter().filter_map(|header| header.first());
        if unreadable.any(|keyword| keyword == "provider" || keyword == "terraform") {
            return Self { providers: None };
        }
        let aliases =
            config.required_providers().filter_map(|entry| entry.value.entry("configuration_aliases")?.as_elements());
        let expected = aliases.flatten().filter_map(|alias| alias.value.dotted_name());
        let declared = config.declarations.iter().filter_map(Declaration::provider_name);
        Self { providers: Some(declared.chain(expected).collect()) }
    }

    pub fn declaration(&self, declaration: &Declaration, errors: &mut Vec<Diagnostic>) {
        let Declaration { body, span, .. } = declaration;
        check_body(body, declaration.keyword(), &mut Vec::new(), *span, errors);

        let is_module = declaration.keyword() == "module";
        if !is_module && declaration.resource().is_none() && declaration.kind != Kind::Import {
            return;
        }
        if let (Some(_), Some(for_each)) = (body.attribute("count"), body.attribute("for_each")) {
            let message = "A block cannot have both count and for_each.";
            errors.push(Diagnostic::error(Code::CountAndForEach, for_each.span, message, "Remove one of them."));
        }
        if is_module {
            errors.extend((!body.sets("source")).then(|| missing_argument("module", "source", *span)));
            let passed = body.value("providers").and_then(Expr::as_entries).into_iter().flatten();
            errors.extend(passed.filter_map(|entry| self.provider_error(&entry.value)));
        } else {
            errors.extend(body.value("provider").and_then(|provider| self.provider_error(provider)));
        }
    }

    fn provider_error(&self, expr: &Expr) -> Option<Diagnostic> {
        let Some(name) = expr.dotted_name() else {
            let (message, remedy) = ("This does not name a provider.", "Write a name such as aws.west.");
            return Some(Diagnostic::error(Code::InvalidProviderReference, expr.span, message, remedy));
        };
        // A configuration without an alias needs no block.
        let known = self.providers.as_ref().filter(|known| name.contains('.') && !known.contains(&name))?;
        let message = format!("There is no provider configuration {name}.");
        let remedy = "Add a provider block with that alias.";
        let error = Diagnostic::error(Code::UndeclaredProviderAlias, expr.span, message, remedy);
        Some(error.suggesting(closest(&name, known.iter().map(String::as_str))))
    }
}

/// `place` has the keywords of the blocks around this one.
fn check_body<'a>(
    body: &'a Body,
    keyword: &'a str,
    place: &mut Vec<&'a str>,
    span: Span,
    errors: &mut Vec<Diagnostic>,
) {
    place.push(keyword);
    if let Some(vocabulary) = language::vocabulary(place) {
        check_names(body, keyword, &vocabulary, span, errors);
    }
    if body.has_blocks() {
        check_repeats(body, place, errors);
    }
    for item in &body.items {
        match item {
            Item::Attribute(attribute) => errors.extend(argument_error(attribute, place)),
            Item::Block(block) => {
                errors.extend(block_error(block, place));
                check_body(&block.body, &block.keyword, place, block.span, errors);
            }
        }
    }
    place.pop();
}

fn check_names(
    body: &Body,
    keyword: &str,
    vocabulary: &language::Vocabulary,
    span: Span,
    errors: &mut Vec<Diagnostic>,
) {
    let mut misspelt = Vec::new();
    for item in body.items.iter().filter(|item| !vocabulary.has(item.name())) {
        let message = format!("A {keyword} block has no argument \"{}\".", item.name());
        let remedy = format!("It takes: {}.", Vec::from_iter(vocabulary.names()).join(", "));
        let suggestion = closest(item.name(), vocabulary.names());
        misspelt.extend(suggestion);
        errors.push(Diagnostic::error(Code::UnknownArgument, item.span(), message, remedy).suggesting(suggestion));
    }
    let missing = vocabulary.required.iter().filter(|name| !body.sets(name) && !misspelt.contains(name));
    errors.extend(missing.map(|name| missing_argument(keyword, name, span)));
}

fn missing_argument(keyword: &str, name: &str, span: Span) -> Diagnostic {
    let message = format!("This {keyword} block lacks \"{name}\".");
    Diagnostic::error(Code::MissingArgument, span, message, "Add it: it is required.")
}

fn check_repeats(body: &Body, place: &[&str], errors: &mut Vec<Diagnostic>) {
    for (name, group) in body.groups() {
        if let Some(attribute) = group.attribute.filter(|_| !group.blocks.is_empty()) {
            let message = format!("\"{name}\" is both an argument and a block.");
            errors.push(Diagnostic::error(Code::MixedArgumentAndBlock, attribute.span, message, "Keep one form."));
        }
        if let Some(second) = group.blocks.get(1)
            && matches!(name, "lifecycle" | "connection" | "content" | "backend" | "cloud")
            && language::nested_block(place, name).is_some()
        {
            let message = format!("There can be only one {name} block here.");
            errors.push(Diagnostic::error(Code::DuplicateBlock, second.span, message, "Merge them into one."));
        }
    }
}

fn argument_error(Attribute { name, value, span, .. }: &Attribute, place: &[&str]) -> Option<Diagnostic> {
    if language::nested_block(place, name).is_some() {
        let message = format!("\"{name}\" is a block, not an argument.");
        return Some(Diagnostic::error(Code::ArgumentInsteadOfBlock, *span, message, "Remove the equals sign."));
    }
    match (language::reading(place, name), &value.kind) {
        (Reading::Type, ExprKind::Text(text)) => {
            let element = if matches!(text.as_str(), "list" | "map") { "(string)" } else { "" };
            let message = "A type in quotes is Terraform 0.11 syntax.";
            Some(Diagnostic::error(Code::LegacySyntax, value.span, message, format!("Write: type = {text}{element}")))
        }
        (Reading::Dependency, ExprKind::Tuple(_)) => None,
        (Reading::Dependency, _) if name != "to" => {
            let message = format!("\"{name}\" must be a list of references.");
            Some(Diagnostic::error(Code::ExpectedReferenceList, value.span, message, "Put them in square brackets."))
        }
        (Reading::Literal, _) if name == "default" && place == ["variable"] && value.constant().is_none() => {
            let remedy = "Write out its value. A default cannot use references or functions, and JSON allows no \
                expression there.";
            Some(Diagnostic::error(Code::NonConstantDefault, value.span, "This default is not a plain value.", remedy))
        }
        _ => None,
    }
}

fn block_error(block: &Block, place: &[&str]) -> Option<Diagnostic> {
    let name = block.name();
    let (code, message, remedy) = match language::nested_block(place, name) {
        Some(_) if block.is_dynamic() => (
            Code::DynamicBlockNotAllowed,
            format!("A {name} block cannot be dynamic."),
            "Write each block out.".to_owned(),
        ),
        Some(labels) if block.labels.len() != labels => (
            Code::WrongLabelCount,
            format!("This {name} block has the wrong number of labels."),
            format!("It takes {labels}."),
        ),
        None if is_named_by_language(name, place) => (
            Code::BlockInsteadOfArgument,
            format!("\"{name}\" is an argument, not a block."),
            format!("Write \"{name} = {{\". Terraform 0.11 was the last version to allow a block here."),
        ),
        // `check_names` reports a dynamic block that lacks one of its parts.
        None if block.is_dynamic()
            && block.as_dynamic().is_none()
            && block.body.sets("for_each")
            && block.body.sets("content") =>
        {
            (
                Code::MalformedDynamicBlock,
                "This dynamic block is malformed.".to_owned(),
                "It takes one label, and its iterator is a name without quotes.".to_owned(),
            )
        }
        _ => return None,
    };
    Some(Diagnostic::error(code, block.span, message, remedy))
}

/// Whether the language, and not a provider, decides what the name means at this place.
fn is_named_by_language(name: &str, place: &[&str]) -> bool {
    language::vocabulary(place).is_some_and(|vocabulary| vocabulary.has(name))
        || matches!(place, ["module"] | ["terraform", "required_providers"])
        || matches!(place, [keyword] if language::meta_arguments(keyword).contains(&name))
}
