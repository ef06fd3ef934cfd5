//! Divides a module into what goes inside the class and what stays with the stack that uses it.

use std::collections::{BTreeMap, BTreeSet};

use super::conversion::convert_variables;
use crate::codegen::order::in_declaration_order;
use crate::config::{
    Address, Attribute, Block, Body, Config, Declaration, Expr, ExprKind, Item, Kind, Mode, Reference, Step,
};
use crate::source::{Code, CommentLine, Comments, Diagnostic, Span};

/// The configuration inside the class, or `None` if no class can express it.
pub fn inside(module: &Config, diagnostics: &mut Vec<Diagnostic>) -> Option<Config> {
    let declarations = module.declarations.iter().filter(|declaration| belongs_in_class(declaration));
    let mut config = Config { declarations: declarations.cloned().collect(), ..Config::default() };
    gather_conditions(&mut config);
    convert_variables(&mut config);
    diagnostics.extend(config.declarations.iter().filter_map(check_output_dependency));
    if let Some(error) = check_cycles(&config) {
        diagnostics.push(error);
        return None;
    }
    Some(config)
}

fn belongs_in_class(declaration: &Declaration) -> bool {
    matches!(declaration.kind, Kind::Named(_)) || declaration.keyword() == "action"
}

fn check_output_dependency(declaration: &Declaration) -> Option<Diagnostic> {
    let depends_on = declaration.body.attribute("depends_on").filter(|_| declaration.keyword() == "output")?;
    Some(Diagnostic::warning(
        Code::OutputDependencyDropped,
        depends_on.span,
        "An output becomes a field, which cannot have depends_on.",
        "If the order matters, add the dependency to whatever reads this field.",
    ))
}

/// A class can refer only to constructs that exist already, because their Terraform names are not known before that.
fn check_cycles(config: &Config) -> Option<Diagnostic> {
    let mut undeclared: BTreeSet<&Address> = config.declarations.iter().filter_map(Declaration::address).collect();
    for declaration in in_declaration_order(config, &config.declarations) {
        if let Some(needed) = declaration.dependencies().into_iter().find(|address| undeclared.contains(address)) {
            return Some(Diagnostic::error(
                Code::CycleInConstruct,
                declaration.span,
                format!("This block and {needed} refer to each other, but a class must create one of them first."),
                "Remove one of the references, or convert the module as a stack.",
            ));
        }
        if let Some(address) = declaration.address() {
            undeclared.remove(address);
        }
    }
    None
}

/// Moves all validations and output preconditions to one new output, because a class has no variables to hold them.
/// A precondition stops a plan just as a validation does, and a null output leaves no trace in the plan or the state.
fn gather_conditions(config: &mut Config) {
    let mut conditions = Vec::new();
    for declaration in
        config.declarations.iter_mut().filter(|declaration| matches!(declaration.keyword(), "variable" | "output"))
    {
        for item in declaration.body.items.extract_if(.., |item| matches!(item.name(), "validation" | "precondition")) {
            if let Item::Block(block) = item {
                conditions.push(Item::Block(Block { keyword: "precondition".to_owned(), ..block }));
            }
        }
    }
    let Some(span) = conditions.first().map(Item::span) else { return };
    conditions.insert(0, Item::Attribute(Attribute::new("value", Expr::new(ExprKind::Null, span))));
    let kind = Kind::Named(Address::Output(config.unused_name("validation", Address::Output)));
    let comments = Comments::note("Terraform checks these when it plans. The output itself is never shown or stored.");
    config.declarations.push(Declaration { kind, body: Body { items: conditions }, span, comments });
}

