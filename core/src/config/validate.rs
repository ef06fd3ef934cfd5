//! The mistakes that the language alone reveals, with no provider's schema.

use std::collections::{BTreeMap, BTreeSet};

use super::language::{self, Reading};
use super::{Address, Attribute, Body, Config, Context, Declaration, Expr, ExprKind, Guard, Item, Kind, Reference};
use crate::source::{Code, Diagnostic, Severity, Span, closest};

/// Suggestions compare a name with every declaration, so only the first mistakes get one.
const MAX_SUGGESTIONS: usize = 100;

/// The library does not look into a string, so what it has synthesized may refer to nothing. That is only a warning.
pub fn validate(config: &Config, is_synthesized: bool, diagnostics: &mut Vec<Diagnostic>) {
    if config.declarations.is_empty() && !diagnostics.iter().any(Diagnostic::is_error) {
        let remedy = "If another command wrote it, see whether that one failed.";
        diagnostics.push(Diagnostic::notice(
            Code::EmptyConfiguration,
            None,
            "This configuration declares nothing.",
            remedy,
        ));
    }
    let mut validation = Validation::new(config, diagnostics);
    for declaration in &config.declarations {
        validation.body(&declaration.body, &mut vec![declaration.keyword()], declaration.span);
        validation.meta_arguments(declaration);
        declaration.walk_guarded(&mut |expr, context| {
            let Some(diagnostic) = validation.fault(declaration, expr, context) else { return };
            // Terraform looks at a dynamic block's content only when it runs, so modules in use can have a fault there.
            validation.diagnostics.push(if context.is_in_dynamic() {
                latent(diagnostic, "Terraform will fail once this dynamic block runs.")
            } else if is_synthesized {
                latent(diagnostic, "Terraform will fail on it.")
            } else {
                diagnostic
            });
        });
    }
}

/// The faulty references that [`validate`] only warns of, as errors.
pub fn latent_references(config: &Config, is_synthesized: bool) -> Vec<(&Expr, Diagnostic)> {
    let (mut found, mut diagnostics) = (Vec::new(), Vec::new());
    let validation = Validation::new(config, &mut diagnostics);
    for declaration in &config.declarations {
        declaration.walk_guarded(&mut |expr, context| {
            if (is_synthesized || context.is_in_dynamic())
                && let Some(diagnostic) = validation.fault(declaration, expr, context)
            {
                found.push(expr);
                validation.diagnostics.push(diagnostic);
            }
        });
    }
    found.into_iter().zip(diagnostics).collect()
}

fn latent(diagnostic: Diagnostic, outcome: &str) -> Diagnostic {
    let remedy = format!("{} {outcome} It is carried over as written.", diagnostic.remedy);
    Diagnostic { severity: Severity::Warning, remedy, ..diagnostic }
}

/// The provider configurations that a module expects from its caller.
fn passed_aliases(config: &Config) -> impl Iterator<Item = String> {
    let aliases =
        config.required_providers().filter_map(|entry| entry.value.entry("configuration_aliases")?.as_elements());
    aliases.flatten().filter_map(|alias| alias.value.dotted_name())
}

struct Validation<'a> {
    config: &'a Config,
    index: BTreeMap<&'a Address, usize>,
    providers: BTreeSet<String>,
    diagnostics: &'a mut Vec<Diagnostic>,
}

impl<'a> Validation<'a> {
    fn new(config: &'a Config, diagnostics: &'a mut Vec<Diagnostic>) -> Self {
        let providers = config.declarations.iter().filter_map(Declaration::provider_name).chain(passed_aliases(config));
        Self { config, index: config.index(), providers: providers.collect(), diagnostics }
    }

    fn error(&mut self, code: Code, span: Span, message: String, remedy: &str) {
        self.diagnostics.push(Diagnostic::error(code, span, message, remedy));
    }

