//! Which of Terraform and OpenTofu can run a stack, and from which version on.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::features::{self, Engine, Feature, Release};
use crate::config::{Constraint, Version};
use crate::modules::ModuleTree;
use crate::schema::Schemas;
use crate::source::{Code, Diagnostic, Severity, Span};

/// The last release whose language and functions are known here.
const NEWEST: Release = (1, 15);

/// The first release without the functions `list` and `map`.
const WITHOUT_OLD_FUNCTIONS: Release = (0, 15);

/// The releases that a stack's `required_version` allows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Releases {
    /// It allows only releases before 0.15.
    Earlier,
    Known,
    /// It allows no release that is known here.
    Later,
}

/// The lowest release of each engine that has every feature in use, such as `1.5`. `None` if the engine lacks a
/// feature.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Requires {
    pub terraform: Option<String>,
    pub opentofu: Option<String>,
}

pub fn check(tree: &ModuleTree<'_>, schemas: &Schemas) -> (Requires, Vec<Diagnostic>) {
    let mut first_uses: BTreeMap<String, (Feature, Span)> = BTreeMap::new();
    for (feature, span) in tree.modules.iter().flat_map(|module| features::used(&module.config, &tree.sources, schemas))
    {
        first_uses.entry(feature.name.to_string()).or_insert((feature, span));
    }
    let uses = || first_uses.values();
    let lowest = |engine: Engine| {
        uses().try_fold(engine.oldest(), |lowest, (feature, _)| Some(lowest.max(feature.since(engine)?)))
    };
    let (terraform, opentofu) = (lowest(Engine::Terraform), lowest(Engine::OpenTofu));
    let runnable = terraform.map(|lowest| (Engine::Terraform, lowest));
    let runnable = runnable.or(opentofu.map(|lowest| (Engine::OpenTofu, lowest)));

    let mut diagnostics =
        Vec::from_iter(uses().filter_map(|(feature, span)| not_portable(feature, *span, runnable.is_some())));
    if let Some((engine, lowest)) = runnable
        && let Some((newest_feature, _)) = uses().max_by_key(|(feature, _)| feature.since(engine))
    {
        let is_enough = |release: Release| [terraform, opentofu].into_iter().flatten().any(|lowest| release >= lowest);
        diagnostics.extend(too_low(tree, engine, lowest, newest_feature, allowed(tree).any(is_enough)));
    }
    let text = |(major, minor): Release| format!("{major}.{minor}");
    (Requires { terraform: terraform.map(text), opentofu: opentofu.map(text) }, diagnostics)
}

/// Reports a feature that only one engine has. `is_runnable` says whether any engine has all features of the stack.
fn not_portable(feature: &Feature, span: Span, is_runnable: bool) -> Option<Diagnostic> {
    let (has, lacks) = match (feature.since(Engine::Terraform), feature.since(Engine::OpenTofu)) {
        (Some(_), None) => (Engine::Terraform.name(), Engine::OpenTofu.name()),
        (None, Some(_)) => (Engine::OpenTofu.name(), Engine::Terraform.name()),
        _ => return None,
    };
    let message = format!("Only {has} accepts {}.", feature.name);
    Some(if is_runnable {
        Diagnostic::notice(Code::NonPortableFeature, span, message, format!("To run with {lacks} too, do without it."))
    } else {
        let remedy = format!("Another part needs {lacks}, so neither can run this.");
        Diagnostic::error(Code::IncompatibleFeatures, span, message, remedy)
    })
}

/// Reports a `required_version` that allows a release which cannot run the stack. `can_run` says whether it also allows
/// one that can.
fn too_low(
    tree: &ModuleTree<'_>,
    engine: Engine,
    (major, minor): Release,
    feature: &Feature,
    can_run: bool,
) -> Option<Diagnostic> {
    let stated = tree.modules.first()?.config.settings()?.body.value("required_version")?;
    let (old_major, old_minor) = allowed(tree).find(|release| (engine.oldest()..(major, minor)).contains(release))?;
    let engine = engine.name();
    // The last releases of 0.12 accept some of what came in 0.13, such as the source of a provider.
    let is_refused = !can_run && (major, minor) > (0, 13);
    let (severity, allows) = match is_refused {
        true => (Severity::Error, format!("allows no release from {engine} {major}.{minor} on")),
        false => (Severity::Notice, format!("allows {engine} {old_major}.{old_minor}")),
    };
    let message = format!("This {allows}, but {} came in {major}.{minor}.", feature.name);
    Some(Diagnostic::new(
        Code::RequiredVersionTooLow,
        severity,
        stated.span,
        message,
        format!("Ask for \">= {major}.{minor}\"."),
    ))
}

/// The known releases that every module's `required_version` allows, the oldest first.
fn allowed(tree: &ModuleTree<'_>) -> impl Iterator<Item = Release> {
    let mut constraint = Constraint::default();
    let settings = tree.modules.iter().filter_map(|module| module.config.settings()?.body.text("required_version"));
    settings.for_each(|text| constraint.add(text));
    let releases = (12..16).map(|minor| (0, minor)).chain((0..=NEWEST.1).map(|minor| (1, minor)));
    releases.filter(move |&(major, minor)| (0..40).any(|patch| constraint.admits(Version([major, minor, patch]))))
}

impl Releases {
    pub fn of(tree: &ModuleTree<'_>) -> Self {
        match allowed(tree).max() {
            Some(newest) if newest >= WITHOUT_OLD_FUNCTIONS => Self::Known,
            Some(_) => Self::Earlier,
            None => Self::Later,
        }
    }
}

impl fmt::Display for Requires {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.terraform, &self.opentofu) {
            (Some(terraform), Some(opentofu)) => {
                write!(formatter, "Needs Terraform {terraform} or OpenTofu {opentofu}")
            }
            (Some(terraform), None) => write!(formatter, "Needs Terraform {terraform}"),
            (None, Some(opentofu)) => write!(formatter, "Needs OpenTofu {opentofu}"),
            (None, None) => formatter.write_str("Neither Terraform nor OpenTofu can run this"),
        }
    }
}
