//! A unit's dependencies, merged from its file, its includes and its `autoinclude` by Terragrunt's rules.

use indexmap::IndexMap;

use super::merge::MergeStrategy;
use super::paths::locate_from;
use super::scope::FileScope;
use crate::config::{Body, Expr};
use crate::eval::{self, EvalError};
use crate::source::Span;

#[derive(Clone)]
pub struct Dependency {
    /// `dependency.vpc` or `dependencies.paths`.
    pub argument: String,
    pub span: Span,
    /// The path in the workspace that it leads to.
    pub place: eval::Result<String>,
    /// Whether the path is a literal, so that a message may show it.
    pub is_literal: bool,
    /// The value and the span of `enabled`, if the block sets it.
    pub enabled: Option<(eval::Result<bool>, Span)>,
    /// Whether it was disabled or overridden. It then need not lead to a unit.
    pub is_optional: bool,
}

#[derive(Clone, Default)]
pub struct Dependencies {
    /// The `dependency` blocks, by their labels.
    named: IndexMap<String, Dependency>,
    /// The blocks that a later block with the same label overrides. Terragrunt still waits for them.
    overridden: Vec<Dependency>,
    /// The paths of `dependencies` blocks. `None` if there is no such block.
    listed: Option<Vec<Dependency>>,
}

impl Dependency {
    fn is_disabled(&self) -> bool {
        matches!(self.enabled, Some((Ok(false), _)))
    }

    pub fn may_be_disabled(&self) -> Option<Span> {
        self.enabled.as_ref().filter(|(enabled, _)| enabled.is_err()).map(|(_, span)| *span)
    }
}

impl Dependencies {
    /// The dependencies of a file and of its includes.
    pub fn of_file(scope: &FileScope<'_>) -> Self {
        let own = |scope: &FileScope<'_>| Self::of_body(&scope.file.body, scope, &scope.unit);
        scope.merged_includes().fold(own(scope), |merged, (strategy, included)| match strategy {
            MergeStrategy::Deep => own(included).merge_deeply(merged),
            _ => own(included).merge_shallowly(merged),
        })
    }

    /// Relative paths start at `unit`.
    pub fn of_body(body: &Body, scope: &FileScope<'_>, unit: &str) -> Self {
        let dependency = |argument: String, expr: &Expr, place: eval::Result<eval::Value>| Dependency {
            argument,
            span: expr.span,
            place: place.and_then(|place| locate_from(unit, &place)),
            is_literal: !expr.contains(|part| part.as_text().is_none() && part.as_elements().is_none()),
            enabled: None,
            is_optional: false,
        };
        let mut found = Self::default();
        for block in body.blocks("dependency") {
            let Some(expr) = block.body.value("config_path") else { continue };
            let enabled = block.body.value("enabled").and_then(|expr| match scope.evaluate(expr) {
                Ok(value) if value.is_null() => None,
                value => Some((value.and_then(|value| value.to_bool()), expr.span)),
            });
            let label = block.labels.join(".");
            let mut named = dependency(format!("dependency.{label}"), expr, scope.evaluate(expr));
            named.enabled = enabled;
            // A block that is expanded has a path for each of its instances.
            if block.body.sets("expansion") {
                named.place = Err(EvalError::Unknown);
            }
            let earlier = found.named.insert(label, named);
            found.overridden.extend(earlier);
        }
        for expr in body.blocks("dependencies").filter_map(|block| block.body.value("paths")) {
            let places = match scope.evaluate(expr).and_then(|paths| paths.items().map(<[_]>::to_vec)) {
                Ok(places) => places.into_iter().map(Ok).collect(),
                Err(error) => vec![Err(error)],
            };
            let listed = dependency("dependencies.paths".to_owned(), expr, Err(EvalError::Unknown));
            found.listed.get_or_insert_default().extend(places.into_iter().map(|place| Dependency {
                place: place.and_then(|place| locate_from(unit, &place)),
                ..listed.clone()
            }));
        }
        found
    }

    /// A block of the `autoinclude` replaces the unit's block with the same label.
    pub fn with_autoinclude(self, autoinclude: Self) -> Self {
        let overridden = self.overridden.clone();
        Self { overridden, ..self.merge_shallowly(autoinclude) }
    }

    fn merge_shallowly(mut self, overriding: Self) -> Self {
        for (label, dependency) in overriding.named {
            let earlier = self.named.insert(label, dependency);
            self.overridden.extend(earlier.map(|earlier| Dependency { is_optional: true, ..earlier }));
        }
        self.overridden.extend(overriding.overridden);
        if let Some(listed) = overriding.listed {
            self.listed.get_or_insert_default().extend(listed);
        }
        self
    }

    fn merge_deeply(mut self, mut overriding: Self) -> Self {
        if overriding.named.is_empty() && overriding.listed.is_none() {
            return self;
        }
        // After a deep merge, Terragrunt waits for each inherited block, even a disabled one.
        self.named.retain(|label, _| !overriding.named.contains_key(label));
        let disabled = self.named.values().filter(|dependency| dependency.is_disabled() && dependency.place.is_ok());
        overriding.overridden.extend(disabled.map(|block| Dependency {
            enabled: None,
            is_optional: true,
            ..block.clone()
        }));
        self.merge_shallowly(overriding)
    }

    pub fn is_known(&self) -> bool {
        self.all().all(|dependency| dependency.place.is_ok() && dependency.may_be_disabled().is_none())
    }

    /// The dependencies that are not disabled.
    pub fn all(&self) -> impl Iterator<Item = &Dependency> {
        let all = self.named.values().chain(self.listed.iter().flatten()).chain(&self.overridden);
        all.filter(|dependency| !dependency.is_disabled())
    }
}
