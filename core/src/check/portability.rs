//! Which of Terraform and OpenTofu can run a stack, and from which version on.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::features::{self, Feature, Release};
use crate::config::{Constraint, Version};
use crate::modules::ModuleTree;
use crate::schema::Schemas;
use crate::source::{Code, Diagnostic, Severity, Span};

const ENGINES: [&str; 2] = ["Terraform", "OpenTofu"];

/// The first releases with today's language.
const OLDEST: [Release; 2] = [(0, 12), (1, 6)];

/// The last release whose language and functions are known here.
const NEWEST: Release = (1, 15);

/// The first release without the functions `list` and `map`.
const WITHOUT_OLD_FUNCTIONS: Release = (0, 15);

/// The releases that a stack's `required_version` allows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Releases {
    /// Only those before 0.15.
    Earlier,
    Known,
    /// None that is known here.
    Later,
}

/// The lowest release of each that has every feature in use, as `1.5`. `None` if it lacks one.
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
    // For each engine, the feature that decides. One that it lacks comes before all others.
    let deciding = [0, 1].map(|engine| uses().max_by_key(|(it, _)| it.since(engine).unwrap_or((u32::MAX, 0))));
    let [terraform, opentofu] = [0, 1].map(|engine| {
        uses().try_fold(OLDEST.get(engine).copied()?, |lowest, (feature, _)| Some(lowest.max(feature.since(engine)?)))
    });

    let mut diagnostics = Vec::new();
    for (feature, span) in uses() {
        let [has, lacks] = match [feature.since(0), feature.since(1)] {
            [Some(_), None] => ENGINES,
            [None, Some(_)] => ["OpenTofu", "Terraform"],
            _ => continue,
        };
        let message = format!("Only {has} accepts {}.", feature.name);
        diagnostics.push(match terraform.or(opentofu) {
            Some(_) => Diagnostic::notice(
                Code::NonPortableFeature,
                *span,
                message,
                format!("To run with {lacks} too, do without it."),
            ),
            None => Diagnostic::error(
                Code::IncompatibleFeatures,
                *span,
                message,
                format!("Another part needs {lacks}, so neither can run this."),
            ),
        });
    }
    let runnable = ENGINES.into_iter().zip([terraform, opentofu]).zip(deciding);
    let mut runnable = runnable.filter_map(|((engine, lowest), deciding)| Some((engine, lowest?, &deciding?.0)));
    if let Some((engine, lowest, feature)) = runnable.next() {
        let can_run = allowed(tree).any(|it| [terraform, opentofu].iter().flatten().any(|lowest| it >= *lowest));
        diagnostics.extend(too_low(tree, engine, lowest, feature, can_run));
    }
    let [terraform, opentofu] = [terraform, opentofu].map(|it| it.map(|(major, minor)| format!("{major}.{minor}")));
    (Requires { terraform, opentofu }, diagnostics)
}

/// `required_version` promises a release that cannot run the stack. `can_run` says whether it allows one that can.
fn too_low(
    tree: &ModuleTree<'_>,
    engine: &str,
    (major, minor): Release,
    feature: &Feature,
    can_run: bool,
) -> Option<Diagnostic> {
    let stated = tree.modules.first()?.config.settings()?.body.value("required_version")?;
    let (old_major, old_minor) =
        allowed(tree).find(|release| *release < (major, minor) && (engine == "Terraform" || *release >= (1, 6)))?;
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