/// The stack's configuration: settings, providers, the variables that it must pass, and the moves into the class.
/// `call` is the name of the module block, or `None` for a root module. `renamed` has each declaration of the class,
/// with its Terraform name in the stack.
pub fn outside(
    module: &Config,
    call: Option<&str>,
    renamed: &[(&Declaration, String)],
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Config> {
    let new_names: BTreeMap<&Address, &str> =
        renamed.iter().filter_map(|(declaration, id)| Some((declaration.address()?, id.as_str()))).collect();
    let mut declarations: Vec<Declaration> =
        module.declarations.iter().filter(|declaration| !belongs_in_class(declaration)).cloned().collect();
    for declaration in &mut declarations {
        let is_import = declaration.kind == Kind::Import;
        for item in declaration.body.items.iter_mut().filter(|item| matches!(item.name(), "from" | "to")) {
            match item {
                Item::Attribute(attribute) if is_import => rename(&mut attribute.value, &new_names),
                // The module's own moves still apply, and come before the move into the class.
                Item::Attribute(attribute) if matches!(declaration.kind, Kind::Moved | Kind::Removed) => {
                    attribute.value = in_module(call, &attribute.value)
                }
                _ => {}
            }
        }
    }
    let passed = take_aliases(&mut declarations);
    declarations.extend(passed);
    declarations.splice(..0, needed_values(module, call.is_none(), &declarations, diagnostics)?);

    let mut moves: Vec<Declaration> =
        renamed.iter().filter_map(|(declaration, _)| move_into_class(declaration, call, &new_names)).collect();
    if let Some(first) = moves.first_mut() {
        let origin = call.map_or("the root module".to_owned(), |name| format!("module.{name}"));
        first
            .comments
            .above
            .push(CommentLine::Text(format!("From {origin} to the class. Remove these once they are applied.")));
    }
    declarations.extend(moves);
    Some(Config { declarations, locked: module.locked.clone(), ..Config::default() })
}

/// The variables that the stack must pass to the class, and the variables and local values that its own blocks read.
/// It passes those without a default. For a root module it passes all, because the user may set any of them.
fn needed_values(
    module: &Config,
    is_root: bool,
    readers: &[Declaration],
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Vec<Declaration>> {
    let index: BTreeMap<&Address, &Declaration> =
        module.declarations.iter().filter_map(|declaration| Some((declaration.address()?, declaration))).collect();
    let is_required = |declaration: &&Declaration| {
        declaration.keyword() == "variable" && (is_root || !declaration.body.sets("default"))
    };
    let required = module.declarations.iter().filter(is_required);
    // Each address comes with the span of the block that needs it.
    let mut pending: Vec<(Address, Span)> =
        required.filter_map(|variable| Some((variable.address()?.clone(), variable.span))).collect();
    for reader in readers {
        pending.extend(reader.dependencies().into_iter().map(|address| (address, reader.span)));
    }
    let mut needed: BTreeSet<&Address> = BTreeSet::new();
    while let Some((address, span)) = pending.pop() {
        let Some((&address, declaration)) = index.get_key_value(&address) else { continue };
        if !matches!(address, Address::Variable(_) | Address::Local(_)) {
            diagnostics.push(Diagnostic::error(
                Code::StackBlockNeedsConstruct,
                span,
                format!("This block must stay in the stack, but it needs {address}, which would be inside the class."),
                "Move the block out of the module, or convert the module as a stack.",
            ));
            return None;
        }
        if needed.insert(address) && matches!(address, Address::Local(_)) {
            pending.extend(declaration.dependencies().into_iter().map(|address| (address, span)));
        }
    }
    let is_needed = |declaration: &&Declaration| declaration.address().is_some_and(|address| needed.contains(address));
    let mut values: Vec<Declaration> = module.declarations.iter().filter(is_needed).cloned().collect();
    for value in &mut values {
        // The class has the validations and the comments.
        value.body.items.retain(|item| item.name() != "validation");
        value.comments = Comments::default();
    }
    Some(values)
}

/// A stack has no caller, so each entry of `configuration_aliases` becomes a provider block for the user to fill in.
fn take_aliases(declarations: &mut [Declaration]) -> Vec<Declaration> {
    let declared: BTreeSet<String> = declarations.iter().filter_map(Declaration::provider_name).collect();
    let settings = declarations.iter_mut().filter(|declaration| declaration.kind == Kind::Settings);
    let entries = settings
        .filter_map(|settings| settings.body.block_mut("required_providers"))
        .flat_map(|block| &mut block.body.items);
    let mut aliases = Vec::new();
    for entry in entries {
        if let Item::Attribute(Attribute { value: Expr { kind: ExprKind::Object(settings), .. }, .. }) = entry {
            aliases.extend(
                settings
                    .extract_if(.., |setting| setting.key.as_text() == Some("configuration_aliases"))
                    .map(|setting| setting.value),
            );
        }
    }
    let block = |alias: &Expr| {
        let full_name = alias.dotted_name().filter(|name| !declared.contains(name))?;
        let (provider, name) = full_name.split_once('.')?;
        let body = Body { items: vec![Item::Attribute(Attribute::new("alias", Expr::text(name, alias.span)))] };
        let comments = Comments::note("The class expects this provider from its caller: configure it here.");
        Some(Declaration { kind: Kind::Provider(provider.to_owned()), body, span: alias.span, comments })
    };
    aliases.iter().filter_map(Expr::as_elements).flatten().filter_map(|alias| block(&alias.value)).collect()
}

fn move_into_class(
    declaration: &Declaration,
    call: Option<&str>,
    new_names: &BTreeMap<&Address, &str>,
) -> Option<Declaration> {
    let (root, name) = match declaration.address()? {
        Address::Resource(resource) if resource.mode == Mode::Managed => (resource.type_name.as_str(), &resource.name),
        Address::Module(name) => ("module", name),
        _ => return None,
    };
    let mut address = Expr::name(root, [name.as_str()], declaration.span);
    let from = Attribute::new("from", in_module(call, &address));
    rename(&mut address, new_names);
    let body = Body { items: [from, Attribute::new("to", address)].map(Item::Attribute).into() };
    Some(Declaration { kind: Kind::Moved, body, span: declaration.span, comments: Comments::default() })
}

/// The address as the caller of the module sees it.
fn in_module(call: Option<&str>, address: &Expr) -> Expr {
    let (Some(module), ExprKind::Name(root, steps)) = (call, &address.kind) else { return address.clone() };
    let steps = [module, root].map(|name| Step::Attribute(name.to_owned())).into_iter().chain(steps.iter().cloned());
    Expr::new(ExprKind::Name("module".to_owned(), steps.collect()), address.span)
}

/// Gives the resource or module at the start of an address its name in the stack.
fn rename(address: &mut Expr, new_names: &BTreeMap<&Address, &str>) {
    let Some(Reference::Declared(old, _)) = address.reference(&[]) else { return };
    if let (ExprKind::Name(_, steps), Some(new)) = (&mut address.kind, new_names.get(&old))
        && let Some(name) = steps.first_mut()
    {
        *name = Step::Attribute((*new).to_owned());
    }
}
