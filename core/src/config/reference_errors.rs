//! Checks that each reference names something that exists where it is used.

use std::collections::BTreeMap;

use super::{Address, Config, Context, Declaration, Expr, Guard, Kind, Reference};
use crate::source::{Code, Diagnostic, Span, closest};

/// A suggestion compares a name with every declaration, so only the first errors get one.
const MAX_SUGGESTIONS: usize = 100;

pub struct ReferenceCheck<'a> {
    config: &'a Config,
    index: BTreeMap<&'a Address, usize>,
}

impl<'a> ReferenceCheck<'a> {
    pub fn new(config: &'a Config) -> Self {
        Self { config, index: config.index() }
    }

    /// The error, if `expr` is a broken reference. `reported` is the number of diagnostics so far.
    pub fn error(
        &self,
        declaration: &Declaration,
        expr: &Expr,
        context: &Context<'_>,
        reported: usize,
    ) -> Option<Diagnostic> {
        match expr.reference(&context.bound)? {
            // Encryption settings have names of their own, and an import may be the first mention of its resource.
            Reference::Declared(Address::Resource(_), _)
                if matches!(declaration.kind, Kind::Settings | Kind::Import) =>
            {
                None
            }
            Reference::Declared(address, _) if self.may_exist(declaration, &address) => None,
            Reference::Declared(address, _) => Some(self.undeclared(&address, expr.span, reported < MAX_SUGGESTIONS)),
            Reference::Itself(_) if declaration.resource().is_some() || declaration.kind == Kind::Removed => None,
            Reference::Itself(_) => {
                let message = "\"self\" cannot be used here, because this block is not a resource.";
                Some(Diagnostic::error(Code::MisplacedSelf, expr.span, message, "Name the resource instead."))
            }
            Reference::Provided(root, name, _) => built_in_error(declaration, root, name, expr.span),
            Reference::Incomplete => incomplete_error(expr, context),
        }
    }

    /// Whether the address is declared, or may be declared by a block that could not be read.
    fn may_exist(&self, declaration: &Declaration, address: &Address) -> bool {
        let may_declare_it = |header: &Vec<String>| match header.as_slice() {
            [keyword] => keyword == address.keyword(),
            [.., name] => name == address.name(),
            [] => false,
        };
        self.index.contains_key(address)
            || declaration.scoped_data().any(|(scoped, _)| Address::Resource(scoped) == *address)
            || self.config.unreadable.iter().any(may_declare_it)
    }

    fn undeclared(&self, address: &Address, span: Span, suggests: bool) -> Diagnostic {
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
        let error = Diagnostic::error(code, span, format!("{address} is not declared."), remedy);
        if !suggests {
            return error;
        }
        let peers = self.index.keys().filter(|peer| peer.keyword() == address.keyword());
        let peers = Vec::from_iter(peers.map(ToString::to_string));
        error.suggesting(closest(&address.to_string(), peers.iter().map(String::as_str)))
    }
}

/// Checks a reference to something that Terraform provides, such as `each.key`.
fn built_in_error(declaration: &Declaration, root: &str, name: &str, span: Span) -> Option<Diagnostic> {
    let (names, needed): (&[&str], _) = match root {
        "count" => (&["index"], Some("count")),
        "each" => (&["key", "value"], Some("for_each")),
        "path" => (&["module", "root", "cwd"], None),
        _ => (&["workspace", "applying", "env"], None),
    };
    if !names.contains(&name) {
        let (message, remedy) = (format!("\"{root}\" has no \"{name}\"."), format!("It has: {}.", names.join(", ")));
        let error = Diagnostic::error(Code::UnknownBuiltInAttribute, span, message, remedy);
        return Some(error.suggesting(closest(name, names.iter().copied())));
    }
    let missing = needed.filter(|argument| !declaration.body.sets(argument) && declaration.kind != Kind::Removed)?;
    let message = format!("{root}.{name} is used in a block without {missing}.");
    Some(Diagnostic::error(Code::MissingCountOrForEach, span, message, format!("Add {missing} to the block.")))
}

fn incomplete_error(expr: &Expr, context: &Context<'_>) -> Option<Diagnostic> {
    let name = expr.dotted_name()?;
    // The `convert` function takes a type, whose keywords look like names.
    let is_type = matches!(name.as_str(), "string" | "number" | "bool" | "any");
    if is_type && context.guards.iter().any(|guard| matches!(guard, Guard::Unevaluated)) {
        return None;
    }
    let message = format!("\"{name}\" does not refer to anything.");
    let remedy = format!(
        "If it is text, put it in quotes. If it is a variable or local value, write var.{name} or local.{name}."
    );
    Some(Diagnostic::error(Code::IncompleteReference, expr.span, message, remedy))
}
