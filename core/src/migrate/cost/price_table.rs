//! A table of list prices, in the form of `assets/types/prices.csv`.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use serde::Deserialize;
use twinform_assets::PRICES;

use crate::catalog::{self, Role};
use crate::migrate::inventory::{Instance, Inventory};
use crate::source::{Code, Diagnostic};

pub const HOURS_PER_MONTH: f64 = 730.0;

/// A spreadsheet may save a table with any of these.
const SEPARATORS: [char; 3] = [',', ';', '\t'];

static BUILT_IN: LazyLock<Result<PriceTable, Diagnostic>> = LazyLock::new(|| PriceTable::parse(PRICES));

/// The prices, by type and size.
#[derive(Clone)]
pub struct PriceTable(BTreeMap<(String, String), Price>);

#[derive(Clone, Deserialize)]
struct Price {
    #[serde(rename = "type")]
    type_name: String,
    size: String,
    #[serde(rename = "usd an hour")]
    hourly: f64,
    date: String,
    source: String,
}

pub fn is_price_table(text: &str) -> bool {
    let mut columns = text.split(SEPARATORS).map(|name| name.trim().trim_matches('"'));
    ["type", "size"].iter().all(|name| columns.next().is_some_and(|column| column.eq_ignore_ascii_case(name)))
}

impl PriceTable {
    pub fn built_in() -> Result<&'static Self, Diagnostic> {
        BUILT_IN.as_ref().map_err(Diagnostic::clone)
    }

    pub fn parse(text: &str) -> Result<Self, Diagnostic> {
        let invalid = |cause: String| {
            let remedy = "The first line must name the columns: type, size, USD an hour, date, source. Write a price \
                          with a decimal point, as in 0.25.";
            Diagnostic::error(Code::InvalidPriceTable, None, format!("The prices cannot be read: {cause}."), remedy)
        };
        let prices = read_rows(text).map_err(|error| invalid(error.to_string()))?;
        if let Some(price) = prices.iter().find(|price| !(0.0..1e9).contains(&price.hourly)) {
            return Err(invalid(format!("{} is not a valid price", price.hourly)));
        }
        if prices.is_empty() {
            return Err(invalid("the table has no rows".to_owned()));
        }
        Ok(Self(prices.into_iter().map(|price| ((price.type_name.clone(), price.size.clone()), price)).collect()))
    }

    /// The monthly price of each instance that has one, by its address. It adds the sources of those prices to
    /// `sources`.
    pub fn monthly_prices(&self, inventory: &Inventory, sources: &mut BTreeSet<String>) -> BTreeMap<String, f64> {
        let mut monthly = BTreeMap::new();
        for instance in inventory.instances.iter().filter(|instance| instance.role() != Some(Role::Support)) {
            for member in instance.members().iter() {
                if let Some((price, number)) = self.find(member, inventory).zip(number_of_machines(member)) {
                    sources.insert(format!("{}, {}", price.source, price.date));
                    monthly.insert(member.address.clone(), price.hourly * HOURS_PER_MONTH * number);
                }
            }
        }
        monthly
    }

    fn find(&self, instance: &Instance, inventory: &Inventory) -> Option<&Price> {
        // A group of machines takes its size from its template.
        let is_group = instance.has("number") && !instance.has("size");
        let mut inputs = instance.inputs().map(|dependency| &inventory[dependency.instance]);
        let sized = inputs.find(|input| is_group && input.has("size")).unwrap_or(instance);
        let size_arguments = sized.settings("size").filter(|argument| sized.sets(argument));
        let mut size: Vec<String> = size_arguments.map(|argument| sized.text(argument)).collect::<Option<_>>()?;
        size.retain(|word| word != "false");
        let type_name = instance.setting("priced").map_or_else(|| catalog::family(&instance.type_name), str::to_owned);
        self.0.get(&(type_name, size.join(" ")))
    }
}

fn number_of_machines(instance: &Instance) -> Option<f64> {
    match instance.has("number") {
        true => instance.settings("number").find_map(|argument| instance.text(argument)?.parse().ok()),
        false => Some(1.0),
    }
}

fn read_rows(text: &str) -> csv::Result<Vec<Price>> {
    // No column name contains a separator, so the first one in the text is the one that the table uses.
    let separator = text.bytes().find(|byte| SEPARATORS.contains(&char::from(*byte))).unwrap_or(b',');
    let mut reader =
        csv::ReaderBuilder::new().delimiter(separator).trim(csv::Trim::All).flexible(true).from_reader(text.as_bytes());
    let headers: csv::StringRecord = reader.headers()?.iter().map(str::to_lowercase).collect();
    let rows = reader.records().filter(|row| !row.as_ref().is_ok_and(|row| row.iter().all(str::is_empty)));
    rows.map(|row| row?.deserialize(Some(&headers))).collect()
}
