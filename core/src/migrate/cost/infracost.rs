//! Reads the output of `infracost breakdown --format json`.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;

use crate::input::read_text;
use crate::source::{Code, Diagnostic, Workspace, limits, path};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Estimate {
    currency: Option<String>,
    time_generated: Option<String>,
    projects: Vec<Project>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Project {
    breakdown: Option<Breakdown>,
    past_breakdown: Option<Breakdown>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Breakdown {
    resources: Option<Vec<Resource>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Resource {
    name: String,
    monthly_cost: Option<String>,
}

impl Estimate {
    pub fn read(workspace: &dyn Workspace, file: &str) -> Result<Self, Diagnostic> {
        let name = path::file_name(file);
        let parsed = serde_json::from_str::<Self>(&read_text(workspace, file, limits::RECORD_BYTES)?);
        let Some(estimate) = parsed.ok().filter(|estimate| !estimate.projects.is_empty()) else {
            let message = format!("{name} is not an Infracost estimate.");
            let remedy = "Give the output of \"infracost breakdown --format json\".";
            return Err(Diagnostic::error(Code::InvalidEstimate, None, message, remedy));
        };
        let mut seen = BTreeSet::new();
        if let Some(repeated) = estimate.resources(|project| &project.breakdown).find(|it| !seen.insert(&it.name)) {
            let message = format!("{name} has {} in several projects.", repeated.name);
            let remedy = "Make an estimate of only the project that you migrate.";
            return Err(Diagnostic::error(Code::AmbiguousEstimate, None, message, remedy));
        }
        Ok(estimate)
    }

    pub fn currency(&self) -> Option<&str> {
        self.currency.as_deref()
    }

    /// How the plan names this estimate among the sources of its prices.
    pub fn source(&self) -> String {
        let date = self.time_generated.as_deref().and_then(|time| time.get(..10));
        format!("Infracost, {}", date.unwrap_or("undated"))
    }

    /// The monthly prices, by the address of each instance.
    pub fn prices(&self) -> BTreeMap<String, f64> {
        self.resources(|project| &project.breakdown).filter_map(Resource::price).collect()
    }

    /// The same for the configuration that Infracost compared this one with.
    pub fn past_prices(&self) -> BTreeMap<String, f64> {
        self.resources(|project| &project.past_breakdown).filter_map(Resource::price).collect()
    }

    fn resources(&self, breakdown: fn(&Project) -> &Option<Breakdown>) -> impl Iterator<Item = &Resource> {
        self.projects.iter().flat_map(breakdown).flat_map(|breakdown| breakdown.resources.iter().flatten())
    }
}

impl Resource {
    fn price(&self) -> Option<(String, f64)> {
        let price: f64 = self.monthly_cost.as_ref()?.parse().ok()?;
        price.is_finite().then(|| (self.name.clone(), price))
    }
}
