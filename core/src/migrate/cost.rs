//! What blue, green and their overlap cost. A resource with no price is listed, and never counted as free.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use twinform_assets::{FREE_TYPES, PRICES};

use super::Options;
use super::inventory::{Block, Instance, Inventory};
use super::pairing::Pairing;
use crate::catalog;
use crate::input::read_text;
use crate::source::counted;
use crate::source::{Code, Diagnostic, Workspace, limits, path};

/// Spreadsheets save a table with any of these.
const SEPARATORS: [char; 3] = [',', ';', '\t'];

const HOURS_A_MONTH: f64 = 730.0;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Cost {
    pub currency: String,
    pub sources: Vec<String>,
    /// A month, of the resources that have a price.
    pub blue: f64,
    /// `None` if it is less than blue's, and a missing price may be the only reason.
    pub green: Option<f64>,
    pub days: u32,
    /// What green's own resources add to blue's bill in those days.
    pub overlap: f64,
    /// Those that cost nothing are left out.
    pub lines: Vec<CostLine>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CostLine {
    pub address: String,
    pub is_blue: bool,
    /// `None` if it has no price.
    pub monthly: Option<f64>,
}

#[derive(Deserialize)]
struct Price {
    #[serde(rename = "type")]
    type_name: String,
    size: String,
    #[serde(rename = "usd an hour")]
    hourly: f64,
    date: String,
    source: String,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Estimate {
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
    resources: Option<Vec<Priced>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Priced {
    name: String,
    monthly_cost: Option<String>,
}

/// Monthly prices, by the addresses of instances.
type Monthly = BTreeMap<String, f64>;

/// Where the prices come from.
pub struct Pricing {
    /// The user's, or else the built-in one.
    pub table: String,
    prices: Vec<Price>,
    /// For blue and for green. If there is one, the table is not used.
    estimates: [Option<Estimate>; 2],
    currency: String,
}

impl Pricing {
    pub fn read(workspace: &dyn Workspace, options: &Options) -> Result<Self, Diagnostic> {
        let table = options.prices.as_ref().map(|file| read_text(workspace, file, limits::MODULE_BYTES));
        let table = table.transpose()?.unwrap_or_else(|| PRICES.to_owned());
        let [blue, green] = options.estimates.each_ref().map(|it| it.as_ref().map(|it| read_estimate(workspace, it)));
        let estimates = [blue.transpose()?, green.transpose()?];
        let prices = if estimates.iter().all(Option::is_none) { read_prices(&table)? } else { Vec::new() };
        let mut currencies = BTreeSet::from_iter(estimates.iter().flatten().filter_map(|it| it.currency.clone()));
        if currencies.len() > 1 {
            return Err(Diagnostic::error(
                Code::CurrencyMismatch,
                None,
                "The two estimates are in different currencies.",
                "Make both in one.",
            ));
        }
        Ok(Self { table, prices, estimates, currency: currencies.pop_first().unwrap_or_else(|| "USD".to_owned()) })
    }
}

pub fn estimate(pricing: &Pricing, pairing: &Pairing<'_>, options: &Options) -> Cost {
    let (currency, mut sources) = (pricing.currency.clone(), BTreeSet::new());
    let [mut blue, green] = match &pricing.estimates {
        [None, None] => [pairing.blue, pairing.green].map(|side| from_table(side, &pricing.prices, &mut sources)),
        [blue, green] => {
            let dates = blue
                .iter()
                .chain(green)
                .map(|it| it.time_generated.as_deref().and_then(|it| it.get(..10)).unwrap_or("undated"));
            sources.extend(dates.map(|date| format!("Infracost, {date}")));
            let past = || green.as_ref().map(|it| it.monthly(|project| &project.past_breakdown));
            let present =
                |estimate: &Option<Estimate>| estimate.as_ref().map(|it| it.monthly(|project| &project.breakdown));
            [present(blue).or_else(past).unwrap_or_default(), present(green).unwrap_or_default()]
        }
    };
    for (at, twin) in
        pairing.shared().filter(|at| pairing[*at].differences.is_empty()).filter_map(|at| Some((at, pairing.twin(at)?)))
    {
        green.get(&pairing.green[at].address).map(|price| blue.entry(twin.address.clone()).or_insert(*price));
    }

    let free = BTreeSet::from_iter(catalog::rows(FREE_TYPES).flatten());
    let price = |prices: &Monthly, instance: &Instance| {
        let each = |it: &Instance| prices.get(&it.address).copied().or(free.contains(&*it.type_name).then_some(0.0));
        match instance.is_single() {
            true => each(instance),
            false => instance
                .members()
                .iter()
                .map(each)
                .sum::<Option<f64>>()
                .filter(|sum| *sum == 0.0 || !instance.objects.is_empty()),
        }
    };
    let of_blue = Vec::from_iter(pairing.blue.instances.iter().map(|it| price(&blue, it)));
    let of_green = Vec::from_iter(pairing.green.instances.iter().map(|it| price(&green, it)));
    let total = |prices: &[Option<f64>]| prices.iter().flatten().fold(0.0, |sum, it| sum + it);
    let lines = |side: &Inventory, prices: &[Option<f64>], is_blue: bool| {
        let line = |block: &Block| {
            let monthly = block.instances.iter().map(|at| *prices.get(*at)?).sum::<Option<f64>>().map(cents);
            CostLine { address: block.address.clone(), is_blue, monthly }
        };
        Vec::from_iter(side.blocks.iter().map(line).filter(|line| line.monthly != Some(0.0)))
    };
    // A missing price hides nothing if the same resource has none in blue either.
    let hides_cost = |(at, price): (usize, &Option<f64>)| {
        let is_same = !pairing[at].differences.iter().any(|it| it.is_material());
        price.is_none() && !pairing[at].blue.is_some_and(|twin| is_same && of_blue.get(twin) == Some(&None))
    };
    let is_false_saving = total(&of_green) < total(&of_blue) && of_green.iter().enumerate().any(hides_cost);
    let own = total(&Vec::from_iter(pairing.own().filter_map(|at| of_green.get(at).copied())));
    Cost {
        currency,
        sources: sources.into_iter().collect(),
        blue: cents(total(&of_blue)),
        green: (!is_false_saving).then(|| cents(total(&of_green))),
        days: options.days,
        overlap: cents(own * f64::from(options.days) * 24.0 / HOURS_A_MONTH),
        lines: [lines(pairing.blue, &of_blue, true), lines(pairing.green, &of_green, false)].concat(),
    }
}

impl Cost {
    /// Titles and amounts, as they are shown.
    pub fn totals(&self) -> [(String, String); 3] {
        let (overlap, bound) =
            (format!("Overlap, {}", counted(self.days as usize, "day")), self.unpriced().first().map(|_| "at least "));
        let totals = [
            ("Blue, a month", Some(self.blue)),
            ("Green, a month", self.green),
            (&overlap, self.green.map(|_| self.overlap)),
        ];
        let shown = |amount: f64| format!("{}{amount:.2}", bound.unwrap_or_default());
        totals.map(|(title, amount)| (title.to_owned(), amount.map_or("not known".to_owned(), shown)))
    }

    pub fn unpriced(&self) -> BTreeSet<&str> {
        self.lines.iter().filter(|line| line.monthly.is_none()).map(|line| line.address.as_str()).collect()
    }
}

fn cents(amount: f64) -> f64 {
    (amount * 100.0).round() / 100.0
}

fn from_table(inventory: &Inventory, prices: &[Price], sources: &mut BTreeSet<String>) -> Monthly {
    let prices = BTreeMap::from_iter(prices.iter().map(|it| ((it.type_name.as_str(), it.size.as_str()), it)));
    let mut monthly = Monthly::new();
    let mut add = |instance: &Instance| {
        // A group of machines has the size of its template, and the price of so many machines.
        let mut read = instance.inputs().map(|need| &inventory[need.instance]);
        let sized =
            read.find(|it| it.has("size") && instance.has("number") && !instance.has("size")).unwrap_or(instance);
        let mut size: Vec<_> =
            sized.settings("size").filter(|it| sized.sets(it)).map(|it| sized.text(it)).collect::<Option<_>>()?;
        size.retain(|word| word != "false");
        let type_name = instance.setting("priced").map_or_else(|| catalog::family(&instance.type_name), str::to_owned);
        let number: f64 = if instance.has("number") {
            instance.settings("number").find_map(|it| instance.text(it)?.parse().ok())?
        } else {
            1.0
        };
        let price = prices.get(&(type_name.as_str(), size.join(" ").as_str())).copied()?;
        sources.insert(format!("{}, {}", price.source, price.date));
        monthly.insert(instance.address.clone(), price.hourly * HOURS_A_MONTH * number)
    };
    for instance in inventory.instances.iter().filter(|it| it.role() != Some(catalog::Role::Support)) {
        if instance.is_single() { _ = add(instance) } else { instance.members().iter().for_each(|it| _ = add(it)) }
    }
    monthly
}

pub fn is_price_table(text: &str) -> bool {
    let mut columns = text.split(SEPARATORS).map(|name| name.trim().trim_matches('"'));
    ["type", "size"].iter().all(|name| columns.next().is_some_and(|column| column.eq_ignore_ascii_case(name)))
}

fn read_prices(text: &str) -> Result<Vec<Price>, Diagnostic> {
    // No column's name holds one, so the header's first is the table's.
    let separator = text.bytes().find(|byte| SEPARATORS.contains(&char::from(*byte))).unwrap_or(b',');
    let mut reader =
        csv::ReaderBuilder::new().delimiter(separator).trim(csv::Trim::All).flexible(true).from_reader(text.as_bytes());
    let refuse = |cause: String| {
        let remedy =
            "Its first line names the columns: type, size, USD an hour, date, source. A price is written as 0.25.";
        Diagnostic::error(Code::InvalidPriceTable, None, format!("The prices cannot be read: {cause}."), remedy)
    };
    let mut read = || {
        let headers: csv::StringRecord = reader.headers()?.iter().map(str::to_lowercase).collect();
        let rows = reader.records().filter(|row| !row.as_ref().is_ok_and(|row| row.iter().all(str::is_empty)));
        rows.map(|row| row?.deserialize(Some(&headers))).collect::<csv::Result<Vec<Price>>>()
    };
    let prices = read().map_err(|error| refuse(error.to_string()))?;
    match prices.iter().find(|price| !(0.0..1e9).contains(&price.hourly)) {
        Some(price) => Err(refuse(format!("{} is no price", price.hourly))),
        None if prices.is_empty() => Err(refuse("there are none".to_owned())),
        None => Ok(prices),
    }
}

fn read_estimate(workspace: &dyn Workspace, file: &str) -> Result<Estimate, Diagnostic> {
    let estimate = serde_json::from_str(&read_text(workspace, file, limits::RECORD_BYTES)?).ok();
    let estimate = estimate.filter(|it: &Estimate| !it.projects.is_empty()).ok_or_else(|| {
        let remedy = "Give the output of \"infracost breakdown --format json\".";
        Diagnostic::error(
            Code::InvalidEstimate,
            None,
            format!("{} is no estimate of Infracost's.", path::file_name(file)),
            remedy,
        )
    })?;
    let (breakdowns, mut names) = (estimate.projects.iter().flat_map(|project| &project.breakdown), BTreeSet::new());
    if let Some(again) = breakdowns.flat_map(|it| it.resources.iter().flatten()).find(|it| !names.insert(&it.name)) {
        let message = format!("{} has {} in several projects.", path::file_name(file), again.name);
        return Err(Diagnostic::error(
            Code::AmbiguousEstimate,
            None,
            message,
            "Make an estimate of the one that is migrated.",
        ));
    }
    Ok(estimate)
}

impl Estimate {
    fn monthly(&self, part: fn(&Project) -> &Option<Breakdown>) -> Monthly {
        let resources = self.projects.iter().flat_map(part).flat_map(|breakdown| breakdown.resources.iter().flatten());
        let price = |it: &Priced| {
            Some((it.name.clone(), it.monthly_cost.as_ref()?.parse().ok().filter(|it: &f64| it.is_finite())?))
        };
        resources.filter_map(price).collect()
    }
}
