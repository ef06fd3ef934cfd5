//! References to things that exist, in a place or a form that Terraform refuses.

use std::collections::BTreeMap;

use crate::config::{Address, Block, Body, Config, Declaration, Expr, ExprKind, Kind, Reference, Step, VariableType};
use crate::source::{Code, Diagnostic};

/// Finds the references that a provisioner or a `for_each` may not have, and misplaced uses of `self`.
pub fn misplaced(config: &Config) -> Vec<Diagnostic> {
    let variables = config.declarations.iter().filter(|declaration| declaration.keyword() == "variable");
    let types =
        variables.filter_map(|block| Some((block.address()?, VariableType::read(block.body.value("type")?)))).collect();
    let mut diagnostics = Vec::new();
    for declaration in &config.declarations {
        diagnostics.extend(list_as_for_each(declaration, &types));
        destroy_provisioners(declaration, &mut diagnostics);
        if declaration.resource().is_some() {
            self_references(declaration, &mut diagnostics);
        }
    }
    diagnostics
}

/// A variable whose type is a list is never a valid `for_each`, whatever its value is.
fn list_as_for_each(declaration: &Declaration, types: &BTreeMap<&Address, VariableType>) -> Option<Diagnostic> {
    let is_repeatable = declaration.resource().is_some() || declaration.keyword() == "module";
    let collection = declaration.body.value("for_each").filter(|_| is_repeatable)?;
    let Reference::Declared(address, []) = collection.reference(&[])? else { return None };
    matches!(types.get(&address)?, VariableType::List(_) | VariableType::Tuple(_)).then(|| {
        let message = format!("Terraform will refuse this for_each: {address} is a list.");
        Diagnostic::error(
            Code::InvalidForEach,
            collection.span,
            message,
            "Give a map or a set of strings. The function toset makes a set.",
        )
    })
}

fn destroy_provisioners(declaration: &Declaration, diagnostics: &mut Vec<Diagnostic>) {
    let (body, keyword) = (&declaration.body, declaration.keyword());
    if !matches!(keyword, "resource" | "removed") {
        return;
    }
    let is_for_destroy =
        |block: &&Block| block.body.value("when").and_then(|when| when.as_name().or(when.as_text())) == Some("destroy");
    let (destroying, creating): (Vec<_>, Vec<_>) = body.blocks("provisioner").partition(is_for_destroy);
    for provisioner in creating.into_iter().filter(|_| declaration.kind == Kind::Removed) {
        let message = "A removed block can have only destroy-time provisioners.";
        diagnostics.push(Diagnostic::error(
            Code::ProvisionerInRemovedBlock,
            provisioner.span,
            message,
            "Add when = destroy.",
        ));
    }
    let connections = body.blocks("connection").filter(|_| !destroying.is_empty());
    for block in destroying.iter().copied().chain(connections) {
        block.body.walk(&mut vec![keyword, &block.keyword], &mut Vec::new(), &mut |expr, bound| {
            let name = match expr.reference(bound) {
                Some(Reference::Declared(address, _)) => address.to_string(),
                Some(Reference::Provided("each", "value", _)) => "each.value".to_owned(),
                _ => return,
            };
            let message = format!("A destroy-time provisioner and its connection cannot refer to {name}.");
            let remedy = "They can use self, count.index and each.key. Keep the value in an argument of the resource, \
                and read it from self.";
            diagnostics.push(Diagnostic::error(Code::DestroyProvisionerReference, expr.span, message, remedy));
        });
    }
}

fn self_references(declaration: &Declaration, diagnostics: &mut Vec<Diagnostic>) {
    let place = &mut vec![declaration.keyword()];
    declaration.body.walk_arguments(place, &mut Vec::new(), &mut Vec::new(), &mut |names, expr, bound| {
        let is_allowed =
            matches!(names, ["provisioner" | "connection", ..] | ["lifecycle", "postcondition" | "action_trigger", ..]);
        // Where a name is bound, this may be in a dynamic block that never runs.
        if !is_allowed && bound.is_empty() && matches!(expr.reference(bound), Some(Reference::Itself(_))) {
            let remedy = "Only a provisioner, a connection and a postcondition can use it.";
            diagnostics.push(Diagnostic::error(
                Code::MisplacedSelf,
                expr.span,
                "\"self\" cannot be used here.",
                remedy,
            ));
        }
    });
}

/// Reports a reference with a missing or needless index, or in old syntax. `blocks` comes from [`repetitions`].
pub fn malformed(expr: &Expr, bound: &[&str], blocks: &BTreeMap<&Address, Option<&str>>) -> Option<Diagnostic> {
    let (code, message, remedy) = match expr.reference(bound)? {
        Reference::Provided(root @ ("terraform" | "tofu"), "env", _) => {
            (Code::LegacySyntax, format!("{root}.env is Terraform 0.11 syntax."), "Write terraform.workspace.")
        }
        Reference::Declared(address @ Address::Resource(_), [step, ..]) => match (blocks.get(&address)?, step) {
            (Some(repetition), Step::Attribute(name)) => (
                Code::MissingInstanceKey,
                format!("{address} has {repetition}, so \"{name}\" must be read from one of its instances."),
                "Put the instance's key in square brackets after the name.",
            ),
            (None, Step::Index(Expr { kind: ExprKind::Number(_) | ExprKind::Text(_), .. })) => (
                Code::UnexpectedIndex,
                format!("{address} has neither count nor for_each, so it takes no index."),
                "Remove the index.",
            ),
            _ => return None,
        },
        _ => return None,
    };
    Some(Diagnostic::error(code, expr.span, message, remedy))
}

/// For each address, the argument that repeats its block, if there is one.
pub fn repetitions(config: &Config) -> BTreeMap<&Address, Option<&str>> {
    let repetition = |body: &Body| ["count", "for_each"].into_iter().find(|name| body.value(name).is_some());
    config.declarations.iter().filter_map(|block| Some((block.address()?, repetition(&block.body)))).collect()
}