    fn body<'b>(&mut self, body: &'b Body, place: &mut Vec<&'b str>, span: Span) {
        let keyword = place.last().copied().unwrap_or_default();
        if let Some(vocabulary) = language::vocabulary(place) {
            let known = || vocabulary.required.iter().chain(vocabulary.optional).copied();
            let mut misspelt = Vec::new();
            for item in body.items.iter().filter(|item| !known().any(|name| name == item.name())) {
                let message = format!("A {keyword} block has no argument \"{}\".", item.name());
                let remedy = format!("It takes: {}.", known().collect::<Vec<_>>().join(", "));
                let suggestion = closest(item.name(), known());
                misspelt.extend(suggestion);
                self.diagnostics.push(
                    Diagnostic::error(Code::UnknownArgument, item.span(), message, remedy).suggesting(suggestion),
                );
            }
            for name in vocabulary.required.iter().filter(|name| !body.sets(name) && !misspelt.contains(name)) {
                self.error(
                    Code::MissingArgument,
                    span,
                    format!("This {keyword} block lacks \"{name}\"."),
                    "Add it: it is required.",
                );
            }
        }
        for (name, group) in body.groups() {
            if let (Some(attribute), Some(_)) = (group.attribute, group.blocks.first()) {
                self.error(
                    Code::MixedArgumentAndBlock,
                    attribute.span,
                    format!("\"{name}\" is both an argument and a block."),
                    "Keep one form.",
                );
            }
            let is_single = matches!(name, "lifecycle" | "connection" | "content" | "backend" | "cloud");
            if let (Some(second), true) =
                (group.blocks.get(1), is_single && language::nested_block(place, name).is_some())
            {
                self.error(
                    Code::DuplicateBlock,
                    second.span,
                    format!("There can be only one {name} block here."),
                    "Merge them into one.",
                );
            }
        }
        for item in &body.items {
            self.form(item, place);
            if let Item::Block(block) = item {
                place.push(&block.keyword);
                self.body(&block.body, place, block.span);
                place.pop();
            }
        }
    }

    /// Whether an item is an argument or a block, as the language wants it.
    fn form(&mut self, item: &Item, place: &[&str]) {
        let is_language = |name: &str| {
            language::vocabulary(place)
                .is_some_and(|known| known.required.contains(&name) || known.optional.contains(&name))
                || matches!(place, ["module"] | ["terraform", "required_providers"])
                || matches!(place, [keyword] if language::meta_arguments(keyword).contains(&name))
        };
        match (item, language::nested_block(place, item.name())) {
            (Item::Attribute(Attribute { name, span, .. }), Some(_)) => {
                self.error(
                    Code::ArgumentInsteadOfBlock,
                    *span,
                    format!("\"{name}\" is a block, not an argument."),
                    "Remove the equals sign.",
                );
            }
            (Item::Attribute(attribute), None) => self.value(attribute, place),
            (Item::Block(block), Some(_)) if block.is_dynamic() => {
                self.error(
                    Code::DynamicBlockNotAllowed,
                    block.span,
                    format!("A {} block cannot be dynamic.", block.name()),
                    "Write each one out.",
                );
            }
            (Item::Block(block), Some(labels)) if block.labels.len() != labels => {
                let message = format!("This {} block has the wrong number of labels.", block.keyword);
                self.error(Code::WrongLabelCount, block.span, message, &format!("It takes {labels}."));
            }
            (Item::Block(block), None) if is_language(block.name()) => {
                let remedy =
                    format!("Write \"{} = {{\". Terraform 0.11 was the last to allow a block here.", block.name());
                self.error(
                    Code::BlockInsteadOfArgument,
                    block.span,
                    format!("\"{}\" is an argument, not a block.", block.name()),
                    &remedy,
                );
            }
            (Item::Block(block), None) if block.is_dynamic() && block.as_dynamic().is_none() => {
                if block.body.sets("for_each") && block.body.sets("content") {
                    let remedy = "It takes one label, and its iterator is a name without quotes.";
                    self.error(
                        Code::MalformedDynamicBlock,
                        block.span,
                        "This dynamic block is malformed.".to_owned(),
                        remedy,
                    );
                }
            }
            (Item::Block(_), _) => {}
        }
    }

    fn value(&mut self, Attribute { name, value, .. }: &Attribute, place: &[&str]) {
        match (language::reading(place, name), &value.kind) {
            (Reading::Type, ExprKind::Text(text)) => {
                let modern =
                    if matches!(text.as_str(), "list" | "map") { format!("{text}(string)") } else { text.clone() };
                let message = "A type in quotes is Terraform 0.11 syntax.".to_owned();
                self.error(Code::LegacySyntax, value.span, message, &format!("Write: type = {modern}"));
            }
            (Reading::Dependency, ExprKind::Tuple(_)) => {}
            (Reading::Dependency, _) if name != "to" => {
                self.error(
                    Code::ExpectedReferenceList,
                    value.span,
                    format!("\"{name}\" must be a list of references."),
                    "Put them in square brackets.",
                );
            }
            (Reading::Literal, _) if name == "default" && place == ["variable"] && value.constant().is_none() => {
                let remedy = "Write out its value: a default cannot use references or functions, and JSON holds no expression there.";
                self.error(
                    Code::NonConstantDefault,
                    value.span,
                    "This default is not a plain value.".to_owned(),
                    remedy,
                );
            }
            _ => {}
        }
    }

    fn meta_arguments(&mut self, declaration: &Declaration) {
        let (body, is_module) = (&declaration.body, declaration.keyword() == "module");
        if !is_module && declaration.resource().is_none() && declaration.kind != Kind::Import {
            return;
        }
        if let (Some(_), Some(for_each)) = (body.attribute("count"), body.attribute("for_each")) {
            self.error(
                Code::CountAndForEach,
                for_each.span,
                "A block cannot have both count and for_each.".to_owned(),
                "Remove one of them.",
            );
        }
        if is_module && !body.sets("source") {
            self.error(
                Code::MissingArgument,
                declaration.span,
                "This module block lacks \"source\".".to_owned(),
                "Add it: it is required.",
            );
        }
        let passed = body.value("providers").and_then(Expr::as_entries).into_iter().flatten().map(|entry| &entry.value);
        let named: Vec<&Expr> = if is_module { passed.collect() } else { body.value("provider").into_iter().collect() };
        let is_muted = self
            .config
            .unreadable
            .iter()
            .flat_map(|words| words.first())
            .any(|word| word == "provider" || word == "terraform");
        for expr in named {
            match expr.dotted_name() {
                Some(name) if is_muted || !name.contains('.') || self.providers.contains(&name) => {}
                Some(name) => {
                    let message = format!("There is no provider configuration {name}.");
                    let diagnostic = Diagnostic::error(
                        Code::UndeclaredProviderAlias,
                        expr.span,
                        message,
                        "Add a provider block with that alias.",
                    );
                    self.diagnostics
                        .push(diagnostic.suggesting(closest(&name, self.providers.iter().map(String::as_str))));
                }
                None => self.error(
                    Code::InvalidProviderReference,
                    expr.span,
                    "This does not name a provider.".to_owned(),
                    "Write a name such as aws.west.",
                ),
            }
        }
    }

    /// What is wrong with a reference.
    fn fault(&self, declaration: &Declaration, expr: &Expr, context: &Context<'_>) -> Option<Diagnostic> {
        let error = |code, message: String, remedy: &str| Diagnostic::error(code, expr.span, message, remedy);
        match expr.reference(&context.bound)? {
            // Encryption settings have names of their own, and an import may be the first mention of its resource.
            Reference::Declared(Address::Resource(_), _)
                if matches!(declaration.kind, Kind::Settings | Kind::Import) =>
            {
                None
            }
            Reference::Declared(address, _) => self.undeclared(declaration, &address, expr.span),
            Reference::Itself(_) if declaration.resource().is_some() || declaration.kind == Kind::Removed => None,
            Reference::Itself(_) => Some(error(
                Code::MisplacedSelf,
                "\"self\" means nothing here.".to_owned(),
                "Name the resource instead.",
            )),
            Reference::Provided(root, name, _) => {
                let (names, needs): (&[&str], _) = match root {
                    "count" => (&["index"], Some("count")),
                    "each" => (&["key", "value"], Some("for_each")),
                    "path" => (&["module", "root", "cwd"], None),
                    _ => (&["workspace", "applying", "env"], None),
                };
                if !names.contains(&name) {
                    let remedy = format!("It has: {}.", names.join(", "));
                    let suggestion = closest(name, names.iter().copied());
                    return Some(
                        error(Code::UnknownBuiltInAttribute, format!("\"{root}\" has no \"{name}\"."), &remedy)
                            .suggesting(suggestion),
                    );
                }
                let needs = needs.filter(|needs| !declaration.body.sets(needs) && declaration.kind != Kind::Removed)?;
                Some(error(
                    Code::MissingCountOrForEach,
                    format!("{root}.{name} is used in a block without {needs}."),
                    &format!("Add {needs} to the block."),
                ))
            }
            Reference::Incomplete => {
                let name = expr.dotted_name()?;
                let is_type = ["string", "number", "bool", "any"].contains(&name.as_str());
                let remedy = format!(
                    "If it is text, put it in quotes. If it is a variable or local value, write var.{name} or local.{name}."
                );
                // The `convert` function takes a type, whose keywords look like names.
                (!is_type || !context.guards.iter().any(|guard| matches!(guard, Guard::Unevaluated))).then(|| {
                    error(Code::IncompleteReference, format!("\"{name}\" does not refer to anything."), &remedy)
                })
            }
        }
    }

    fn undeclared(&self, declaration: &Declaration, address: &Address, span: Span) -> Option<Diagnostic> {
        if self.index.contains_key(address) {
            return None;
        }
        let is_scoped = declaration.scoped_data().any(|(scoped, _)| Address::Resource(scoped) == *address);
        let may_be_unreadable = self.config.unreadable.iter().any(|words| match words.as_slice() {
            [keyword] => keyword == address.keyword(),
            [.., name] => name == address.name(),
            [] => false,
        });
        if is_scoped || may_be_unreadable {
            return None;
        }
        let (name, message) = (address.to_string(), format!("{address} is not declared."));
        let code = match address {
            Address::Variable(_) => Code::UndeclaredVariable,
            Address::Local(_) => Code::UndeclaredLocal,
            Address::Module(_) => Code::UndeclaredModule,
            _ => Code::UndeclaredResource,
        };
        let remedy = match address {
            Address::Local(_) => "Add it to a locals block.".to_owned(),
            _ => format!("Declare it in a {} block, or include the file that does.", address.keyword()),
        };
        let peers = self.index.keys().take_while(|_| self.diagnostics.len() < MAX_SUGGESTIONS);
        let peers: Vec<String> =
            peers.filter(|peer| peer.keyword() == address.keyword()).map(ToString::to_string).collect();
        Some(
            Diagnostic::error(code, span, message, remedy).suggesting(closest(&name, peers.iter().map(String::as_str))),
        )
    }
}
