//! Finds calls that cannot succeed, because the function does not exist or the number of arguments is wrong.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::portability::Releases;
use crate::config::{Call, Config, ProviderSource};
use crate::eval::{ANY_NUMBER, argument_counts, function_names};
use crate::schema::BUILT_IN_PROVIDER;
use crate::source::{Code, Diagnostic, Severity, Span, closest, counted};

/// The functions of the provider that is built into Terraform. Each takes one argument.
const BUILT_IN_PROVIDER_FUNCTIONS: [&str; 3] = ["decode_tfvars", "encode_expr", "encode_tfvars"];

/// The functions that one module can call.
pub struct Functions<'a> {
    providers: BTreeMap<&'a str, ProviderSource>,
    /// A part of the module that could not be read may name more providers.
    is_complete: bool,
    releases: Releases,
}

impl<'a> Functions<'a> {
    pub fn of(config: &'a Config, releases: Releases) -> Self {
        Self { providers: config.declared_providers().collect(), is_complete: config.unreadable.is_empty(), releases }
    }

    pub fn check_call(&self, call: &Call, span: Span) -> Option<Diagnostic> {
        let name = call.built_in_name();
        match (argument_counts(name), call.name.strip_prefix("provider::").and_then(|rest| rest.split_once("::"))) {
            (Some(counts), _) => wrong_count(call, &counts, span),
            (None, Some((provider, function))) => self.of_provider(call, provider, function, span),
            (None, None) => Some(self.unknown(call, function_names(), span)),
        }
    }

    fn of_provider(&self, call: &Call, provider: &str, function: &str, span: Span) -> Option<Diagnostic> {
        match self.providers.get(provider) {
            None if self.is_complete => {
                let message = format!("{} needs \"{provider}\" in this module's required_providers.", call.name);
                let diagnostic = Diagnostic::error(
                    Code::UndeclaredFunctionProvider,
                    span,
                    message,
                    "Add it there, with its source.",
                );
                Some(diagnostic.suggesting(closest(provider, self.providers.keys().copied())))
            }
            Some(source) if source.as_str() == BUILT_IN_PROVIDER => {
                match BUILT_IN_PROVIDER_FUNCTIONS.contains(&function) {
                    true => wrong_count(call, &(1..=1), span),
                    false => Some(self.unknown(call, BUILT_IN_PROVIDER_FUNCTIONS, span)),
                }
            }
            _ => None,
        }
    }

    fn unknown(&self, call: &Call, known: impl IntoIterator<Item = &'static str>, span: Span) -> Diagnostic {
        let name = call.name.rsplit_once("::").map_or(call.name.as_str(), |(_, name)| name);
        let is_removed = matches!(call.built_in_name(), "list" | "map");
        let (is_certain, remedy) = match self.releases {
            Releases::Earlier if is_removed => (false, "It was removed in Terraform 0.15.".to_owned()),
            _ if is_removed => (true, format!("It was removed in Terraform 0.15: use to{name} with a literal.")),
            Releases::Later => (false, "The release that required_version asks for may have it.".to_owned()),
            _ => (true, "Correct its name.".to_owned()),
        };
        let severity = if is_certain { Severity::Error } else { Severity::Warning };
        let message = format!("Terraform has no function \"{}\".", call.name);
        Diagnostic::new(Code::UnknownFunction, severity, span, message, remedy)
            .suggesting(closest(name, known).filter(|_| !is_removed))
    }
}

fn wrong_count(call: &Call, counts: &RangeInclusive<usize>, span: Span) -> Option<Diagnostic> {
    let written = call.arguments.len();
    let (given, is_exact) = match call.arguments.last().filter(|_| call.expands).map(|last| last.value.as_elements()) {
        None => (written, true),
        Some(Some(expanded)) => (written - 1 + expanded.len(), true),
        Some(None) => (written - 1, false),
    };
    let remedy = match (*counts.start(), *counts.end()) {
        (_, most) if given > most => "Remove the extra arguments.",
        (least, _) if given < least && is_exact => "Add the missing arguments.",
        _ => return None,
    };
    let wanted = match (*counts.start(), *counts.end()) {
        (least, ANY_NUMBER) => format!("at least {}", counted(least, "argument")),
        (least, most) if least == most => counted(least, "argument"),
        (least, most) => format!("{least} to {most} arguments"),
    };
    let more = if is_exact { "" } else { " or more" };
    let message = format!("The function \"{}\" takes {wanted}, but is given {given}{more}.", call.name);
    Some(Diagnostic::error(Code::WrongArgumentCount, span, message, remedy))
}
