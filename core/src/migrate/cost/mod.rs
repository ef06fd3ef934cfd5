//! Estimates what blue and green cost. A resource without a price is listed as such, and is never counted as free.

mod infracost;
mod price_table;

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use twinform_assets::{FREE_TYPES, PRICES};

pub use price_table::is_price_table;

use super::inventory::{Block, Instance, Inventory, PerInstance};
use super::options::Options;
use super::pairing::Pairing;
use super::plan::{Cost, CostLine};
use crate::catalog;
use crate::input::read_text;
use crate::source::{Code, Diagnostic, Workspace, limits};
use infracost::Estimate;
use price_table::{HOURS_PER_MONTH, PriceTable};

const DEFAULT_CURRENCY: &str = "USD";

static FREE: LazyLock<BTreeSet<&str>> = LazyLock::new(|| catalog::rows(FREE_TYPES).flatten().collect());

/// Monthly prices, by the address of each instance.
type PricesByAddress = BTreeMap<String, f64>;

/// Where the prices come from.
pub struct Pricing {
    /// The text of the user's price table, if there is one.
    own_table: Option<String>,
    source: Source,
    currency: String,
}

enum Source {
    Table(Cow<'static, PriceTable>),
    /// At least one of the two estimates is given.
    Infracost {
        blue: Option<Estimate>,
        green: Option<Estimate>,
    },
}

impl Pricing {
    pub fn read(workspace: &dyn Workspace, options: &Options) -> Result<Self, Diagnostic> {
        let own_table =
            options.prices.as_ref().map(|file| read_text(workspace, file, limits::MODULE_BYTES)).transpose()?;
        let read = |file: &Option<String>| file.as_ref().map(|file| Estimate::read(workspace, file)).transpose();
        let [blue_file, green_file] = &options.estimates;
        let (blue, green) = (read(blue_file)?, read(green_file)?);
        let currency = common_currency(blue.iter().chain(&green))?;
        let source = match &own_table {
            _ if blue.is_some() || green.is_some() => Source::Infracost { blue, green },
            Some(text) => Source::Table(Cow::Owned(PriceTable::parse(text)?)),
            None => Source::Table(Cow::Borrowed(PriceTable::built_in()?)),
        };
        Ok(Self { own_table, source, currency })
    }

    /// The price table that the migration writes, for the user to edit.
    pub fn table_text(&self) -> &str {
        self.own_table.as_deref().unwrap_or(PRICES)
    }

    /// The prices of blue and of green. It adds where they come from to `sources`.
    fn prices(&self, pairing: &Pairing<'_>, sources: &mut BTreeSet<String>) -> [PricesByAddress; 2] {
        match &self.source {
            Source::Table(table) => [pairing.blue, pairing.green].map(|side| table.monthly_prices(side, sources)),
            Source::Infracost { blue, green } => {
                sources.extend(blue.iter().chain(green).map(Estimate::source));
                let of_blue = blue.as_ref().map(Estimate::prices).or_else(|| green.as_ref().map(Estimate::past_prices));
                [of_blue, green.as_ref().map(Estimate::prices)].map(Option::unwrap_or_default)
            }
        }
    }
}

fn common_currency<'a>(estimates: impl Iterator<Item = &'a Estimate>) -> Result<String, Diagnostic> {
    let currencies = BTreeSet::from_iter(estimates.filter_map(Estimate::currency));
    if currencies.len() > 1 {
        let message = "The two estimates are in different currencies.";
        return Err(Diagnostic::error(Code::CurrencyMismatch, None, message, "Make both in the same currency."));
    }
    Ok(currencies.first().copied().unwrap_or(DEFAULT_CURRENCY).to_owned())
}

/// `days` is how long blue and green both run.
pub fn estimate(pricing: &Pricing, pairing: &Pairing<'_>, days: u32) -> Cost {
    let mut sources = BTreeSet::new();
    let [mut blue_prices, green_prices] = pricing.prices(pairing, &mut sources);
    // A shared resource that does not change costs the same on both sides.
    for at in pairing.shared().filter(|at| pairing[*at].differences.is_empty()) {
        if let Some((blue, price)) = pairing.counterpart(at).zip(green_prices.get(&pairing.green[at].address)) {
            blue_prices.entry(blue.address.clone()).or_insert(*price);
        }
    }
    let blue = pairing.blue.per_instance(|at| monthly_price(&pairing.blue[at], &blue_prices));
    let green = pairing.green.per_instance(|at| monthly_price(&pairing.green[at], &green_prices));
    let blue_total = total(pairing.blue.indices().map(|at| blue[at]));
    let green_total = total(pairing.green.indices().map(|at| green[at]));
    let own_total = total(pairing.own().map(|at| green[at]));

    // A missing price does not affect the comparison if blue has the same resource, also without a price.
    let may_hide_cost = |at: usize| {
        let is_unpriced_in_blue = pairing[at].blue().is_some_and(|counterpart| blue[counterpart].is_none());
        green[at].is_none() && (pairing[at].is_changed() || !is_unpriced_in_blue)
    };
    let may_be_false_saving = green_total < blue_total && pairing.green.indices().any(may_hide_cost);
    Cost {
        currency: pricing.currency.clone(),
        sources: sources.into_iter().collect(),
        blue: round_to_cents(blue_total),
        green: (!may_be_false_saving).then(|| round_to_cents(green_total)),
        days,
        overlap: round_to_cents(own_total * f64::from(days) * 24.0 / HOURS_PER_MONTH),
        lines: [lines(pairing.blue, &blue, true), lines(pairing.green, &green, false)].concat(),
    }
}

fn monthly_price(instance: &Instance, prices: &PricesByAddress) -> Option<f64> {
    let price = |one: &Instance| prices.get(&one.address).copied().or(FREE.contains(&*one.type_name).then_some(0.0));
    if instance.is_single() {
        return price(instance);
    }
    // Without recorded objects, the number of resources is not known. Then only a free type has a known cost.
    let sum: f64 = instance.members().iter().map(price).sum::<Option<_>>()?;
    (sum == 0.0 || !instance.objects.is_empty()).then_some(sum)
}

fn lines(side: &Inventory, prices: &PerInstance<Option<f64>>, is_blue: bool) -> Vec<CostLine> {
    let line = |block: &Block| {
        let monthly = block.instances.iter().map(|at| prices[*at]).sum::<Option<f64>>().map(round_to_cents);
        CostLine { address: block.address.clone(), is_blue, monthly }
    };
    side.blocks.iter().map(line).filter(|line| line.monthly != Some(0.0)).collect()
}

/// The sum of the known prices. `Iterator::sum` would give -0.0 if there are none.
fn total(prices: impl Iterator<Item = Option<f64>>) -> f64 {
    prices.flatten().fold(0.0, |sum, price| sum + price)
}

fn round_to_cents(amount: f64) -> f64 {
    (amount * 100.0).round() / 100.0
}
